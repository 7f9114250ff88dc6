"""One frame's gradients and their use, written once for every backend.

The step gathers rows, differentiates the layers' own loss with respect to those rows, and adds the
result back. So with word2vec's SGD no step touches a whole table.
"""

import itertools
from typing import Any, NamedTuple

import keras
import numpy as np
from keras import ops

from keras_w2v.engines.graph.backend import Backend
from keras_w2v.engines.graph.damping import dense_change, row_changes
from keras_w2v.engines.graph.encoders import Encoded, Encoder, mean_of
from keras_w2v.engines.graph.frames import Frame
from keras_w2v.layers import ContextEmbedding, LogisticOutput, OutputLayer
from keras_w2v.layers.ids import Tensor, take_rows


class Gradients(NamedTuple):
    """Of the summed loss of `examples` examples. The lists follow `Update.tables` and `.dense`."""

    ids: list[Tensor]
    rows: list[Tensor]
    shares: list[Tensor]  # of word2vec's step, for the first tables' rows
    dense: list[Tensor]
    examples: Tensor


def picks_rows(layer: OutputLayer) -> bool:
    """Whether a layer's loss needs only the rows that its `candidates` names."""
    return type(layer).target_losses is LogisticOutput.target_losses


class Update:
    """With no `optimizer`, it applies word2vec's SGD. `frozen` lists input rows to leave alone."""

    def __init__(
        self,
        embedding: ContextEmbedding,
        encoder: Encoder,
        output_layer: OutputLayer,
        optimizer: keras.optimizers.Optimizer | None,
        frozen: np.ndarray,
        backend: Backend,
    ) -> None:
        self._embedding, self._encoder, self._output = embedding, encoder, output_layer
        self._optimizer, self._backend = optimizer, backend
        self._is_free = np.ones(embedding.vocabulary_size, np.float32)
        self._is_free[frozen] = 0
        self.tables, others = list(embedding.weights), list(encoder.layers)
        if picks_rows(output_layer):
            self.tables.append(output_layer.kernel)
        else:
            others.append(output_layer)
        self.dense = [weight for layer in others for weight in layer.trainable_weights]

    def _losses(self, encoded: Encoded, targets: Tensor, rows: Tensor, signs: Tensor) -> Tensor:
        hidden = encoded.hidden
        if signs is None:
            targets = ops.reshape(ops.broadcast_to(targets[..., None], hidden.shape[:-1]), (-1,))
            losses = self._output.target_losses(
                ops.reshape(hidden, (-1, hidden.shape[-1])), targets
            )
            return ops.reshape(ops.cast(losses, "float32"), hidden.shape[:-1])
        hidden = ops.cast(hidden, rows.dtype)
        if hidden.shape[2] == 1:  # XLA fuses this, where it would run many tiny matrix products
            scores = ops.sum(hidden * rows, axis=-1)[:, :, None]
        else:
            scores = ops.matmul(hidden, ops.swapaxes(rows, -1, -2))
        return self._output.logistic_losses(scores, signs[:, :, None])

    def compute(self, frame: Frame, carry: Any, training: bool) -> tuple[Tensor, Any, Any]:
        """The frame's summed loss and examples, the encoder's carry, and the `Gradients`."""
        words, targets = ops.maximum(frame.ids, 0), ops.maximum(frame.targets, 0)
        ids, signs = [each for _, each in self._embedding.lookups(words)], None
        inputs, whole_error = len(ids), self._optimizer is None
        if picks_rows(self._output):
            candidates, signs = self._output.candidates(targets, frame.seeds[0])
            ids.append(candidates)

        def loss(rows: list[Tensor]) -> tuple[Tensor, Any]:
            vectors = mean_of(*self._embedding.sum_pieces(words, rows[:inputs]), whole_error)
            vectors *= ops.cast(frame.ids >= 0, vectors.dtype)[..., None]
            encoded = self._encoder.encode(vectors, frame, carry, whole_error)
            is_counted = ops.logical_and(encoded.is_counted, frame.targets[..., None] >= 0)
            total = ops.sum(
                ops.where(is_counted, self._losses(encoded, targets, rows[-1], signs), 0)
            )
            totals = ops.stack([total, ops.sum(ops.cast(is_counted, "float32"))])
            return total, (totals, encoded.carry)

        rows = [take_rows(table, each) for table, each in zip(self.tables, ids, strict=True)]
        if not training:
            totals, carry = loss(rows)[1]
            return totals, carry, None
        (totals, carry), of_rows, of_dense = self._backend.differentiate(loss, rows, self.dense)
        if not self._is_free.all():
            of_rows[0] *= take_rows(self._is_free, words)[..., None]
        ids = [ops.reshape(each, (-1,)) for each in ids]
        of_rows = [ops.reshape(each, (-1, each.shape[-1])) for each in of_rows]
        shares = [ops.reshape(each, (-1, 1)) for each in self._embedding.step_shares(words)]
        return totals, carry, Gradients(ids, of_rows, shares, of_dense, totals[1])

    def apply(self, gradients: Gradients, rate: Tensor) -> None:
        """Changes the weights, by the same amount on every replica."""
        backend, joined = self._backend, self._backend.from_all_replicas
        examples = ops.sum(joined(gradients.examples[None]))
        tables = itertools.zip_longest(self.tables, gradients.ids, gradients.rows, gradients.shares)
        trained = [parts for parts in tables if parts[0].trainable]
        if self._optimizer is None:
            for table, ids, rows, shares in trained:
                ids = joined(ids)
                changes = row_changes(ids, joined(rows), rate, table.shape[0])
                backend.add_to(table, changes if shares is None else changes * joined(shares), ids)
            for weight, gradient in zip(self.dense, gradients.dense, strict=True):
                summed = ops.sum(joined(gradient[None]), axis=0)
                backend.add_to(weight, dense_change(summed, examples, rate))
            return
        scale = 1 / ops.maximum(examples, 1)  # the optimizer adds up the replicas' gradients
        means = [
            backend.gradient_of_rows(table, ids, rows * scale) for table, ids, rows, _ in trained
        ]
        means += [gradient * scale for gradient in gradients.dense]
        self._optimizer.apply(means, [table for table, *_ in trained] + self.dense)
