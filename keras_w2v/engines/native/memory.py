"""A writable NumPy view of a Keras variable's own memory, on the TensorFlow backend and a CPU."""

import keras
import numpy as np
import tensorflow as tf


class _Writable:
    """Offers a read-only array's memory for writing, and keeps that memory alive."""

    def __init__(self, array: np.ndarray) -> None:
        self.array = array
        self.__array_interface__ = {**array.__array_interface__, "data": (array.ctypes.data, False)}


def writable_view(variable: keras.Variable) -> np.ndarray:
    """Take the view anew for each step: `assign` leaves it stale, and keeping it forces a copy."""
    # Under a strategy a CPU worker has one copy, and this is the only way to its memory.
    (local,) = tf.distribute.get_strategy().experimental_local_results(variable.value)
    handle = local.handle
    # TensorFlow shares one buffer between a variable and its snapshots until the variable changes.
    # An empty sparse update makes it copy the buffer if, and only if, it is shared. Sparse access
    # also makes every later read a copy, which must be off before and after.
    tf.raw_ops.DisableCopyOnRead(resource=handle)
    tf.raw_ops.ResourceScatterAdd(
        resource=handle,
        indices=np.zeros(0, np.int32),
        updates=np.zeros((0, variable.shape[1]), np.float32),
    )
    tf.raw_ops.DisableCopyOnRead(resource=handle)
    return np.asarray(_Writable(np.from_dlpack(local.value())))
