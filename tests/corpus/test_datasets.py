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


@pytest.mark.parametrize(
    "lines", [["A b", "c well-known d", "e", "f g"], ["A b", "c d", "e f"], ["A b"]], ids=len
)
def test_an_element_of_split_strings_is_one_sentence(lines):
    split = tf.data.Dataset.from_tensor_slices(lines).map(tf.strings.split)
    for dataset in (split, split.ragged_batch(2), split.map(lambda words: {"tokens": words})):
        assert sentences_of(Corpus(dataset, min_count=1)) == [line.split() for line in lines]


def test_batches_of_texts_without_spaces_stay_texts():
    for lines in (["你好", "再见", "好的"], ["a,b", "c,d", "e,f"], ["a", "b", "c d"]):
        batches = tf.data.Dataset.from_tensor_slices(lines).batch(2)
        assert sentences_of(Corpus(batches, min_count=1)) == sentences_of(
            Corpus(lines, min_count=1)
        )


def test_looking_at_the_first_elements_loses_none():
    once = iter([["a", "b"], ["c"]] * 40)
    spec = tf.TensorSpec([None], tf.string)
    dataset = tf.data.Dataset.from_generator(lambda: once, output_signature=spec)
    assert sentences_of(Corpus(dataset)) == [["a", "b"], ["c"]] * 40


def test_a_tfds_sequence_of_text_is_one_sentence(stored_tfds):
    import tensorflow_datasets as tfds

    lines = [["a", "b", "c"], ["b"], ["c", "a"]]
    data = tf.data.Dataset.from_tensor_slices({"tokens": list(map(" ".join, lines))})
    data = data.map(lambda row: {"tokens": tf.strings.split(row["tokens"])})
    features = tfds.features.FeaturesDict({"tokens": tfds.features.Sequence(tfds.features.Text())})
    tfds.dataset_builders.store_as_tfds_dataset(
        "tagged", "1.0.0", features, {"train": data}, data_dir=stored_tfds
    )
    corpus = Corpus.from_tfds("tagged", data_dir=stored_tfds, download=False, min_count=1)
    assert sorted(sentences_of(corpus)) == sorted(lines)
