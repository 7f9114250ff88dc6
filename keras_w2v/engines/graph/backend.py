"""The few things that TensorFlow and JAX do differently."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import keras

from keras_w2v.layers.ids import Tensor

Function = Callable[..., Any]


class Backend(Protocol):
    replicas: int

    def compile(self, compute: Function, apply: Function) -> Function:
        """Returns `step(frame, carry, *shared) -> (totals, carry)`, which runs on every replica:

            totals, carry, gradients = compute(frame, carry)
            apply(gradients, *shared)

        Each replica gets its part of the frame's first axis, and the totals are summed.
        """

    def differentiate(
        self, loss: Function, rows: list[Tensor], weights: Sequence[keras.Variable]
    ) -> tuple[Any, list[Tensor], list[Tensor]]:
        """For `value, extra = loss(rows)`: `extra`, and the gradients of `rows` and `weights`."""

    def from_all_replicas(self, tensor: Tensor) -> Tensor:
        """Every replica's tensor, joined along the first axis."""

    def add_to(self, variable: keras.Variable, change: Tensor, ids: Tensor = None) -> None:
        """Adds to this replica's copy of a variable, or to its rows `ids` alone."""

    def gradient_of_rows(self, variable: keras.Variable, ids: Tensor, rows: Tensor) -> Any:
        """A table's gradient in the form that Keras optimizers take."""


def make_backend(variables: Sequence[keras.Variable], jit_compile: bool, eager: bool) -> Backend:
    """The backend that Keras uses, for steps that read or write `variables`."""
    name = keras.backend.backend()
    if name == "tensorflow":
        from keras_w2v.engines.graph.tensorflow_backend import TensorFlowBackend

        return TensorFlowBackend(jit_compile, eager)
    if name == "jax":
        from keras_w2v.engines.graph.jax_backend import JaxBackend

        return JaxBackend(variables, eager)
    raise ValueError(f"Keras's {name} backend cannot train this model. Use tensorflow or jax.")
