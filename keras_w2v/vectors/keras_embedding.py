"""Trained vectors as a stock Keras layer."""

from typing import TYPE_CHECKING, Any

import keras
import numpy as np

if TYPE_CHECKING:
    from keras_w2v.vectors.word_vectors import WordVectors


def make_embedding(
    vectors: "WordVectors", vocabulary: Any, **options: Any
) -> keras.layers.Embedding:
    """See `WordVectors.to_embedding`."""
    matrix = vectors.matrix
    if vocabulary is not None:
        words, reserved = vocabulary, 0
        if hasattr(vocabulary, "get_vocabulary"):
            words = vocabulary.get_vocabulary()
            reserved = len(words) - len(vocabulary.get_vocabulary(include_special_tokens=False))
        found = {row: vectors.get(word) for row, word in enumerate(words) if row >= reserved}
        if all(vector is None for vector in found.values()):
            raise ValueError(
                "vocabulary shares no word with the vectors. Call adapt() on the layer first."
            )
        matrix = np.zeros((len(words), vectors.embedding_dim), np.float32)
        for row, vector in found.items():
            if vector is not None:
                matrix[row] = vector
    layer = keras.layers.Embedding(*matrix.shape, embeddings_initializer="zeros", **options)
    layer.build()
    layer.set_weights([matrix])
    return layer
