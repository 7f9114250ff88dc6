"""The kernel on several machines: each trains its share of a batch, and they merge changed rows.

Frequent rows come first in every table, and the `n`-th row is updated about `1 / n` as often as the
first. So a merge covers only a table's head, and every second merge a head twice as long, which
keeps the traffic nearly independent of the vocabulary. An epoch ends with a merge of everything.
"""

import numpy as np

from keras_w2v.engines.cluster import Cluster
from keras_w2v.engines.native.engine import NativeEngine
from keras_w2v.engines.native.memory import writable_view
from keras_w2v.engines.native.tables import merge_scale
from keras_w2v.engines.work import Batch, Examples, Step, Totals

HEAD_ROWS = 2048
MERGE_WORDS = 400_000  # that each worker trains between two merges
_SLICE_FLOATS = 1 << 24  # sent at a time, which bounds the memory that a merge takes


class WorkerEngine:
    """A `NativeEngine` for one of a cluster's workers, all of which see the same batches."""

    def __init__(self, engine: NativeEngine, cluster: Cluster) -> None:
        self._engine, self._cluster = engine, cluster
        self._bases: list[np.ndarray] = []  # the tables' last common state
        self._words_at_merges, self._words = [0], 0

    def _share(self, batch: Batch) -> Batch:
        rank, size = self._cluster.rank, self._cluster.size
        if isinstance(batch, Examples):
            return Examples(batch.inputs[rank::size], batch.targets[rank::size])
        start, stop = (
            batch.start + (batch.stop - batch.start) * n // size for n in (rank, rank + 1)
        )
        return batch._replace(start=start, stop=stop)

    def run(self, batch: Batch, step: Step) -> Totals:
        if step.training and step.begins_epoch:  # a callback may have changed the weights
            self._words_at_merges, self._words = [0], 0
            self._bases = [writable_view(table).copy() for table in self._engine.tables]
        own_step = step._replace(seed=step.seed ^ (self._cluster.rank << 40))
        totals = self._engine.run(self._share(batch), own_step)
        if step.training:
            self._words += -(-batch.words // self._cluster.size)
            if step.ends_epoch or self._words - self._words_at_merges[-1] >= MERGE_WORDS:
                self._merge(step)
        return Totals(*self._cluster.sum(np.array(totals, np.float64)).tolist())

    def _merge(self, step: Step) -> None:
        number = len(self._words_at_merges)
        tables = zip(self._engine.tables, self._bases, self._engine.uses_per_word, strict=True)
        for table, base, uses in tables:
            rows = len(base) if step.ends_epoch else min(len(base), HEAD_ROWS * (number & -number))
            periods = 1 << np.ceil(np.log2(np.arange(rows) // HEAD_ROWS + 1)).astype(np.int64)
            words = self._words - np.take(self._words_at_merges, (number - 1) // periods * periods)
            scales = merge_scale.py_func(step.first_rate, uses[:rows] * words, self._cluster.size)
            view, length = writable_view(table), max(1, _SLICE_FLOATS // base.shape[1])
            for start in range(0, rows, length):
                part = slice(start, min(start + length, rows))
                self._merge_rows(view[part], base[part], scales[part].astype(np.float32))
        self._words_at_merges.append(self._words)

    def _merge_rows(self, rows: np.ndarray, bases: np.ndarray, scales: np.ndarray) -> None:
        changes = rows - bases
        changers = self._cluster.sum(changes.any(axis=1).astype(np.int32))
        changed = np.flatnonzero(changers)
        if len(changed):
            summed = self._cluster.sum(changes[changed]) * scales[changed, None]
            rows[changed] = bases[changed] = bases[changed] + summed
