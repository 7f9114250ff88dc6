import json
import unicodedata

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

import keras_w2v as w2v
from keras_w2v.export.spelling import Speller
from keras_w2v.vocabulary.tokenizer import tokenize
from tests.support import make_model, random_vectors, randomize, run_python

VECTORS = random_vectors(["france", "école", "한국어", "don't", "οδος"], tokenizer="words")
SPELLER = Speller("words")


def served(vectors, path):
    w2v.export_saved_model(vectors, path)
    return tf.saved_model.load(str(path)).signatures


def test_answers_in_a_process_that_has_only_tensorflow(tmp_path):
    w2v.export_saved_model(VECTORS, tmp_path / "1")
    code = """
        import json, sys
        sys.modules["keras_w2v"] = None
        import tensorflow as tf
        served = tf.saved_model.load(sys.argv[1]).signatures
        words = served["serving_default"](words=tf.constant(sys.argv[2:]))
        texts = served["embed_text"](texts=tf.constant(["Don’t, France: zzz!", ""]))
        nearest = served["nearest"](words=tf.constant(["France"]), k=tf.constant(2))
        numbers = [words["known"], words["vectors"], texts["vectors"], nearest["cosines"][0]]
        names = [word.decode() for word in nearest["words"].numpy()[0]]
        print(json.dumps([*(each.numpy().tolist() for each in numbers), names]))
    """
    asked = ["France", "ÉCOLE", unicodedata.normalize("NFD", "한국어"), "ΟΔΟΣ", "zzz"]
    known, found, means, cosines, names = json.loads(run_python(code, tmp_path / "1", *asked))
    assert known == [True, True, True, True, False]
    assert np.array_equal(found, [*VECTORS.matrix[[0, 1, 2, 4]], np.zeros(6)])
    np.testing.assert_allclose(means, [VECTORS.matrix[[0, 3]].mean(axis=0), np.zeros(6)])
    expected = dict(VECTORS.most_similar("france", 2))
    assert dict(zip(names, cosines, strict=True)) == pytest.approx(expected, abs=1e-6)


@given(st.text("aZÉe\u0301\u0323İßΣ한\u1112\u1161हि्漢かカー'’-.1_ \n\u00a0\u00ad\u200d"))
def test_tensorflow_splits_text_as_training_does(text):
    found = [token.decode() for token in SPELLER.tokens(tf.constant([text])).to_list()[0]]
    assert found == [unicodedata.normalize("NFD", token) for token in tokenize(text)]


def test_integer_words_stay_integers(tmp_path):
    vectors = random_vectors([2**53 + 1, 0, 7])
    found = served(vectors, tmp_path)["serving_default"](words=tf.constant([0, 2**53, 2**53 + 1]))
    assert found["known"].numpy().tolist() == [True, False, True]
    assert np.array_equal(found["vectors"][0], vectors[0])


def test_unseen_words_get_their_ngrams_vectors(tmp_path):
    vocabulary = w2v.Vocabulary(VECTORS.words, [1] * 5, tokenizer="words")
    model = make_model("CBOW", vocabulary, subwords=(3, 6))
    randomize(model)
    vectors, words = model.word_vectors(), ["Frances", "école", "한국"]
    found = served(vectors, tmp_path)["serving_default"](words=tf.constant([*words, "zzz"]))
    np.testing.assert_allclose(found["vectors"], [*vectors[words], np.zeros(20)], atol=1e-6)
    assert found["known"].numpy().tolist() == [False, True, False, False]


def test_a_folder_of_other_files_is_never_replaced(tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    with pytest.raises(FileExistsError, match="other files"):
        w2v.export_saved_model(VECTORS, tmp_path)


@pytest.mark.parametrize("kind", ["CBOW", "NNLM", "RNNLM"])
def test_kerass_own_export(kind, topics, tmp_path):
    model, ids = getattr(w2v, kind)(topics.vocabulary, embedding_dim=4), np.int32([[-1, 3, 5]])
    model.export(tmp_path / "export", verbose=False)
    loaded = tf.saved_model.load(str(tmp_path / "export"))
    np.testing.assert_allclose(loaded.serve(ids), model(ids), atol=1e-6)
