"""Runs on the TensorFlow backend, and in part on JAX from tests/test_jax_backend.py."""

import numpy as np
import pytest
from keras import ops

import keras_w2v as w2v
from tests.support import randomize

KINDS = [
    ("NNLM", {"window": 3}),
    ("RNNLM", {}),
    ("RNNLM", {"cell": "gru"}),
    ("RNNLM", {"cell": "lstm"}),
]


@pytest.fixture(scope="module")
def echoes():
    """Each sentence ends in the word that it began with."""
    firsts = np.random.default_rng(0).choice(list("abcd"), 3000)
    return w2v.Corpus([[first, "x", "y", first] for first in firsts], min_count=1)


def histories(sentences, vocabulary, width):
    rows = [
        (([-1] * width + ids[:place])[-width:], ids[place])
        for ids in (vocabulary.encode(sentence).tolist() for sentence in sentences)
        for place in range(len(ids))
    ]
    return map(np.array, zip(*rows, strict=True))


@pytest.mark.parametrize(("kind", "options"), KINDS[:2], ids=str)
def test_remembers_the_first_word_and_survives_saving(kind, options, echoes, tmp_path):
    model = getattr(w2v, kind)(echoes.vocabulary, embedding_dim=16, seed=0, **options)
    history = model.fit(echoes.dataset(), epochs=8, batch_size=128, verbose=0).history
    # Only the first word of four is uncertain, one of four.
    assert history["perplexity"][-1] == pytest.approx(4**0.25, rel=0.1)
    model.save(tmp_path / "model.keras")
    for each in (model, w2v.load_model(tmp_path / "model.keras")):
        assert [each.predict_words([first, "x", "y"], 1)[0][0] for first in "abcd"] == list("abcd")
        assert each.word_vectors().matrix.shape == (6, 16)


@pytest.mark.parametrize(("kind", "options"), KINDS, ids=str)
def test_blocks_give_the_perplexity_of_each_sentence_alone(kind, options):
    generator = np.random.default_rng(0)
    sentences = [generator.integers(0, 9, length).tolist() for length in (1, 40, 3, 2, 25, 7)]
    corpus = w2v.Corpus(sentences, min_count=1)
    output = "negative_sampling" if options.get("cell") == "gru" else "hierarchical_softmax"
    model = getattr(w2v, kind)(corpus.vocabulary, embedding_dim=6, output_layer=output, **options)
    randomize(model, 0.5)
    inputs, targets = histories(sentences, corpus.vocabulary, options.get("window", 40))
    scores = ops.convert_to_numpy(model.output_layer.log_probabilities(model(inputs)))
    expected = np.exp(-scores[np.arange(len(targets)), targets].mean())
    assert model.perplexity(corpus.dataset(block_size=30)) == pytest.approx(expected, rel=1e-4)
    if not options.get("cell"):
        assert model.perplexity(inputs, targets) == pytest.approx(expected, rel=1e-4)


def test_a_recurrent_model_trains_on_explicit_histories(echoes):
    model = w2v.RNNLM(echoes.vocabulary, embedding_dim=8, seed=0)
    inputs, targets = histories([list("axya"), list("bxyb")] * 200, echoes.vocabulary, 3)
    losses = model.fit(inputs, targets, epochs=3, verbose=0).history["loss"]
    assert losses[-1] < 0.6 * losses[0]


def test_bad_arguments_are_named(echoes):
    with pytest.raises(ValueError, match="cell='tanh'"):
        w2v.RNNLM(echoes.vocabulary, cell="tanh")
    model = w2v.NNLM(echoes.vocabulary, window=3)
    with pytest.raises(ValueError, match="window=3"):
        model.fit([[0, 1]], [1], verbose=0)
    with pytest.raises(ValueError, match="cannot train NNLM"):
        model.compile(engine="native")
