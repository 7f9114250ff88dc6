"""Character n-grams: which rows a word is made of, whether or not it was ever seen."""

import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from keras_w2v.arguments import check_integer

# Stored models and vectors depend on these numbers and on `hash_ngrams`.
BUCKETS = 1 << 21
LONGEST_WORD = 24  # characters of "<word>" that form n-grams
_MULTIPLIER, _PRIME = 1_114_127, 2**31 - 1
_SLICE = 1 << 15  # words that are hashed at a time


def check_sizes(sizes: Any) -> tuple[int, int]:
    """Returns the lengths of the shortest and the longest n-gram."""
    if not isinstance(sizes, tuple | list) or len(sizes) != 2:
        raise TypeError(f"subwords={sizes!r} is not usable. Pass two lengths, such as (3, 6).")
    shortest = check_integer("subwords[0]", sizes[0], 1, LONGEST_WORD)
    return shortest, check_integer("subwords[1]", sizes[1], shortest, LONGEST_WORD)


def hash_ngrams(codes: Any, sizes: tuple[int, int]) -> list[tuple[Any, Any]]:
    """For each length, the n-grams' buckets and whether each lies within its word.

    `codes` holds int64 code points `(words, LONGEST_WORD)`, padded with 0. It may be a NumPy array
    or a TensorFlow tensor, so that exported models hash with this same code.
    """
    hashes, found = codes * 0 + 1, []
    for length in range(1, sizes[1] + 1):
        last = codes[:, length - 1 :]
        hashes = (hashes[:, : LONGEST_WORD - length + 1] * _MULTIPLIER + last) % _PRIME
        if length >= sizes[0]:
            found.append((hashes * _MULTIPLIER % _PRIME % BUCKETS, last > 0))
    return found


class Ragged(NamedTuple):
    """The values of word `w` are `values[offsets[w]:offsets[w + 1]]`."""

    offsets: np.ndarray
    values: np.ndarray


def _marked(word: str) -> str:
    # NFD splits Korean syllables into jamo, and accents from their letters.
    return f"<{unicodedata.normalize('NFD', word)}>"


def _buckets(words: Sequence[Any], sizes: tuple[int, int]) -> Ragged:
    counts, values = [np.zeros(1, np.int64)], [np.zeros(0, np.int32)]
    for start in range(0, len(words), _SLICE):
        marked = list(map(_marked, words[start : start + _SLICE]))
        codes = np.array(marked, f"U{LONGEST_WORD}").view(np.uint32).reshape(-1, LONGEST_WORD)
        buckets, is_real = map(
            np.hstack, zip(*hash_ngrams(codes.astype(np.int64), sizes), strict=True)
        )
        counts.append(is_real.sum(axis=1))
        values.append(buckets[is_real].astype(np.int32))
    return Ragged(np.cumsum(np.concatenate(counts)), np.concatenate(values))


def row_steps(
    words: Sequence[str], sizes: tuple[int, int], rows: Ragged
) -> tuple[np.ndarray, np.ndarray]:
    """The share of a word's change that its own row takes, and that each of its `rows` takes.

    They are all 1 for most words, and always such that the word's vector moves by just the change.
    An n-gram that a word repeats, as in 000042, takes the change once and not once for each time.
    The own row also learns for the n-grams past `LONGEST_WORD`, which have no rows: long tokens
    with one prefix, such as URLs, have nothing else to tell them apart.
    """
    lengths, counts = np.array([len(_marked(word)) for word in words]), np.diff(rows.offsets)
    uncut = sum(np.maximum(lengths - size + 1, 0) for size in range(sizes[0], sizes[1] + 1))
    kept = ((1 + counts) / (1 + uncut)).astype(np.float32)
    steps = np.repeat(kept, counts)
    for start in range(0, len(words), _SLICE):
        offsets = rows.offsets[start : start + _SLICE + 1]
        part = slice(offsets[0], offsets[-1])
        owners = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        keys = owners * BUCKETS + rows.values[part]
        _, which, times = np.unique(keys, return_inverse=True, return_counts=True)
        steps[part] /= times[which]
    return (kept * (1 + uncut - counts)).astype(np.float32), steps


class SubwordIndex:
    """Gives a row to each bucket that a vocabulary uses. The others would never be trained.

    Attributes:
        sizes: the lengths of the shortest and the longest n-gram.
        buckets: each row's bucket, the most used first.
        rows_of_buckets: the inverse, with -1 for a bucket that has no row.
    """

    def __init__(self, sizes: tuple[int, int], buckets: np.ndarray) -> None:
        self.sizes, self.buckets = check_sizes(sizes), buckets
        self.rows_of_buckets = np.full(BUCKETS, -1, np.int32)
        self.rows_of_buckets[buckets] = np.arange(len(buckets))

    @classmethod
    def of_words(cls, words: Sequence[Any], counts: np.ndarray, sizes: tuple[int, int]) -> Self:
        """The index for a vocabulary."""
        if not isinstance(words[0], str):
            raise ValueError(
                f"subwords={sizes!r} needs words, but the tokens are integers, which have no "
                "spelling. Leave subwords out."
            )
        offsets, buckets = _buckets(words, check_sizes(sizes))
        if not len(buckets):
            raise ValueError(f"subwords={sizes!r} is longer than every word. Try (3, 6).")
        uses = np.bincount(buckets, np.repeat(counts + 1, np.diff(offsets)))
        used = np.flatnonzero(uses)
        return cls(sizes, used[np.argsort(-uses[used], kind="stable")].astype(np.int32))

    def rows(self, words: Sequence[Any]) -> Ragged:
        """The rows of each word's n-grams, without those that have none."""
        offsets, buckets = _buckets(words, self.sizes)
        rows = self.rows_of_buckets[buckets]
        missing_before = np.searchsorted(np.flatnonzero(rows < 0), offsets)
        return Ragged(offsets - missing_before, rows[rows >= 0])

    def __len__(self) -> int:
        return len(self.buckets)
