"""Where a model lives: its backend, its devices and its fellow workers."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import keras

from keras_w2v.engines.cluster import Cluster


class Devices:
    """Remembers the `tf.distribute` strategy in whose scope it was made, if any."""

    def __init__(self) -> None:
        self._strategy = None
        if keras.backend.backend() == "tensorflow":
            import tensorflow as tf

            self._strategy = tf.distribute.get_strategy() if tf.distribute.has_strategy() else None
        self.cluster = Cluster(self._strategy)
        self.is_chief = self.cluster.rank == 0

    def scope(self) -> AbstractContextManager[Any]:
        """The strategy's scope."""
        return nullcontext() if self._strategy is None else self._strategy.scope()

    def native_obstacle(self, table: keras.Variable) -> str | None:
        """What keeps the native kernel from a table's memory, if anything does."""
        if keras.backend.backend() != "tensorflow":
            return f"run on Keras's {keras.backend.backend()} backend"
        copies = [table.value]
        if self._strategy is not None:
            copies = self._strategy.experimental_local_results(table.value)
        if len(copies) > 1:
            return f"run under {type(self._strategy).__name__} with {len(copies)} local devices"
        if "CPU" not in copies[0].device:
            return f"reach weights on {copies[0].device}; make the model under tf.device('CPU')"
        return None if table.dtype == "float32" else f"train {table.dtype} weights"

    def check_workers_agree(self, *numbers: int) -> None:
        """Workers that disagree would wait for each other for ever, or merge unrelated rows."""
        if not self.cluster.all_agree(*numbers):
            raise ValueError(
                "The workers differ in their text, their epochs or their checkpoint. Give each the "
                "whole corpus, the same arguments and the same shared checkpoint folder."
            )
