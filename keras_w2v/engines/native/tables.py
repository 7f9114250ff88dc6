"""A weight table as one thread sees it: shared rows, and private copies of the busiest ones.

Cores that write the same rows spend their time passing cache lines to each other. So each thread
trains its own copy of a table's first rows. Row r is used about 1 / r as often as the first, and
is merged as much less often.
"""

from typing import NamedTuple, Self

import numpy as np

from keras_w2v.engines.native.compiler import address, helper
from keras_w2v.engines.native.overshoot import merge
from keras_w2v.engines.native.records import aligned_rows
from keras_w2v.engines.native.row_operations import copy

MERGE_INTERVAL = 64  # positions between two chances to merge
_MOST_HOT_FLOATS = 1 << 20  # of one table, for all threads together: what the caches hold
_FEWEST_HOT_ROWS = 16
# Words for each hot row of any thread. In a batch, below which copying the row costs more than it
# saves; in the corpus, below which the row stays private for so much of an epoch that it costs
# accuracy.
_BATCH_WORDS_PER_ROW, _CORPUS_WORDS_PER_ROW = 32, 4096
_MOST_ROWS_PER_MERGE = 4  # past this, a row is merged about as often as it is updated


def hot_row_count(dim: int, threads: int, corpus_words: int, batch_words: int) -> int:
    """How many of a table's first rows each thread copies."""
    rows = min(
        _MOST_HOT_FLOATS // dim,
        corpus_words // _CORPUS_WORDS_PER_ROW,
        batch_words // _BATCH_WORDS_PER_ROW,
    )
    return _FEWEST_HOT_ROWS + rows // threads


class HotRows(NamedTuple):
    """One thread's copies."""

    rows: np.ndarray  # the copies that it trains
    bases: np.ndarray  # each as it was when last merged

    @classmethod
    def allocate(cls, count: int, dim: int) -> Self:
        return cls(aligned_rows(count, dim), aligned_rows(count, dim))


class Table(NamedTuple):
    shared: np.ndarray
    hot: HotRows

    @classmethod
    def of(cls, shared: np.ndarray, memory: HotRows, hot_rows: int) -> Self:
        """`shared`, with up to so many of its rows copied into `memory`."""
        return cls(shared, HotRows(*(part[: min(hot_rows, len(shared))] for part in memory)))


@helper
def row_address(table: Table, row: int) -> int:
    """Where this thread reads and writes a row."""
    return address(table.hot.rows, row) if row < len(table.hot.rows) else address(table.shared, row)


@helper
def copy_hot_rows(dim: int, table: Table) -> None:
    """Takes this thread's copies."""
    for row in range(len(table.hot.rows)):
        copies = address(table.hot.rows, row), address(table.hot.bases, row)
        copy(dim, copies, address(table.shared, row))


@helper
def rows_due(chance: int, threads: int) -> int:
    """How many rows to merge at a thread's `chance`-th chance: twice as many every second time.

    More threads merge more often, which keeps the updates that none of the others sees constant.
    """
    return (chance & -chance) * min(threads, 4 * _MOST_ROWS_PER_MERGE) // 4 if threads > 1 else 0


@helper
def merge_hot_rows(dim: int, table: Table, count: int, rate: float) -> None:
    """Adds this thread's changes to the first `count` shared rows, and takes new copies."""
    for row in range(min(count, len(table.hot.rows))):
        own, base = address(table.hot.rows, row), address(table.hot.bases, row)
        merge(dim, address(table.shared, row), own, base, rate)
        copy(dim, (own, base), address(table.shared, row))
