"""Data and small helpers that several test files use."""

import contextlib
import importlib.util
import json
import os
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import keras_w2v as w2v

ROOT = Path(__file__).parent.parent
MODES = [
    (kind, output)
    for kind in ("CBOW", "SkipGram")
    for output in ("hierarchical_softmax", "negative_sampling")
]
on_tensorflow = pytest.mark.skipif(
    os.environ.get("KERAS_BACKEND") == "jax", reason="needs the TensorFlow backend"
)
every_mode = pytest.mark.parametrize(("kind", "output"), MODES)


def topic_sentences(count=3000, seed=0):
    """Sentences that each keep to one of four topics: a0..a9, b0..b9 and so on."""
    generator = np.random.default_rng(seed)
    return [
        " ".join(f"{topic}{word}" for word in generator.integers(0, 10, 8))
        for topic in generator.choice(list("abcd"), count)
    ]


def topic_purity(vectors):
    """The share of each word's nine nearest words that are of its own topic."""
    nearest = [(word, near) for word in vectors.words for near, _ in vectors.most_similar(word, 9)]
    return np.mean([word[0] == near[0] for word, near in nearest])


def planted_sentences(tokens, name="w{}".format, length=12, words=300):
    """Sentences of which four fifths keep to one of ten topics, and each word's topic."""
    generator = np.random.default_rng(0)
    shape, ranks = (tokens // length, length), np.arange(1, words // 10 + 1)
    own = generator.integers(0, 10, (shape[0], 1))
    topics = np.where(generator.random(shape) < 0.8, own, generator.integers(0, 10, shape))
    ids = 10 * generator.choice(len(ranks), shape, p=1 / ranks / np.sum(1 / ranks)) + topics
    names = np.array([name(number) for number in generator.permutation(words)])
    return names[ids].tolist(), {word: index % 10 for index, word in enumerate(names.tolist())}


def planted_purity(model, topics):
    """The share of the five nearest words that are of a word's own topic."""
    vectors = model.word_vectors()
    words = [word for word in vectors.words if word in topics]
    nearest = w2v.WordVectors(words, [vectors[word] for word in words]).most_similar_batch(words, 5)
    pairs = zip(words, nearest, strict=True)
    return np.mean([topics[word] == topics[near] for word, found in pairs for near, _ in found])


def zipf_vocabulary(size):
    return w2v.Vocabulary(
        [f"w{rank:07}" for rank in range(size)], 10 * size // np.arange(1, size + 1)
    )


def make_model(kind, vocabulary, output="hierarchical_softmax", **options):
    options = {"embedding_dim": 20, "seed": 1, "subsample": 0, **options}
    return getattr(w2v, kind)(vocabulary, output_layer=output, **options)


def tables(model):
    return model.embedding.embeddings.numpy().copy(), model.output_layer.kernel.numpy().copy()


def randomize(model, scale=0.3):
    generator = np.random.default_rng(5)
    for variable in model.trainable_weights:
        variable.assign(generator.normal(0, scale, variable.shape).astype("float32"))
    return tables(model)


def sentences_of(corpus):
    ids = np.asarray(corpus.ids)
    parts = np.split(ids, np.flatnonzero(ids < 0) + 1)[:-1]
    return [corpus.vocabulary.decode(part[:-1]) for part in parts]


def start_python(code, *arguments, cwd=None, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process, timeout=280):
    try:
        output, errors = process.communicate(timeout=timeout)
    finally:
        process.kill()
    assert process.returncode == 0, output[-3000:] + errors[-3000:]
    return output


def run_python(code, *arguments, **options):
    """The output of code that runs in a new process."""
    return finish(start_python(code, *arguments, **options))


def cluster_configs(size):
    """A `TF_CONFIG` for each worker, on free ports of the loopback address."""
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(size)]
        cluster = {"worker": [f"127.0.0.1:{server.getsockname()[1]}" for server in servers]}
    return [
        json.dumps({"cluster": cluster, "task": {"type": "worker", "index": rank}})
        for rank in range(size)
    ]


def gensim_data(name):
    """A file in gensim's wheel."""
    return Path(importlib.util.find_spec("gensim").origin).parent / "test" / "test_data" / name


def random_vectors(words, dim=6, **options):
    matrix = np.random.default_rng(0).normal(size=(len(words), dim))
    return w2v.WordVectors(words, matrix, **options)


def to_gensim(vectors):
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(vectors.embedding_dim)
    keyed.add_vectors(vectors.words, vectors.matrix)
    return keyed
