"""The graph step on TensorFlow, alone or under a `tf.distribute` strategy."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from keras_w2v.engines.graph.backend import Function
from keras_w2v.layers.ids import Tensor


class TensorFlowBackend:
    """A `Backend`. Make it inside the strategy's scope."""

    def __init__(self, jit_compile: bool, eager: bool) -> None:
        self._strategy = tf.distribute.get_strategy() if tf.distribute.has_strategy() else None
        self.replicas = tf.distribute.get_strategy().num_replicas_in_sync
        self._jit_compile, self._eager = jit_compile, eager

    def _trace(self, function: Function, jit_compile: bool) -> Function:
        if self._eager:
            return function
        return tf.function(function, jit_compile=jit_compile, autograph=False)

    def compile(self, compute: Function, apply: Function) -> Function:
        strategy = self._strategy
        if strategy is not None:
            # The exchange between replicas stays outside the program. A TPU compiles it all.
            is_tpu = isinstance(strategy, tf.distribute.TPUStrategy)
            compute = compute if is_tpu else self._trace(compute, self._jit_compile)

        def step(frame: Any, carry: Any, *shared: Any) -> Any:
            totals, carry, gradients = compute(frame, carry)
            apply(gradients, *shared)
            return totals, carry

        if strategy is None:
            return self._trace(step, self._jit_compile)

        def on_replicas(*arguments: Any) -> Any:
            totals, carry = strategy.run(step, arguments)
            return strategy.reduce("sum", totals, axis=None), carry

        def deal(array: np.ndarray) -> Any:
            parts = np.split(array, self.replicas)
            return strategy.experimental_distribute_values_from_function(
                lambda context: tf.constant(parts[context.replica_id_in_sync_group])
            )

        traced = self._trace(on_replicas, False)
        return lambda frame, *rest: traced(tf.nest.map_structure(deal, frame), *rest)

    def differentiate(
        self, loss: Function, rows: list[Tensor], weights: Sequence[keras.Variable]
    ) -> tuple[Any, list[Tensor], list[Tensor]]:
        with tf.GradientTape() as tape:
            tape.watch(rows)
            value, extra = loss(rows)
        sources = [rows, [weight.value for weight in weights]]
        gradients = tape.gradient(value, sources, unconnected_gradients="zero")
        of_rows, of_weights = tf.nest.map_structure(tf.convert_to_tensor, gradients)
        return extra, of_rows, of_weights

    def from_all_replicas(self, tensor: Tensor) -> Tensor:
        if self.replicas == 1:
            return tensor
        return tf.distribute.get_replica_context().all_gather(tensor, axis=0)

    def add_to(self, variable: keras.Variable, change: Tensor, ids: Tensor = None) -> None:
        handle = variable.value.handle  # on a replica, that of its own copy
        if ids is None:
            tf.raw_ops.AssignAddVariableOp(resource=handle, value=change)
        else:
            tf.raw_ops.ResourceScatterAdd(resource=handle, indices=ids, updates=change)

    def gradient_of_rows(self, variable: keras.Variable, ids: Tensor, rows: Tensor) -> Any:
        return tf.IndexedSlices(rows, ids, tf.constant(tuple(variable.shape)))
