"""A writable NumPy view of a Keras variable's own memory, on the TensorFlow backend and a CPU."""

import keras
import numpy as np
import tensorflow as tf

from keras_w2v.layers.ids import take_rows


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


def check_table(variable: keras.Variable, shape: tuple[int, int]) -> None:
    """Refuses a table that the kernel, which checks no bounds, could not safely train."""
    if tuple(variable.shape) != shape or variable.dtype != "float32":
        raise ValueError(
            f"{variable.path} holds {variable.dtype} in the shape {tuple(variable.shape)}, but "
            f"this model needs float32 in the shape {shape}. Give each model layers of its own."
        )
    # The view rests on how TensorFlow keeps its buffers, which another version may change.
    before = float(writable_view(variable)[0, 0])
    written = 2.0 if before == 1 else 1.0
    try:
        writable_view(variable)[0, 0] = written
        found = take_rows(variable, np.zeros(1, np.int32)).numpy()[0, 0]
    finally:
        writable_view(variable)[0, 0] = before
    if found != written:
        raise RuntimeError(
            f"With TensorFlow {tf.__version__}, writes to the memory of {variable.path} do not "
            "reach it, so nothing would be learnt. Compile the model with engine='graph'."
        )
