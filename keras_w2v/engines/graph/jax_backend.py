"""The graph step on JAX, on one device."""

from collections.abc import Sequence
from typing import Any

import jax
import keras

from keras_w2v.engines.graph.backend import Function
from keras_w2v.layers.ids import Tensor


class JaxBackend:
    """A `Backend`. Code that assigns to Keras variables becomes a pure function of their values."""

    replicas = 1

    def __init__(self, variables: Sequence[keras.Variable], eager: bool) -> None:
        self._variables, self._eager = list(variables), eager

    def _call_with(self, values: list[Tensor], function: Function, *arguments: Any) -> Any:
        """The function's result, and the variables' values after it."""
        with keras.StatelessScope(list(zip(self._variables, values, strict=True))) as scope:
            result = function(*arguments)
        return result, [scope.get_current_value(variable) for variable in self._variables]

    def compile(self, compute: Function, apply: Function) -> Function:
        def step(frame: Any, carry: Any, *shared: Any) -> Any:
            totals, carry, gradients = compute(frame, carry)
            apply(gradients, *shared)
            return totals, carry

        def pure(values: list[Tensor], *arguments: Any) -> Any:
            return self._call_with(values, step, *arguments)

        # Donating the old values lets XLA update the tables in place.
        program = pure if self._eager else jax.jit(pure, donate_argnums=0)

        def run(*arguments: Any) -> Any:
            result, values = program([variable.value for variable in self._variables], *arguments)
            for variable, value in zip(self._variables, values, strict=True):
                variable.assign(value)
            return result

        return run

    def differentiate(
        self, loss: Function, rows: list[Tensor], weights: Sequence[keras.Variable]
    ) -> tuple[Any, list[Tensor], list[Tensor]]:
        def of_arrays(rows: list[Tensor], values: list[Tensor]) -> Any:
            given = dict(zip(map(id, weights), values, strict=True))
            state = [given.get(id(variable), variable.value) for variable in self._variables]
            (value, extra), state = self._call_with(state, loss, rows)
            return value, (extra, state)

        gradient = jax.grad(of_arrays, argnums=(0, 1), has_aux=True)
        (of_rows, of_weights), (extra, state) = gradient(rows, [each.value for each in weights])
        for variable, value in zip(self._variables, state, strict=True):
            variable.assign(value)  # such as a dropout layer's random state
        return extra, of_rows, of_weights

    def from_all_replicas(self, tensor: Tensor) -> Tensor:
        return tensor

    def add_to(self, variable: keras.Variable, change: Tensor, ids: Tensor = None) -> None:
        value = variable.value
        variable.assign(value + change if ids is None else value.at[ids].add(change))

    def gradient_of_rows(self, variable: keras.Variable, ids: Tensor, rows: Tensor) -> Any:
        return jax.numpy.zeros(variable.shape, rows.dtype).at[ids].add(rows)
