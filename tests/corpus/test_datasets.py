import pytest
import tensorflow as tf

from keras_w2v import Corpus
from tests.support import sentences_of

TEXTS = ["A b", "c École", "a"]
EXPECTED = [["a", "b"], ["c", "école"], ["a"]]


def test_any_dataset_of_strings():
    plain = tf.data.Dataset.from_tensor_slices(TEXTS)
    labelled = tf.data.Dataset.from_tensor_slices((TEXTS, [0, 1, 0]))
    named = tf.data.Dataset.from_tensor_slices({"text": TEXTS, "label": [0, 1, 0]})
    for dataset in (plain, plain.batch(2), labelled, labelled.batch(2), named, named.batch(2)):
        assert sentences_of(Corpus(dataset, min_count=1)) == EXPECTED
    with pytest.raises(ValueError, match="never ends"):
        Corpus(plain.repeat())


def test_a_dataset_of_item_lists():
    dataset = tf.data.Dataset.from_tensor_slices(tf.ragged.constant([[0, 7], [7]]))
    for each in (dataset, dataset.ragged_batch(2)):
        assert sentences_of(Corpus(each, min_count=1)) == [[0, 7], [7]]


def test_a_stored_tfds_set(stored_tfds):
    options = {"data_dir": stored_tfds, "download": False}
    corpus = Corpus.from_tfds("reviews", **options)
    assert (corpus.num_tokens, len(corpus.vocabulary)) == (2400, 40)
    with pytest.raises(ValueError, match="no column 'body'"):
        Corpus.from_tfds("reviews", column="body", **options)
