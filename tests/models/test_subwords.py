import numpy as np
import pytest

import keras_w2v as w2v
from tests.support import make_model, topic_sentences

STEMS = {"a": "apple", "b": "bridge", "c": "cloud", "d": "한국어"}


@pytest.fixture(scope="module")
def spelled():
    return w2v.Corpus(
        [[STEMS[word[0]] + word[1] for word in line.split()] for line in topic_sentences()]
    )


@pytest.mark.parametrize("engine", ["native", "graph"])
@pytest.mark.parametrize("kind", ["CBOW", "SkipGram"])
def test_unseen_and_misspelt_words_get_vectors(engine, kind, spelled, tmp_path):
    model = make_model(kind, spelled.vocabulary, "negative_sampling", subwords=(3, 6), window=2)
    model.compile(engine=engine)
    model.fit(spelled.dataset(), epochs=2, batch_size=256, verbose=0)
    model.save(tmp_path / "model.keras")
    w2v.load_model(tmp_path / "model.keras").word_vectors().save(tmp_path / "vectors.w2v")
    vectors = w2v.WordVectors.load(tmp_path / "vectors.w2v")
    assert np.array_equal(vectors["apples"], model.word_vectors()["apples"])
    # The last shares no whole syllable with its stem, only jamo.
    for unseen, stem in [("apples", "apple"), ("brigde", "bridge"), ("하구", "한국어")]:
        assert vectors.most_similar(unseen, 1)[0][0].startswith(stem)
    assert "apples" not in vectors and vectors.get("zzz") is None


def test_integer_tokens_refuse_subwords():
    with pytest.raises(ValueError, match="subwords=.*integers"):
        w2v.CBOW(w2v.Vocabulary([1, 2], [1, 1]), subwords=(3, 6))
