import keras
import numpy as np
import pytest

import keras_w2v as w2v
from keras_w2v.vectors import search
from tests.support import random_vectors, to_gensim

VECTORS = random_vectors(["france", "école", *(f"w{n}" for n in range(300))], tokenizer="words")
GENSIM = to_gensim(VECTORS)


def assert_same(found, expected):
    assert [word for word, _ in found] == [word for word, _ in expected]
    assert [score for _, score in found] == pytest.approx([s for _, s in expected], rel=1e-4)


@pytest.mark.parametrize("tile", [40, 1 << 21])
def test_queries_equal_gensims(tile, monkeypatch):
    monkeypatch.setattr(search, "_TILE_SCORES", tile)
    assert_same(VECTORS.most_similar("France"), GENSIM.most_similar("france"))
    assert_same(VECTORS.most_similar(VECTORS["w1"], 3), GENSIM.most_similar([GENSIM["w1"]], topn=3))
    expected = GENSIM.most_similar(["w2", "w3"], ["w1"])
    assert_same(VECTORS.most_similar(["w2", "w3"], negative="w1"), expected)
    assert_same(VECTORS.analogy("w1", "w2", "w3"), expected)
    multiplied = VECTORS.analogy("w1", "w2", "w3", method="3cosmul")
    assert_same(multiplied, GENSIM.most_similar_cosmul(["w2", "w3"], ["w1"]))
    for word, found in zip(
        VECTORS.words[:9], VECTORS.most_similar_batch(VECTORS.words[:9]), strict=True
    ):
        assert_same(found, GENSIM.most_similar(word))


def test_small_questions_equal_gensims():
    assert VECTORS.similarity("w1", "w2") == pytest.approx(GENSIM.similarity("w1", "w2"))
    assert VECTORS.odd_one_out(VECTORS.words[:6]) == GENSIM.doesnt_match(VECTORS.words[:6])
    expected = GENSIM.get_mean_vector(["france", "école"], pre_normalize=False)
    np.testing.assert_allclose(VECTORS.mean_vector("France, zzz: ÉCOLE!"), expected, rtol=1e-6)


def test_a_large_k_gives_every_other_word():
    assert len(VECTORS.most_similar("w1", 10**6)) == len(VECTORS) - 1


def test_unknown_words():
    with pytest.raises(KeyError, match="Did you mean 'france'"):
        VECTORS.most_similar("frnace")
    with pytest.raises(KeyError, match="0 is not in the vocabulary. Its words are strings"):
        VECTORS[0]
    items = random_vectors([50, 2**53 + 1, 0])
    assert np.array_equal(items[0], items.matrix[2]) and 2**53 not in items
    with pytest.raises(KeyError, match="1 is not in the vocabulary"):
        items.most_similar(1)


@pytest.mark.parametrize("kind", ["TextVectorization", "StringLookup"])
def test_an_embedding_lines_up_with_the_users_layer(kind):
    lookup = getattr(keras.layers, kind)()
    lookup.adapt(["w7", "france", "france", "zzz"])
    found = VECTORS.to_embedding(lookup)(lookup(["france", "w7", "zzz", "unseen"]))
    expected = [VECTORS["france"], VECTORS["w7"], np.zeros(6), np.zeros(6)]
    assert np.array_equal(np.reshape(found, (4, 6)), expected)
    assert np.array_equal(VECTORS.to_embedding()(np.arange(3)), VECTORS.matrix[:3])


def test_a_plot_labels_words_as_text():
    axes = random_vectors(["a", "$x^$", "c"]).plot()
    axes.figure.canvas.draw()
    assert [text.get_text() for text in axes.texts] == ["a", "$x^$", "c"]


@pytest.mark.parametrize(
    ("words", "matrix", "message"),
    [
        (["a"], [[1], [2]], "one row for each"),
        (["a", "a"], [[1], [2]], "listed 2 times"),
        (["a"], [[np.nan]], "NaN"),
    ],
)
def test_bad_vectors_are_refused(words, matrix, message):
    with pytest.raises(ValueError, match=message):
        w2v.WordVectors(words, matrix)
