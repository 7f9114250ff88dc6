"""Hands batches to the kernel's threads."""

from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np

from keras_w2v.engines.native.kernel import compile_kernel
from keras_w2v.engines.native.memory import writable_view
from keras_w2v.engines.native.records import PIECE, Job, Outputs, Scales, Windows, Workspace
from keras_w2v.engines.native.simd import MOST_LANES
from keras_w2v.engines.native.tables import HotRows, Table
from keras_w2v.engines.work import Batch, Context, Examples, Step, TokenBlock, Totals
from keras_w2v.layers import ContextEmbedding, HierarchicalSoftmax, NegativeSampling

_NO_MORE_PIECES = 1 << 40
ThreadMemory = tuple[HotRows, HotRows, Workspace]


class NativeEngine:
    """Trains an embedding and a hierarchical softmax or negative sampling with word2vec's SGD."""

    def __init__(
        self,
        embedding: ContextEmbedding,
        output_layer: HierarchicalSoftmax | NegativeSampling,
        context: Context,
        threads: int | None,
    ) -> None:
        self._embedding, self._output_layer = embedding, output_layer
        self._threads = threads or joblib.cpu_count()  # heeds a container's CPU quota
        self._kernel = compile_kernel(embedding.embedding_dim)
        self._outputs = _describe(output_layer)
        self._windows = Windows(**context._asdict(), last_only=False)
        self._ones = np.ones(embedding.vocabulary_size, np.float32)
        self._memory: dict[tuple[int, int], list[ThreadMemory]] = {}

    def run(self, batch: Batch, step: Step) -> Totals:
        windows = self._windows
        if isinstance(batch, Examples):
            width = batch.inputs.shape[1]
            windows = Windows(width, 0, False, True, windows.averaged, self._ones)
            batch = _as_sentences(batch)
        threads = min(self._threads, max(1, -(-(batch.stop - batch.start) // PIECE)))
        rates = float(step.first_rate), float(step.last_rate)
        job = Job(*batch, *rates, step.seed, threads, next_piece=np.zeros(1, np.int64))
        variables = self._embedding.embeddings, self._output_layer.kernel
        scales = Scales(
            self._ones if step.training and variables[0].trainable else np.zeros_like(self._ones),
            float(step.training and variables[1].trainable),
        )
        views = [writable_view(variable) for variable in variables]
        calls = [
            (job, windows, self._outputs, tuple(map(Table, views, hot)), scales, space)
            for *hot, space in self._memory_for(windows)[:threads]
        ]
        if not self._kernel.signatures:  # here, and not in a worker, Ctrl-C can end the compilation
            self._kernel.compile(tuple(map(self._kernel.typeof_pyval, calls[0])))
        with ThreadPoolExecutor(threads, "keras_w2v") as pool:
            try:
                results = list(pool.map(lambda call: self._kernel(*call), calls))
            finally:
                # After Ctrl-C the threads end their current piece, before the views are dropped.
                job.next_piece[0] = _NO_MORE_PIECES
        return Totals(*map(sum, zip(*results, strict=True)))

    def _memory_for(self, windows: Windows) -> list[ThreadMemory]:
        key = windows.before, windows.after
        if key not in self._memory:
            dim, threads = self._embedding.embedding_dim, self._threads
            input_uses, output_uses = _expected_uses(self._output_layer, windows)
            self._memory[key] = [
                (
                    HotRows.allocate(input_uses, dim, threads),
                    HotRows.allocate(output_uses, dim, threads),
                    Workspace.allocate(dim, windows, self._outputs),
                )
                for _ in range(threads)
            ]
        return self._memory[key]


def _expected_uses(
    layer: HierarchicalSoftmax | NegativeSampling, windows: Windows
) -> tuple[np.ndarray, np.ndarray]:
    """How many updates each input row and each output row gets from one position, on average."""
    shares = layer.counts * windows.keep / np.dot(layer.counts, windows.keep)
    reaches = [reach for reach in (windows.before, windows.after) if reach]
    context = sum((reach + 1) / 2 if windows.shrink else reach for reach in reaches)
    if isinstance(layer, NegativeSampling):
        outputs = shares + layer.negatives * layer.noise.probabilities
    else:
        outputs = layer.tree.node_shares(shares)
    return shares * context, outputs * (1 if windows.averaged else context)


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
