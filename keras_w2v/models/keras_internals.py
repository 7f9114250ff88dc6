"""Every use of a private Keras name or convention. test_keras_internals.py pins them."""

from collections.abc import Callable
from typing import Any

import keras

Logs = dict[str, float]


class EagerStepModel(keras.Model):
    """A model whose steps are Python calls that bring their own data and do their own compiling."""

    def _maybe_symbolic_build(self, *args: Any, **kwargs: Any) -> None:
        """Skips Keras's build pass, which fails across workers. The weights exist already."""

    def step_function(self, step: Callable[[], Logs], training: bool) -> Callable[..., Any]:
        """Wraps a step in the form that the backend's `fit` or `evaluate` loop calls."""
        if keras.backend.backend() != "jax":
            return lambda iterator: step()

        def with_state(state: Any, iterator: Any) -> tuple[Logs, Any]:
            # On JAX the loop takes the values out of the variables and passes them around.
            groups = [self.trainable_variables, self.non_trainable_variables]
            groups += [self.optimizer.variables] if training else []
            groups += [self.metrics_variables]
            for variables, values in zip(groups, state, strict=True):
                for variable, value in zip(variables, values, strict=True):
                    variable.assign(value)
            self._jax_state = None
            return step(), tuple([variable.value for variable in group] for group in groups)

        return with_state

    def drop_stock_loss_tracker(self) -> None:
        """The stock tracker would replace the loss that a step reports."""
        self._loss_tracker = None

    def forget_restored_epoch(self) -> None:
        """BackupAndRestore's epoch would otherwise hold for every later `fit` too."""
        self._initial_epoch = None

    @staticmethod
    def is_validation_call(options: dict[str, Any]) -> bool:
        """Whether `fit` itself is calling `evaluate`."""
        return bool(options.get("_use_cached_eval_dataset"))
