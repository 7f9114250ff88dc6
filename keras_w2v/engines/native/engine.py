"""Hands batches to the kernel's threads."""

from concurrent.futures import ThreadPoolExecutor, wait

import joblib
import numpy as np

from keras_w2v.engines.native.kernel import compile_kernel
from keras_w2v.engines.native.memory import writable_view
from keras_w2v.engines.native.records import PIECE, Job, Outputs, Weights, Windows, Workspace
from keras_w2v.engines.work import Batch, Context, Examples, Step, TokenBlock, Totals
from keras_w2v.layers import ContextEmbedding, HierarchicalSoftmax, NegativeSampling

_NO_MORE_PIECES = 1 << 40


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
        self._pool = ThreadPoolExecutor(self._threads, "keras_w2v")
        self._kernel = compile_kernel(embedding.embedding_dim)
        self._outputs = _describe(output_layer)
        self._windows = Windows(**context._asdict(), last_only=False)
        self._ones = np.ones(embedding.vocabulary_size, np.float32)
        self._workspaces: dict[int, list[Workspace]] = {}

    def run(self, batch: Batch, step: Step) -> Totals:
        windows = self._windows
        if isinstance(batch, Examples):
            width = batch.inputs.shape[1]
            windows = Windows(width, 0, False, True, windows.averaged, self._ones)
            batch = _as_sentences(batch)
        threads = min(self._threads, max(1, -(-(batch.stop - batch.start) // PIECE)))
        rates = float(step.first_rate), float(step.last_rate)
        job = Job(*batch, *rates, step.seed, threads, next_piece=np.zeros(1, np.int64))
        inputs, outputs = self._embedding.embeddings, self._output_layer.kernel
        weights = Weights(
            writable_view(inputs),
            writable_view(outputs),
            self._ones if step.training and inputs.trainable else np.zeros_like(self._ones),
            float(step.training and outputs.trainable),
        )
        calls = [
            (job, windows, self._outputs, weights, space)
            for space in self._workspaces_for(max(windows.before, windows.after))[:threads]
        ]
        if not self._kernel.signatures:  # here, and not in a worker, Ctrl-C can end the compilation
            self._kernel(job._replace(stop=job.start), *calls[0][1:])
            job.next_piece[0] = 0
        futures = []
        try:
            futures.extend(self._pool.submit(self._kernel, *call) for call in calls)
            results = [future.result() for future in futures]
        finally:
            # After Ctrl-C the threads end their current piece and must be gone before the views.
            job.next_piece[0] = _NO_MORE_PIECES
            wait(futures)
        return Totals(*map(sum, zip(*results, strict=True)))

    def _workspaces_for(self, reach: int) -> list[Workspace]:
        if reach not in self._workspaces:
            rows, dim = self._output_layer.kernel.shape
            self._workspaces[reach] = [
                Workspace.allocate(dim, reach, self._outputs, rows) for _ in range(self._threads)
            ]
        return self._workspaces[reach]


def _describe(layer: HierarchicalSoftmax | NegativeSampling) -> Outputs:
    unused = np.zeros((1, 2), np.int32)
    if isinstance(layer, NegativeSampling):
        noise = layer.noise
        return Outputs(
            layer.negatives, layer.negatives + 1, unused, unused[0], noise.accept, noise.alias
        )
    tree = layer.tree
    leaves = np.stack([tree.depths, tree.places], axis=1)
    return Outputs(0, tree.max_depth, leaves, tree.level_starts, np.zeros(1, np.float32), unused[0])


def _as_sentences(examples: Examples) -> TokenBlock:
    """Writes each example as a sentence of its inputs and then its target."""
    table = np.column_stack([examples.inputs, examples.targets, np.full_like(examples.targets, -1)])
    is_written = table >= 0
    is_written[:, -1] = True
    tokens = table[is_written & (examples.targets >= 0)[:, None]]
    return TokenBlock(tokens, 0, len(tokens))
