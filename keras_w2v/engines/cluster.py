"""The worker processes that train one model, as `tf.distribute` connects them."""

from functools import partial
from typing import Any

import numpy as np


class Cluster:
    """The workers of a `MultiWorkerMirroredStrategy`. Anything else is a cluster of one.

    Attributes:
        rank: this worker's number. 0 is the chief.
        size: the number of workers.
    """

    def __init__(self, strategy: Any = None) -> None:
        self.rank, self.size, self._strategy = 0, 1, strategy
        if strategy is None:
            return
        import tensorflow as tf

        if isinstance(strategy, tf.distribute.MultiWorkerMirroredStrategy):
            ids = strategy.experimental_distribute_values_from_function(
                lambda context: context.replica_id_in_sync_group
            )
            own = strategy.experimental_local_results(ids)
            self._replicas = len(own)
            self.rank = int(own[0]) // len(own)
            self.size = strategy.num_replicas_in_sync // len(own)
            self._programs: dict[tuple[Any, bool], Any] = {}

    def sum(self, values: np.ndarray, roughly: bool = False) -> np.ndarray:
        """The sum of every worker's array. All must call this, with the same shape.

        `roughly` sends half the bytes, in bfloat16. All workers still get the same result.
        """
        if self.size == 1:
            return values
        import tensorflow as tf

        key = values.dtype, roughly
        if key not in self._programs:
            flat = tf.TensorSpec([None], values.dtype)
            reduce = partial(self._reduce, sent_as=tf.bfloat16 if roughly else flat.dtype)
            self._programs[key] = tf.function(reduce, [flat], autograph=False)
        try:
            return np.asarray(memoryview(self._programs[key](values.reshape(-1)))).reshape(
                values.shape
            )
        except tf.errors.OpError as error:
            raise ConnectionError(
                f"Worker {self.rank} has lost contact with another worker. Start all of them "
                "again; with a checkpoint they carry on from the last finished epoch."
            ) from error

    def _reduce(self, values: Any, *, sent_as: Any) -> Any:
        import tensorflow as tf

        def on_first_replica(context: Any) -> Any:
            sent = tf.cast(values, sent_as)
            return (
                tf.zeros_like(sent) if context.replica_id_in_sync_group % self._replicas else sent
            )

        parts = self._strategy.experimental_distribute_values_from_function(on_first_replica)
        return tf.cast(self._strategy.reduce("sum", parts, axis=None), values.dtype)

    def chiefs(self, *numbers: int) -> list[int]:
        """The numbers that the chief passed."""
        return self.sum(np.array(numbers, np.int64) * (self.rank == 0)).tolist()

    def all_agree(self, *numbers: int) -> bool:
        """Whether every worker passed the same numbers. All get the same answer."""
        differs = self.chiefs(*numbers) != list(numbers)
        return not self.sum(np.array([differs], np.int64))[0]
