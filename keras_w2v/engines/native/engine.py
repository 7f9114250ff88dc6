"""Hands batches to the kernel's threads."""

from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np

from keras_w2v.engines.native.kernel import compile_kernel
from keras_w2v.engines.native.memory import writable_view
from keras_w2v.engines.native.records import (
    PIECE,
    Job,
    Outputs,
    Scales,
    Spellings,
    Windows,
    Workspace,
)
from keras_w2v.engines.native.simd import MOST_LANES
from keras_w2v.engines.native.tables import HotRows, Table
from keras_w2v.engines.native.usage import Uses, expected_uses, stable_scales
from keras_w2v.engines.work import Batch, Context, Examples, Step, TokenBlock, Totals
from keras_w2v.layers import (
    ContextEmbedding,
    HierarchicalSoftmax,
    NegativeSampling,
    SubwordEmbedding,
)

_NO_MORE_PIECES = 1 << 40
ThreadMemory = tuple[list[HotRows], Workspace]


class NativeEngine:
    """Trains an embedding and a hierarchical softmax or negative sampling with word2vec's SGD.

    Args:
        counts: how often each word occurs, which tells the busy rows from the others.
        frozen: the ids of input rows that must not change.
        threads: None for all cores.
    """

    def __init__(
        self,
        embedding: ContextEmbedding,
        output_layer: HierarchicalSoftmax | NegativeSampling,
        context: Context,
        *,
        counts: np.ndarray,
        frozen: np.ndarray,
        threads: int | None,
    ) -> None:
        self.tables = [embedding.embeddings, output_layer.kernel]
        self._spellings = Spellings(np.zeros(0, np.int32), np.zeros(0, np.int32))
        if isinstance(embedding, SubwordEmbedding):
            self.tables.append(embedding.ngram_embeddings)
            self._spellings = Spellings(embedding.ngram_offsets, embedding.ngram_rows)
        self._output_layer, self._counts, self._frozen = output_layer, counts, frozen
        self._dim = embedding.embedding_dim
        self._threads = threads or joblib.cpu_count()  # heeds a container's CPU quota
        self._kernel = compile_kernel(self._dim)
        self._outputs = _describe(output_layer)
        self._windows = Windows(**context._asdict(), last_only=False)
        self._prepared: dict[tuple[int, int, bool], tuple[Uses, list[ThreadMemory]]] = {}

    def _prepare(self, windows: Windows) -> tuple[Uses, list[ThreadMemory]]:
        key = windows.before, windows.after, windows.last_only
        if key not in self._prepared:
            uses = expected_uses(self._counts, self._output_layer, windows, self._spellings)
            memory = [
                (
                    [HotRows.allocate(each, self._dim, self._threads) for each in uses[:3]],
                    Workspace.allocate(self._dim, windows, self._outputs),
                )
                for _ in range(self._threads)
            ]
            self._prepared[key] = uses, memory
        return self._prepared[key]

    def _scales(self, uses: Uses, windows: Windows, step: Step, targets: int) -> Scales:
        is_tree = not self._outputs.negatives
        inputs, outputs = stable_scales(uses, windows, step.first_rate, targets, is_tree)
        inputs[self._frozen] = 0
        moves = [step.training and table.trainable for table in self.tables]
        return Scales(inputs * moves[0], outputs * moves[1])

    def run(self, batch: Batch, step: Step) -> Totals:
        windows, targets = self._windows, batch.words
        if isinstance(batch, Examples):
            width, everything = batch.inputs.shape[1], np.ones_like(windows.keep)
            windows = Windows(width, 0, False, True, windows.averaged, everything)
            batch = _as_sentences(batch)
        threads = min(self._threads, max(1, -(-(batch.stop - batch.start) // PIECE)))
        rates = float(step.first_rate), float(step.last_rate)
        job = Job(*batch, *rates, step.seed, threads, next_piece=np.zeros(1, np.int64))
        uses, memory = self._prepare(windows)
        scales = self._scales(uses, windows, step, targets)
        views = [*map(writable_view, self.tables), np.zeros((1, self._dim), np.float32)][:3]
        shared = job, windows, self._outputs, self._spellings
        calls = []
        for hot_rows, space in memory[:threads]:
            hot = [rows.for_batch(len(batch.tokens) // threads) for rows in hot_rows]
            calls.append((*shared, tuple(map(Table, views, hot)), scales, space))
        if not self._kernel.signatures:  # here, and not in a worker, Ctrl-C can end the compilation
            self._kernel.compile(tuple(map(self._kernel.typeof_pyval, calls[0])))
        with ThreadPoolExecutor(threads, "keras_w2v") as pool:
            try:
                results = list(pool.map(lambda call: self._kernel(*call), calls))
            finally:
                # After Ctrl-C the threads end their current piece, before the views are dropped.
                job.next_piece[0] = _NO_MORE_PIECES
        return Totals(*map(sum, zip(*results, strict=True)))


def _describe(layer: HierarchicalSoftmax | NegativeSampling) -> Outputs:
    unused = np.zeros((1, 2), np.int32)
    if isinstance(layer, NegativeSampling):
        noise = layer.noise
        return Outputs(
            layer.negatives, layer.negatives + 1, unused, unused[0], noise.accept, noise.alias
        )
    tree = layer.tree
    leaves = np.stack([tree.depths, tree.places], axis=1)
    starts = np.pad(tree.level_starts, (0, MOST_LANES))  # read a register at a time
    return Outputs(0, tree.max_depth, leaves, starts, np.zeros(1, np.float32), unused[0])


def _as_sentences(examples: Examples) -> TokenBlock:
    """Writes each example as a sentence of its inputs and then its target."""
    table = np.column_stack([examples.inputs, examples.targets, np.full_like(examples.targets, -1)])
    is_written = table >= 0
    is_written[:, -1] = True
    tokens = table[is_written & (examples.targets >= 0)[:, None]]
    return TokenBlock(tokens, 0, len(tokens))
