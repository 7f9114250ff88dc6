"""A weight table as one thread sees it: shared rows, and private copies of the busiest ones.

Cores that write the same rows spend their time passing cache lines to each other. So each thread
trains its own copy of a table's first rows, and merges a row after so many expected updates.
"""

from typing import NamedTuple, Self

import numpy as np
from numba import float32

from keras_w2v.engines.native.compiler import address, at, helper
from keras_w2v.engines.native.records import aligned_rows
from keras_w2v.engines.native.row_operations import copy, merge

TICK = 64  # positions between two chances to merge
_HOT_ROWS = 16384  # for all threads together, which keeps the updates in flight about constant
_HOT_FLOATS = 1 << 21
_TOKENS_PER_HOT_ROW = 32  # in a batch, below which copying a row costs more than it saves
_MERGE_HITS = 512  # likewise
_FEWEST_MERGE_HITS = 32
_TRAVEL = 16.0  # rate x updates, within which the threads' changes to a row may be summed
_LONGEST_PERIOD = 1 << 20


class HotRows(NamedTuple):
    """One thread's copies."""

    rows: np.ndarray  # the copies that it trains
    bases: np.ndarray  # each as it was when last merged
    periods: np.ndarray  # ticks between two merges: powers of two that never fall
    hits: np.ndarray  # expected updates in a tick

    @classmethod
    def allocate(cls, uses: np.ndarray, dim: int, threads: int) -> Self:
        """`uses` holds each row's expected updates for one position, highest about first."""
        count = max(1, min(_HOT_ROWS, _HOT_FLOATS // dim) // max(threads, 2))
        hits = np.maximum(uses[:count] * TICK, 1e-9).astype(np.float32)
        wanted = max(_MERGE_HITS / threads, _FEWEST_MERGE_HITS) / hits
        periods = 1 << np.log2(wanted.clip(1, _LONGEST_PERIOD)).astype(np.int64)
        periods = np.minimum.accumulate(periods[::-1])[::-1].copy()
        rows, bases = aligned_rows(len(hits), dim), aligned_rows(len(hits), dim)
        return cls(rows, bases, periods, hits)

    def for_batch(self, tokens: int) -> Self:
        """Those that are worth copying for a thread's share of a batch."""
        return type(self)(*(part[: 64 + tokens // _TOKENS_PER_HOT_ROW] for part in self))


class Table(NamedTuple):
    shared: np.ndarray
    hot: HotRows


@helper
def row_address(table: Table, row: int) -> int:
    """Where this thread reads and writes a row."""
    return address(table.hot.rows, row) if row < len(table.hot.rows) else address(table.shared, row)


@helper
def copy_hot_rows(dim: int, table: Table) -> None:
    """Takes this thread's copies."""
    for row in range(len(table.hot.rows)):
        copy(dim, address(table.hot.rows, row), address(table.shared, row))
        copy(dim, address(table.hot.bases, row), address(table.shared, row))


@helper
def merge_hot_rows(
    dim: int, table: Table, tick: int, is_last: bool, rate: float, threads: int
) -> None:
    """Adds this thread's changes to the shared rows that are due, or at the end to all."""
    hot = table.hot
    for row in range(len(hot.rows)):
        period = at(hot.periods, row)
        if tick & (period - 1) and not is_last:
            break
        hits = at(hot.hits, row) * (((tick - 1) & (period - 1)) + 1)
        # Threads that each move a row all the way to its optimum would overshoot together, so the
        # changes to the busiest rows are scaled towards their average.
        scale = float32(min(1.0, max(1 / threads, _TRAVEL / (rate * threads * hits + 1e-9))))
        merge(
            dim, address(table.shared, row), address(hot.rows, row), address(hot.bases, row), scale
        )
