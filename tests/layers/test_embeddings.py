import numpy as np
import pytest
from keras import ops

import keras_w2v as w2v


def numbered(**options):
    layer = w2v.layers.ContextEmbedding(4, 2, **options)
    layer.build()
    layer.embeddings.assign(np.array([[1, 10], [2, 20], [3, 30], [7, 70]], "float32"))
    return layer


def test_takes_the_mean_of_the_words_that_count():
    ids = np.array([[0, 2, -1], [-1, -1, -1], [3, 3, 0]])
    assert ops.convert_to_numpy(numbered()(ids)).tolist() == [[2, 20], [0, 0], [5, 50]]
    assert ops.convert_to_numpy(numbered(mask_zero=True)(ids))[:, 0].tolist() == [3, 0, 7]
    assert ops.convert_to_numpy(numbered()(ids, mask=ids != 3))[:, 0].tolist() == [2, 0, 1]


def test_an_id_outside_the_vocabulary_is_refused():
    with pytest.raises(ValueError, match="ids holds the id 4"):
        numbered()(np.array([[4]]))


def test_a_word_is_the_mean_of_its_row_and_its_ngrams():
    layer = w2v.layers.SubwordEmbedding(w2v.Vocabulary(["ab", "abc"], [2, 1]), 1, subwords=(3, 3))
    layer.build()
    assert layer.ngram_embeddings.shape == (4, 1)  # "<ab" is shared; "ab>", "abc", "bc>"
    layer.embeddings.assign(np.array([[3], [8]], "float32"))
    layer.ngram_embeddings.assign(np.array([[12], [0], [0], [0]], "float32"))
    assert ops.convert_to_numpy(layer(np.array([[0], [1]]))).tolist() == [[5], [5]]
    assert layer.word_matrix().tolist() == [[5], [5]]
    assert type(layer).from_config(layer.get_config()).vocabulary == layer.vocabulary
