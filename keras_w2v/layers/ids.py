"""Word ids as tensors: checking them, and looking up their rows."""

from typing import Any

import keras
import numpy as np
from keras import ops

Tensor = Any
Shape = tuple[int | None, ...]


def check_id_range(name: str, ids: np.ndarray, vocabulary_size: int) -> None:
    """Refuses ids that are neither a word nor the padding -1."""
    if ids.size and (ids.min() < -1 or ids.max() >= vocabulary_size):
        wrong = ids.min() if ids.min() < -1 else ids.max()
        raise ValueError(
            f"{name} holds the id {wrong}, which is outside the vocabulary: ids run from 0 to "
            f"{vocabulary_size - 1}, and -1 is padding. Encode words with the same vocabulary."
        )


def as_ids(name: str, ids: Tensor, vocabulary_size: int) -> Tensor:
    """Ids as int32. They are checked if their values are known, which in a graph they are not."""
    ids = ops.cast(ids, "int32")
    if keras.backend.backend() == "jax":
        import jax

        is_known = not isinstance(ids, jax.core.Tracer)
    else:
        is_known = hasattr(ids, "numpy")
    if is_known:
        check_id_range(name, ops.convert_to_numpy(ids), vocabulary_size)
    return ids


def spoil_if_outside(values: Tensor, ids: Tensor, vocabulary_size: int) -> Tensor:
    """NaN for ids past the vocabulary. XLA cannot raise, and would use the last row instead."""
    return ops.where(ids < vocabulary_size, values, ops.cast(np.nan, values.dtype))


def take_rows(table: Any, ids: Tensor) -> Tensor:
    """`table[ids]`, for ids within the table, in a time that does not depend on its size."""
    if keras.backend.backend() == "tensorflow":
        import tensorflow as tf

        # `ops.take` reads the whole variable first, which makes each sparse update copy it.
        return tf.gather(table.value if isinstance(table, keras.Variable) else table, ids)
    return ops.take(table, ids, axis=0)
