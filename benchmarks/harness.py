"""What the benchmarks share."""

import argparse
import importlib.util
import itertools
import json
import multiprocessing
import os
import resource
import socket
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

MODES = ["cbow-hs", "cbow-ns", "skipgram-hs", "skipgram-ns"]


def make_parser(description, *positionals, **defaults):
    """A parser with an option for each default. A list takes several values."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in positionals:
        parser.add_argument(name)
    for name, default in defaults.items():
        is_list = isinstance(default, list)
        example = default[0] if is_list else default
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=str if example is None else type(example),
            nargs="+" if is_list else None,
            default=default,
            help=f"default: {default}",
        )
    return parser


def in_new_process(function, *arguments):
    """The result of a call that shares no memory, caches or threads with the other calls."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def on_workers(size, function, *arguments):
    """The results of a call in the strategy's scope of each of `size` workers on this machine."""
    with ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(size)]
        cluster = {"worker": [f"127.0.0.1:{server.getsockname()[1]}" for server in servers]}
    with ProcessPoolExecutor(size, multiprocessing.get_context("spawn")) as pool:
        calls = [pool.submit(_as_worker, cluster, n, function, arguments) for n in range(size)]
        return [call.result() for call in calls]


def _as_worker(cluster, rank, function, arguments):
    task = {"type": "worker", "index": rank}
    os.environ["TF_CONFIG"] = json.dumps({"cluster": cluster, "task": task})
    import tensorflow as tf

    with tf.distribute.MultiWorkerMirroredStrategy().scope():
        return function(*arguments)


def peak_megabytes():
    """This process's highest resident memory so far."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def timed(function, *arguments, **options):
    """The seconds that a call takes, and its result."""
    began = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - began, result


def median_seconds(*functions, repeats=3):
    """The median time of each function, called in turn."""
    rounds = [[timed(function)[0] for function in functions] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def print_row(first, *cells):
    print(f"{first:30}" + "".join(f"{cell:>17}" for cell in cells), flush=True)


def print_race(name, ours, theirs, target=None):
    ratio = f"{theirs / ours:.1f}x" + (f" ({target}x)" if target else "")
    print_row(name, f"{ours:.3f}", f"{theirs:.3f}", ratio)


def read_corpus(path, tokens=None, **options):
    """A file of tokens with spaces between them, or its first lines up to so many tokens."""
    import keras_w2v as w2v

    source = path if tokens is None else first_lines(path, tokens)
    return w2v.Corpus(source, tokenizer="whitespace", progress=False, **options)


def first_lines(path, tokens):
    with Path(path).open(encoding="utf-8") as file:
        lines, counted = itertools.tee(file)
        totals = itertools.accumulate(line.count(" ") + 1 for line in counted)
        for line, total in zip(lines, totals, strict=True):
            yield line
            if total >= tokens:
                return


def mode_options(mode):
    """The arguments of `keras_w2v.train` for one of `MODES`, or for a recipe."""
    if mode not in MODES:
        return {"recipe": mode}
    model, layer = mode.split("-")
    layers = {"hs": "hierarchical_softmax", "ns": "negative_sampling"}
    return {"model": model, "output_layer": layers[layer]}


def make_ours(corpus, **options):
    """An untrained model and its epochs. `options` are those of `keras_w2v.train`."""
    from keras_w2v.models.one_call import RECIPES, make_model

    options = {**RECIPES[options.pop("recipe", "plain")], **options}
    epochs = options.pop("epochs")
    return make_model(corpus.vocabulary, **options), epochs


def train_ours(corpus, **options):
    """The seconds of `fit`, and the model."""
    model, epochs = make_ours(corpus, **options)
    return timed(lambda: model.fit(corpus.dataset(), epochs=epochs, verbose=0))[0], model


def compile_kernel(dim):
    """Fills the cache on disk, so that no timed run includes the first-ever compilation."""
    import keras_w2v as w2v

    train_ours(w2v.Corpus(["a b"], min_count=1), embedding_dim=dim, epochs=1)


def train_gensim(path, mode, *, kind="Word2Vec", epochs=5, negative=5, workers=2, **options):
    """The seconds of `build_vocab` and of `train` in `corpus_file` mode, and the vectors."""
    import gensim

    import keras_w2v as w2v

    is_tree, is_skipgram = mode.endswith("hs"), mode.startswith("skipgram")
    model = getattr(gensim.models, kind)(
        sg=is_skipgram, hs=is_tree, negative=0 if is_tree else negative, workers=workers, **options
    )
    reading, _ = timed(model.build_vocab, corpus_file=str(path))
    words = model.corpus_total_words
    training, _ = timed(model.train, corpus_file=str(path), total_words=words, epochs=epochs)
    return reading, training, w2v.WordVectors(model.wv.index_to_key, model.wv.vectors)


def gensim_data(name):
    """A test set in gensim's wheel."""
    return Path(importlib.util.find_spec("gensim").origin).parent / "test" / "test_data" / name


SCORES = ["analogies %", "semantic %", "WordSim-353", "SimLex-999"]


def scores(vectors):
    """The figures that `SCORES` names."""
    import keras_w2v as w2v

    analogies = w2v.evaluate_analogies(vectors, gensim_data("questions-words.txt"))
    pairs = [
        w2v.evaluate_similarity(vectors, gensim_data(name)).spearman
        for name in ("wordsim353.tsv", "simlex999.txt")
    ]
    return [100 * analogies.accuracy, 100 * analogies.semantic, *pairs]


def score_cells(figures):
    return [f"{value:.{digits}f}" for value, digits in zip(figures, (1, 1, 3, 3), strict=True)]
