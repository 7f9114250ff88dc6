"""Vectors for words that training never saw."""

from typing import NamedTuple

import numpy as np

from keras_w2v.vocabulary.subwords import SubwordIndex


class NgramVectors(NamedTuple):
    """The trained rows of character n-grams, `(len(index), dim)`."""

    ngram_index: SubwordIndex
    matrix: np.ndarray

    def compose(self, word: str) -> np.ndarray | None:
        """The mean of the rows of the word's n-grams, or None if it has none."""
        rows = self.ngram_index.rows([word]).values
        return self.matrix[rows].mean(axis=0) if len(rows) else None
