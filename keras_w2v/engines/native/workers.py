"""The kernel on several machines: each trains its share of a batch, and they merge changed rows.

Frequent rows come first in every table, and the `n`-th row is updated about `1 / n` as often as the
first. So a merge covers only a table's head, and every second merge a head twice as long, which
keeps the traffic nearly independent of the vocabulary. An epoch ends with a merge of everything.
"""

import numpy as np

from keras_w2v.engines.cluster import Cluster
from keras_w2v.engines.native.engine import NativeEngine
from keras_w2v.engines.native.memory import writable_view
from keras_w2v.engines.work import Batch, Examples, Step, Totals

HEAD_ROWS = 2048
MERGES_PER_WORKER = 16  # in an epoch: more workers drift apart sooner
_SLACK = 32.0  # nats, as in overshoot.py, for the far longer time between two of these merges
_FEWEST_WORDS = 1000  # between two merges
_SLICE_FLOATS = 1 << 21  # sent at a time, which bounds the memory that a merge takes


class WorkerEngine:
    """A `NativeEngine` for one of a cluster's workers, all of which see the same batches."""

    def __init__(self, engine: NativeEngine, cluster: Cluster, corpus_size: int) -> None:
        self._engine, self._cluster = engine, cluster
        self._bases = [np.empty(table.shape, np.float32) for table in engine.tables]  # as merged
        self._interval = max(corpus_size / (MERGES_PER_WORKER * cluster.size), _FEWEST_WORDS)
        self._merges, self._unmerged_words = 0, 0.0

    def _share(self, batch: Batch, turn: int, turns: int) -> Batch:
        index, parts = turn * self._cluster.size + self._cluster.rank, turns * self._cluster.size
        if isinstance(batch, Examples):
            return Examples(batch.inputs[index::parts], batch.targets[index::parts])
        length = batch.stop - batch.start
        start, stop = (batch.start + length * n // parts for n in (index, index + 1))
        return batch._replace(start=start, stop=stop)

    def run(self, batch: Batch, step: Step) -> Totals:
        if step.training and step.begins_epoch:  # a callback may have changed the weights
            self._merges = 0
            for table, base in zip(self._engine.tables, self._bases, strict=True):
                base[:] = writable_view(table)
        words = batch.words
        turns = max(1, round(words / self._interval))
        rates, totals = np.linspace(step.first_rate, step.last_rate, turns + 1), np.zeros(2)
        seed = step.seed ^ (self._cluster.rank << 40)
        for turn in range(turns):
            own_step = step._replace(seed=seed, first_rate=rates[turn], last_rate=rates[turn + 1])
            totals += self._engine.run(self._share(batch, turn, turns), own_step)
            self._unmerged_words += step.training * words / turns
            is_last = step.ends_epoch and turn == turns - 1
            if step.training and (is_last or self._unmerged_words > self._interval * 2 / 3):
                self._merge(is_last, _SLACK * float(rates[turn]))
        return Totals(*self._cluster.sum(totals).tolist())

    def _merge(self, everything: bool, slack: float) -> None:
        self._merges, self._unmerged_words = self._merges + 1, 0
        head = HEAD_ROWS * (self._merges & -self._merges)
        for table, base in zip(self._engine.tables, self._bases, strict=True):
            rows = len(base) if everything else min(len(base), head)
            view, length = writable_view(table), max(1, _SLICE_FLOATS // base.shape[1])
            for start in range(0, rows, length):
                part = slice(start, min(start + length, rows))
                self._merge_rows(view[part], base[part], slack)

    def _merge_rows(self, rows: np.ndarray, bases: np.ndarray, slack: float) -> None:
        """Sums changes that are small or at right angles, and averages large parallel ones."""
        changes = rows - bases
        squares = self._cluster.sum(_squares(changes))
        changed = np.flatnonzero(squares)
        if len(changed):
            chosen = changed if 2 * len(changed) < len(rows) else slice(None)  # a slice is no copy
            summed = self._cluster.sum(changes[chosen], roughly=True)
            room = np.maximum(squares[chosen], slack)
            scales = room / np.maximum(_squares(summed), room).clip(1e-37)
            bases[chosen] += np.multiply(summed, scales[:, None], out=changes[: len(summed)])
            rows[chosen] = bases[chosen]


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("rd,rd->r", rows, rows)
