"""The two samplers of word2vec: noise words, and the thinning of frequent words."""

import numpy as np
from numpy.typing import ArrayLike

from keras_w2v.vocabulary.counts import check_counts


class NoiseTable:
    """Walker's alias table for drawing words in proportion to `count ** exponent`.

    To draw, pick a slot uniformly. Keep it with probability `accept[slot]`, and otherwise take
    `alias[slot]`. A word whose count is zero is never drawn.
    """

    def __init__(self, counts: ArrayLike, exponent: float = 0.75) -> None:
        counts = check_counts(counts)
        weights = np.power(counts, exponent, where=counts > 0, out=np.zeros_like(counts))
        self.probabilities = weights / weights.sum()

        mass = self.probabilities * len(counts)
        is_heavy = mass >= min(1.0, mass.max())
        light, heavy = np.flatnonzero(~is_heavy), np.flatnonzero(is_heavy)
        # Light slots are filled in turn from the heavy words' surplus. A heavy word that gives
        # more than its surplus is itself filled from the next heavy word.
        needed = np.concatenate([[0.0], np.cumsum(1 - mass[light])])
        offered = np.cumsum(np.maximum(mass[heavy] - 1, 0))
        donors = np.searchsorted(offered, needed[:-1], side="right").clip(max=len(heavy) - 1)
        overdrawn = needed[np.searchsorted(needed, offered).clip(max=len(light))] - offered

        self.accept = np.empty(len(counts), np.float32)
        self.alias = np.empty(len(counts), np.int32)
        self.accept[light], self.alias[light] = mass[light], heavy[donors]
        self.accept[heavy] = (1 - overdrawn).clip(0, 1)
        self.alias[heavy] = np.append(heavy[1:], heavy[-1])


def keep_probabilities(counts: np.ndarray, threshold: float) -> np.ndarray:
    """The chance that subsampling keeps each word: `sqrt(t / f) + t / f`, as in word2vec.c.

    `f` is the word's share of the text and `t` the threshold. A threshold of 0 keeps every word.
    """
    if threshold == 0:
        return np.ones(len(counts), np.float32)
    ratio = threshold * counts.sum() / np.maximum(counts, 1)
    return np.minimum(1, np.sqrt(ratio) + ratio).astype(np.float32)
