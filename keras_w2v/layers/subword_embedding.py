"""Word vectors that share the rows of their character n-grams."""

from typing import Any, Self

import keras
import numpy as np
from keras import ops

from keras_w2v.layers.context_embedding import ContextEmbedding
from keras_w2v.layers.ids import Shape, Tensor, take_rows
from keras_w2v.vocabulary import Vocabulary
from keras_w2v.vocabulary.subwords import SubwordIndex, row_steps


@keras.saving.register_keras_serializable("keras_w2v")
class SubwordEmbedding(ContextEmbedding):
    """A `ContextEmbedding` in which a word is the mean of its own row and its n-grams' rows.

    >>> layer = SubwordEmbedding(Vocabulary(["cat", "cats"], [2, 1]), 4, subwords=(3, 6))
    >>> tuple(layer(ops.array([[0, 1, -1]])).shape)
    (1, 4)

    Args:
        vocabulary: gives the spelling of each id.
        embedding_dim: the length of a row.
        subwords: the lengths of the shortest and the longest n-gram of "<word>".
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        embedding_dim: int,
        *,
        subwords: tuple[int, int] = (3, 6),
        **kwargs: Any,
    ) -> None:
        super().__init__(len(vocabulary), embedding_dim, **kwargs)
        self.vocabulary = vocabulary
        self.index = SubwordIndex.of_words(vocabulary.words, vocabulary.counts, subwords)
        rows = self.index.rows(vocabulary.words)
        self.ngram_offsets, self.ngram_rows = rows.offsets.astype(np.int32), rows.values
        self.ngram_counts = np.diff(self.ngram_offsets)
        self.own_steps, self.ngram_steps = row_steps(vocabulary.words, self.index.sizes, rows)

    def build(self, input_shape: Shape | None = None) -> None:
        super().build(input_shape)
        self.ngram_embeddings = self.add_weight(
            name="ngram_embeddings",
            shape=(len(self.index), self.embedding_dim),
            initializer="zeros",  # the words' own rows break the symmetry
            autocast=False,
        )

    def _is_ngram(self, ids: Tensor) -> Tensor:
        places = np.arange(self.ngram_counts.max(), dtype=np.int32)
        return take_rows(self.ngram_counts, ids)[..., None] > places

    def _places(self, ids: Tensor) -> Tensor:
        """Where the words' n-grams stand in `ngram_rows`, padded with 0."""
        is_ngram = self._is_ngram(ids)
        first = take_rows(self.ngram_offsets, ids)[..., None]
        return ops.where(is_ngram, first + np.arange(is_ngram.shape[-1], dtype=np.int32), 0)

    def lookups(self, ids: Tensor) -> list[tuple[keras.Variable, Tensor]]:
        rows = take_rows(self.ngram_rows, self._places(ids))
        return [*super().lookups(ids), (self.ngram_embeddings, rows)]

    def step_shares(self, ids: Tensor) -> list[Tensor]:
        return [take_rows(self.own_steps, ids), take_rows(self.ngram_steps, self._places(ids))]

    def sum_pieces(self, ids: Tensor, rows: list[Tensor]) -> tuple[Tensor, Tensor]:
        own, ngrams = rows
        is_ngram = ops.cast(self._is_ngram(ids), own.dtype)[..., None]
        return own + ops.sum(ngrams * is_ngram, axis=-2), 1 + ops.sum(is_ngram, axis=-2)

    def word_matrix(self) -> np.ndarray:
        from scipy.sparse import csr_array

        ones = np.ones(len(self.ngram_rows), np.float32)
        uses = csr_array((ones, self.ngram_rows, self.ngram_offsets))
        total = super().word_matrix() + uses @ ops.convert_to_numpy(self.ngram_embeddings)
        return total / (1 + self.ngram_counts[:, None]).astype(np.float32)

    def get_config(self) -> dict[str, Any]:
        own = {"vocabulary": self.vocabulary.get_config(), "subwords": self.index.sizes}
        config = {**super().get_config(), **own}
        del config["vocabulary_size"]
        return config

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**{**config, "vocabulary": Vocabulary.from_config(config["vocabulary"])})
