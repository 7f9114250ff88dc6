"""Files that a release wrote. They are never written again: a new version gets a new folder."""

import shutil

import numpy as np
import pytest
import tensorflow as tf

import keras_w2v as w2v
from tests.support import ROOT, sentences_of

V1 = ROOT / "tests" / "fixtures" / "v1"
SENTENCES = [["the", "école", "the", "cats"], ["the", "한국", "école", "cat"]]
WORDS = ["the", "école", "cat", "cats", "한국"]


@pytest.fixture(scope="module")
def expected():
    with np.load(V1 / "expected.npz") as arrays:
        return dict(arrays)


def test_corpus():
    assert sentences_of(w2v.Corpus.load(V1 / "text.corpus")) == SENTENCES


def test_model_and_weights(expected):
    model = w2v.load_model(V1 / "model.keras")
    twin = w2v.CBOW(model.vocabulary, embedding_dim=2, subwords=(3, 4))
    twin.load_weights(V1 / "model.weights.h5")
    assert (model.vocabulary.words, model.window, model.steps_taken()) == (WORDS, (2, 1), 3)
    for each in (model, twin):
        scores = each.output_layer.log_probabilities(each(np.arange(5)))
        np.testing.assert_allclose(scores, expected["log_probabilities"], atol=1e-6)


def test_vectors(expected):
    vectors = w2v.WordVectors.load(V1 / "vectors.w2v")
    assert vectors.words == WORDS
    np.testing.assert_allclose(vectors[["ÉCOLE", "catty", "한"]], expected["vectors"], atol=1e-6)


def test_saved_model():
    loaded = tf.saved_model.load(str(V1 / "saved_model"))
    found = loaded.signatures["serving_default"](words=tf.constant([0], tf.int64))
    assert (found["vectors"].numpy().tolist(), int(loaded.format_version)) == ([[3, 4]], 1)


def test_a_finished_search_is_not_run_again(tmp_path, monkeypatch):
    monkeypatch.setattr(w2v.SkipGram, "fit", None)
    corpus, folder = (
        w2v.Corpus.load(V1 / "text.corpus"),
        shutil.copytree(V1 / "search", tmp_path / "s"),
    )
    found = w2v.tuning.search_dimension(corpus, [2], "val_loss", held_out=corpus, directory=folder)
    assert found.best_model.vocabulary.words == WORDS
