import numpy as np
import pytest

import keras_w2v as w2v
from tests.support import every_mode, make_model, tables, topic_purity, topic_sentences


@every_mode
@pytest.mark.parametrize("rate", [1, 100])
def test_a_huge_rate_does_better_than_guessing_or_is_named(kind, output, rate, speeches):
    model = make_model(kind, speeches.vocabulary, output, subsample=None)
    guessing = model.evaluate(speeches, verbose=0)
    model.compile(learning_rate=rate, threads=1)
    try:
        model.fit(speeches, epochs=3, verbose=0)
    except FloatingPointError as error:
        assert f"a lower rate than the {rate} in use" in str(error)
    else:
        assert model.evaluate(speeches, verbose=0) < guessing


@pytest.mark.parametrize("engine", ["native", "graph"])
def test_a_run_that_ruins_its_vectors_is_stopped(engine, topics):
    model = make_model("SkipGram", topics.vocabulary)
    model.compile(learning_rate=1000, engine=engine)
    with pytest.raises(FloatingPointError, match="Training diverged.*lower learning_rate"):
        model.fit(topics.dataset(), epochs=3, verbose=0)


def test_weights_that_were_spoilt_before_are_not_blamed_on_the_rate(topics):
    model = make_model("CBOW", topics.vocabulary)
    model.output_layer.kernel.assign(np.full((39, 20), np.nan))
    with pytest.raises(FloatingPointError, match="NaN or infinity before training"):
        model.fit(topics.dataset(), verbose=0)


@every_mode
@pytest.mark.parametrize("rate", [0, 1e-5, None])
def test_a_trained_model_may_be_worse_than_guessing_on_other_text(kind, output, rate, topics):
    unlike = [[f"{topic}{word}" for topic in "abcd"] for word in np.arange(3000) % 10]
    other = w2v.Corpus(unlike, vocabulary=topics.vocabulary)
    model = make_model(kind, topics.vocabulary, output)
    guessing = model.evaluate(other, verbose=0)
    model.fit(topics, epochs=5, verbose=0)
    before = model.evaluate(other, verbose=0)
    assert before > 1.25 * guessing
    model.compile(learning_rate=rate)
    model.fit(other, verbose=0)
    assert model.evaluate(other, verbose=0) <= before


def test_other_text_may_come_later_in_a_run(topics):
    other = w2v.Corpus([["a0", "b0", "c0", "d0"]] * 1000, vocabulary=topics.vocabulary)
    model = make_model("CBOW", topics.vocabulary)
    model.fit(topics, epochs=5, verbose=0)
    before = tables(model)[0]
    model.compile(learning_rate=1e-5)
    model.fit([*topics.blocks(), *other.blocks()], verbose=0)
    assert 0 < np.abs(tables(model)[0] - before).max() < 0.5


@every_mode
def test_a_text_that_is_nine_tenths_one_token_trains_soundly(kind, output):
    generator = np.random.default_rng(0)
    lines = [generator.permutation([*line.split(), *["x"] * 72]) for line in topic_sentences()]
    corpus = w2v.Corpus(lines)
    model = make_model(kind, corpus.vocabulary, output, subsample=None)
    model.fit(corpus.dataset(), epochs=10, verbose=0)
    vectors = model.word_vectors()
    assert topic_purity(w2v.WordVectors(vectors.words[1:], vectors.matrix[1:])) > 0.95


@pytest.mark.parametrize("subwords", [None, (2, 4)])
def test_a_wide_window_trains_soundly(subwords, speeches):
    model = w2v.SkipGram(
        speeches.vocabulary, window=30, output_layer="negative_sampling", subwords=subwords, seed=0
    )
    model.compile(learning_rate=0.05)
    assert model.fit(speeches.dataset(), epochs=2, verbose=0).history["loss"][-1] < 3.2
