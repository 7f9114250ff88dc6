"""The mean of some words' vectors."""

from typing import Any

import keras
import numpy as np
from keras import ops

from keras_w2v.arguments import check_integer
from keras_w2v.layers.ids import Shape, Tensor, as_ids, spoil_if_outside, take_rows

MOST_DIMENSIONS = 1 << 16


@keras.saving.register_keras_serializable("keras_w2v")
class ContextEmbedding(keras.layers.Layer):
    """Maps ids `(..., n)` to the mean of their rows `(..., embedding_dim)`.

    The id -1 and masked ids are left out. Where nothing is left, the result is zero.

    >>> tuple(ContextEmbedding(10, 4)(ops.array([[1, 2, -1]])).shape)
    (1, 4)

    Args:
        vocabulary_size: the number of rows.
        embedding_dim: the length of a row.
        mask_zero: leave out the id 0 too, with which `TextVectorization` pads.
        embeddings_initializer: by default uniform within ±1 / `embedding_dim`.
    """

    def __init__(
        self,
        vocabulary_size: int,
        embedding_dim: int,
        *,
        mask_zero: bool = False,
        embeddings_initializer: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**{"autocast": False, **kwargs})  # half precision would round the ids
        self.vocabulary_size = check_integer("vocabulary_size", vocabulary_size)
        self.embedding_dim = check_integer("embedding_dim", embedding_dim, 1, MOST_DIMENSIONS)
        self.mask_zero = mask_zero
        if embeddings_initializer is None:
            bound = 1 / embedding_dim
            embeddings_initializer = keras.initializers.RandomUniform(-bound, bound)
        self.embeddings_initializer = keras.initializers.get(embeddings_initializer)

    def build(self, input_shape: Shape | None = None) -> None:
        self.embeddings = self.add_weight(
            name="embeddings",
            shape=(self.vocabulary_size, self.embedding_dim),
            initializer=self.embeddings_initializer,
            autocast=False,  # only the gathered rows are cast, never the whole table
        )

    def call(self, ids: Tensor, mask: Tensor = None) -> Tensor:
        ids = as_ids("ids", ids, self.vocabulary_size)
        words = ops.clip(ids, 0, self.vocabulary_size - 1)
        rows = ops.divide(
            *self.sum_pieces(words, [take_rows(*each) for each in self.lookups(words)])
        )
        shares = ops.cast(self._is_counted(ids, mask), rows.dtype)
        shares = spoil_if_outside(shares, ids, self.vocabulary_size)
        total = ops.sum(rows * shares[..., None], axis=-2)
        mean = total / ops.maximum(ops.sum(shares, axis=-1, keepdims=True), 1)
        return ops.cast(mean, self.compute_dtype)

    def lookups(self, ids: Tensor) -> list[tuple[keras.Variable, Tensor]]:
        """For each of the layer's tables, the rows that the words `ids` are made of."""
        return [(self.embeddings, ids)]

    def sum_pieces(self, ids: Tensor, rows: list[Tensor]) -> tuple[Tensor, Tensor]:
        """From the rows that `lookups` names: each word's sum of them, and how many there are."""
        return rows[0], ops.ones((), rows[0].dtype)

    def step_shares(self, ids: Tensor) -> list[Tensor]:
        """How much of its word's change each row in `lookups` takes. Empty where all take 1."""
        return []

    def word_matrix(self) -> np.ndarray:
        """A copy of every word's vector, `(vocabulary_size, embedding_dim)`."""
        return np.array(ops.convert_to_numpy(self.embeddings))

    def _is_counted(self, ids: Tensor, mask: Tensor) -> Tensor:
        is_counted = ops.greater_equal(ids, int(self.mask_zero))
        if mask is None:
            return is_counted
        if len(mask.shape) < len(ids.shape):
            mask = ops.expand_dims(mask, -1)
        return ops.logical_and(is_counted, mask)

    def compute_mask(self, ids: Tensor, mask: Tensor = None) -> Tensor:
        """In a sequence `(batch, time, n)`, masks the steps that hold no id."""
        return ops.any(self._is_counted(ids, mask), axis=-1) if len(ids.shape) > 2 else None

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], self.embedding_dim)

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "vocabulary_size": self.vocabulary_size,
            "embedding_dim": self.embedding_dim,
            "mask_zero": self.mask_zero,
            "embeddings_initializer": keras.initializers.serialize(self.embeddings_initializer),
        }
