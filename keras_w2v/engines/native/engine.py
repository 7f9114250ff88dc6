"""Hands batches to the kernel's threads."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import joblib
import numpy as np

from keras_w2v.engines.native.kernel import compile_kernel
from keras_w2v.engines.native.memory import check_table, writable_view
from keras_w2v.engines.native.records import (
    PIECE,
    Job,
    Outputs,
    Spellings,
    Trainable,
    Windows,
    Workspace,
)
from keras_w2v.engines.native.simd import MOST_LANES
from keras_w2v.engines.native.tables import HotRows, Table, hot_row_count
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
        corpus_size: the words in an epoch.
        frozen: the ids of input rows that must not change.
        threads: None for all cores.
    """

    def __init__(
        self,
        embedding: ContextEmbedding,
        output_layer: HierarchicalSoftmax | NegativeSampling,
        context: Context,
        *,
        corpus_size: int,
        frozen: np.ndarray,
        threads: int | None,
    ) -> None:
        self._dim, words = embedding.embedding_dim, embedding.vocabulary_size
        self.tables = [embedding.embeddings, output_layer.kernel]
        self._outputs = _describe(output_layer)
        rows = [words, words if self._outputs.negatives else words - 1]
        self._spellings = Spellings(*np.zeros((2, 0), np.int32), *np.zeros((2, 0), np.float32))
        if isinstance(embedding, SubwordEmbedding):
            self.tables.append(embedding.ngram_embeddings)
            rows.append(len(embedding.index))
            self._spellings = Spellings(
                embedding.ngram_offsets,
                embedding.ngram_rows,
                embedding.ngram_steps,
                embedding.own_steps,
            )
        if not output_layer.vocabulary_size == len(context.keep) == words:
            raise ValueError(
                f"The vocabulary has {len(context.keep)} words, the embedding {words} and the "
                f"output layer {output_layer.vocabulary_size}. Make all from one vocabulary."
            )
        for table, count in zip(self.tables, rows, strict=True):
            check_table(table, (count, self._dim))
        self._is_free = np.ones(words, bool)
        self._is_free[frozen] = False
        self._corpus_size = corpus_size
        self._threads = threads or joblib.cpu_count()  # heeds a container's CPU quota
        self._kernel = compile_kernel(self._dim)
        self._windows = Windows(**context._asdict(), last_only=False)
        self._memory: dict[tuple[int, int], list[ThreadMemory]] = {}
        self._running = threading.Lock()  # two calls would share the threads' memory

    def _thread_memory(self, windows: Windows, threads: int) -> list[ThreadMemory]:
        memory = self._memory.setdefault((windows.before, windows.after), [])
        most = hot_row_count(self._dim, self._threads, self._corpus_size, self._corpus_size)
        sizes = [*(min(most, table.shape[0]) for table in self.tables), 0][:3]
        while len(memory) < threads:
            hot_rows = [HotRows.allocate(size, self._dim) for size in sizes]
            memory.append((hot_rows, Workspace.allocate(self._dim, windows, self._outputs)))
        return memory[:threads]

    def run(self, batch: Batch, step: Step) -> Totals:
        windows = self._windows
        if isinstance(batch, Examples):
            width, batch = batch.inputs.shape[1], _as_sentences(batch)
            windows = Windows(width, 0, False, True, windows.averaged, np.ones_like(windows.keep))
        length = batch.stop - batch.start
        threads = min(self._threads, max(1, -(-length // PIECE)))
        rates = float(step.first_rate), float(step.last_rate)
        job = Job(*batch, *rates, step.seed, threads, next_piece=np.zeros(1, np.int64))
        inputs, outputs = (step.training and table.trainable for table in self.tables[:2])
        shared = job, windows, self._outputs, self._spellings
        trainable = Trainable(self._is_free & inputs, bool(outputs))
        hot_rows = hot_row_count(self._dim, threads, self._corpus_size, length)
        with self._running:
            views = [*map(writable_view, self.tables), np.zeros((0, self._dim), np.float32)][:3]
            calls = [
                (*shared, tuple(map(Table.of, views, memory, [hot_rows] * 3)), trainable, space)
                for memory, space in self._thread_memory(windows, threads)
            ]
            return self._run_threads(job, calls)

    def _run_threads(self, job: Job, calls: list[tuple[Any, ...]]) -> Totals:
        if not self._kernel.signatures:  # here, and not in a worker, Ctrl-C can end the compilation
            self._kernel.compile(tuple(map(self._kernel.typeof_pyval, calls[0])))
        # A thread that began at once would take the core from the one that starts the others.
        all_started = threading.Event()

        def work(call: tuple[Any, ...]) -> tuple[float, int]:
            all_started.wait()
            return self._kernel(*call)

        with ThreadPoolExecutor(len(calls), "keras_w2v") as pool:
            try:
                running = pool.map(work, calls)
                all_started.set()
                results = list(running)
            finally:
                # After Ctrl-C the threads end their current piece, before the views are dropped.
                job.next_piece[0] = _NO_MORE_PIECES
                all_started.set()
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
