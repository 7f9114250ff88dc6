import numpy as np
import pytest
from keras import ops

import keras_w2v as w2v
from tests.support import (
    make_model,
    random_vectors,
    randomize,
    tables,
    topic_purity,
    topic_sentences,
)

NEW_TEXT = [line.replace("a0", "anew") for line in topic_sentences(1000, seed=1)]


@pytest.mark.parametrize("output", ["hierarchical_softmax", "negative_sampling"])
def test_a_grown_model_keeps_what_it_knew_and_learns_new_words(output, topics):
    model = make_model("SkipGram", topics.vocabulary, output)
    model.fit(topics.dataset(), epochs=3, verbose=0)
    more = w2v.Corpus(NEW_TEXT, vocabulary=model.vocabulary, grow=True)
    grown, words = model.grow(more.vocabulary), topics.vocabulary.words
    assert np.array_equal(grown.word_vectors()[words], model.word_vectors()[words])
    on_topic = sum(share for word, share in grown.predict_words("c3", 41) if word[0] == "c")
    assert on_topic > 0.5  # guessing gives a quarter
    grown.fit(more.dataset(), epochs=2, verbose=0)
    assert "anew" in grown.vocabulary and topic_purity(grown.word_vectors()) == 1


def test_an_unchanged_tree_keeps_its_weights(topics):
    model = make_model("CBOW", topics.vocabulary)
    randomize(model)
    np.testing.assert_allclose(
        tables(model.grow(topics.vocabulary))[1], tables(model)[1], atol=1e-5
    )


def test_growing_keeps_the_ngrams(topics):
    model = make_model("CBOW", topics.vocabulary, subwords=(2, 3))
    randomize(model)
    grown = model.grow(w2v.Corpus(NEW_TEXT, vocabulary=model.vocabulary, grow=True).vocabulary)
    np.testing.assert_allclose(grown.word_vectors()["b4"], model.word_vectors()["b4"], atol=1e-6)


def test_a_vocabulary_that_loses_words_is_refused(topics):
    with pytest.raises(ValueError, match="lacks some of the model's words.*grow=True"):
        make_model("CBOW", topics.vocabulary).grow(w2v.Corpus(NEW_TEXT).vocabulary)


@pytest.mark.parametrize(
    "options", [{"engine": "native"}, {"engine": "graph"}, {"optimizer": "adamw"}]
)
def test_frozen_rows_stay_bit_identical(options, topics):
    pretrained = random_vectors(["a1", "unused", "B2"], 20)
    model = make_model("CBOW", topics.vocabulary, "negative_sampling")
    model.compile(**options)
    assert model.start_from(pretrained, freeze=True) == 2
    before = model.word_vectors()
    model.fit(topics.dataset(), batch_size=1024, verbose=0)
    after = model.word_vectors()
    assert after[["a1", "b2"]].tobytes() == pretrained[["a1", "B2"]].tobytes()
    assert (after.matrix != before.matrix).any(axis=1).sum() == 38


def test_pretrained_vectors_of_another_length_are_refused(topics):
    with pytest.raises(ValueError, match="embedding_dim=6"):
        make_model("CBOW", topics.vocabulary).start_from(random_vectors(["a1"]))


def test_pretrained_vectors_also_start_a_subword_model(topics):
    model, pretrained = (
        make_model("CBOW", topics.vocabulary, subwords=(2, 3)),
        random_vectors(["a1"], 20),
    )
    model.start_from(pretrained)
    hidden = ops.convert_to_numpy(model(model.vocabulary.encode(["a1"])))
    np.testing.assert_allclose(hidden, pretrained.matrix, atol=1e-6)
