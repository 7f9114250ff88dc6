"""A recurrent cell that forgets at the end of each sentence."""

from typing import Any

import keras
from keras import ops

from keras_w2v.layers.ids import Shape, Tensor

CELLS = {
    "rnn": keras.layers.SimpleRNNCell,
    "gru": keras.layers.GRUCell,
    "lstm": keras.layers.LSTMCell,
}


class Recurrence(keras.layers.Layer):
    """Runs a cell over vectors `(batch, time, dim)`. The id -1 sets its state back to zero."""

    def __init__(self, cell: str, units: int, seed: int, **kwargs: Any) -> None:
        super().__init__(**{"autocast": False, **kwargs})
        self.cell = CELLS[cell](
            units,
            kernel_initializer=keras.initializers.GlorotUniform(seed),
            recurrent_initializer=keras.initializers.Orthogonal(0.5, seed + 1),
            dtype=self.dtype_policy,
            name="cell",
        )

    def build(self, vectors_shape: Shape) -> None:
        self.cell.build((None, vectors_shape[-1]))

    def _step(self, state: list[Tensor], vectors: Tensor, ids: Tensor) -> list[Tensor]:
        """The next state, whose first part is the output."""
        is_word = ops.cast(ids >= 0, self.compute_dtype)[:, None]
        inputs = ops.cast(vectors, self.compute_dtype) * is_word
        return keras.tree.flatten(self.cell(inputs, [part * is_word for part in state])[1])

    def call(self, vectors: Tensor, ids: Tensor, state: Any = None) -> tuple[Tensor, list[Tensor]]:
        """The outputs `(batch, time, units)` and the last state, unrolled for short stretches."""
        state, outputs = state or self.cell.get_initial_state(ops.shape(ids)[0]), []
        for inputs in zip(ops.unstack(vectors, axis=1), ops.unstack(ids, axis=1), strict=True):
            state = self._step(state, *inputs)
            outputs.append(state[0])
        return ops.stack(outputs, axis=1), state

    def last(self, vectors: Tensor, ids: Tensor) -> Tensor:
        """The output `(batch, units)` after whole histories of any length, padded on the left."""
        zeros = self.cell.get_initial_state(ops.shape(ids)[0])
        first = self._step(zeros, ops.zeros_like(vectors[:, 0]), -ops.ones_like(ids[:, 0]))
        inputs = [ops.swapaxes(vectors, 0, 1), ops.transpose(ids)]
        if keras.backend.backend() == "tensorflow":
            import tensorflow as tf

            # Keras's scan needs a known length here, which an exported model does not have.
            return tf.foldl(lambda state, each: self._step(state, *each), inputs, first)[0]
        return ops.scan(lambda state, each: (self._step(state, *each), None), first, inputs)[0][0]
