"""Cuts batches into frames and runs the compiled step on each."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import keras
import numpy as np
from keras import ops

from keras_w2v.engines.graph.backend import make_backend
from keras_w2v.engines.graph.encoders import Encoder
from keras_w2v.engines.graph.frames import Frame, example_frames
from keras_w2v.engines.graph.update import Update, picks_rows
from keras_w2v.engines.work import Batch, Examples, Step, Totals
from keras_w2v.layers import ContextEmbedding, OutputLayer
from keras_w2v.layers.ids import take_rows

_FEWEST_UPDATES = 512  # in an epoch, so that a small corpus is not one large batch
_SMALLEST_FRAME, _LARGEST_FRAME = 32, 1 << 14
_LARGEST_DENSE_FRAME = 512  # dense weights learn by the update, not by the example
_MOST_SCORES = 1 << 24  # of a layer that scores every word


class GraphEngine:
    """Trains any embedding, encoder and output layer, with any optimizer, on any device.

    Args:
        optimizer: None for word2vec's SGD.
        frozen: the ids of input rows that must not change.
        corpus_size: the words in an epoch, from which the default batch size follows.
    """

    def __init__(
        self,
        embedding: ContextEmbedding,
        encoder: Encoder,
        output_layer: OutputLayer,
        *,
        optimizer: keras.optimizers.Optimizer | None,
        frozen: np.ndarray,
        corpus_size: int,
        jit_compile: bool,
        run_eagerly: bool,
    ) -> None:
        owners = [embedding, *encoder.layers, output_layer, *([optimizer] if optimizer else [])]
        variables = [variable for owner in owners for variable in owner.variables]
        backend = make_backend(variables, jit_compile, run_eagerly)
        update = Update(embedding, encoder, output_layer, optimizer, frozen, backend)
        self.programs = {
            True: backend.compile(partial(update.compute, training=True), update.apply),
            False: backend.compile(partial(update.compute, training=False), lambda *_: None),
        }
        self._encoder, self._replicas = encoder, backend.replicas
        self._table, self._frozen = embedding.embeddings, frozen
        self._has_optimizer = optimizer is not None

        largest = _LARGEST_DENSE_FRAME if update.dense else _LARGEST_FRAME
        size = max(min(corpus_size // _FEWEST_UPDATES, largest), _SMALLEST_FRAME)
        if not picks_rows(output_layer):
            size = min(
                size, _MOST_SCORES // output_layer.vocabulary_size // encoder.inputs_per_target
            )
        self._default_size = 1 << max(size.bit_length() - 1, 0)
        self._largest_batch = 1

    def _frames(self, batch: Batch, step: Step) -> list[Frame]:
        size = step.batch_size or self._default_size
        if isinstance(batch, Examples):
            # A short last batch is padded to the shape of the others, which is compiled already.
            self._largest_batch = max(self._largest_batch, len(batch.targets))
            is_whole = self._has_optimizer and not step.batch_size
            size = self._largest_batch if is_whole else min(size, self._largest_batch)
            return list(example_frames(batch, self._replicas, -(-size // self._replicas)))
        size = -(-size // self._replicas)
        return list(self._encoder.frames(batch, self._replicas, size, step.seed))

    @contextmanager
    def _frozen_rows_kept(self) -> Iterator[None]:
        """An optimizer's weight decay or momentum would move a row even without a gradient."""
        if not (self._has_optimizer and len(self._frozen)):
            yield
            return
        rows = take_rows(self._table, self._frozen)
        try:
            yield
        finally:
            self._table.assign(ops.scatter_update(self._table, self._frozen[:, None], rows))

    def run(self, batch: Batch, step: Step) -> Totals:
        frames = self._frames(batch, step)
        rates = np.linspace(step.first_rate, step.last_rate, len(frames), False, dtype=np.float32)
        generator = np.random.default_rng([step.seed, 1])
        results, carry = [], None
        with self._frozen_rows_kept():
            for frame, rate in zip(frames, rates, strict=True):
                seeds = generator.integers(0, 2**31, len(frame.targets), np.int32)
                totals, carry = self.programs[step.training](
                    frame._replace(seeds=seeds), carry, np.array(rate)
                )
                results.append(totals)  # read later, so that the host runs ahead of the device
        return Totals(*np.array(results, np.float64).reshape(-1, 2).sum(axis=0).tolist())
