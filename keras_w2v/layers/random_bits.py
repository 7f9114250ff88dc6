"""Random integers from a seed that is a tensor, which `keras.random` refuses on TensorFlow."""

import numpy as np
from keras import ops

from keras_w2v.layers.ids import Tensor

_LOW_31_BITS = np.int32(2**31 - 1)
# MurmurHash3's finaliser: shift, multiply, shift, multiply, shift.
_ROUNDS = ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1))


def random_bits(seed: Tensor, like: Tensor, count: int, stream: int) -> Tensor:
    """`count` int32 values in [0, 2 ** 31) for each element of `like`, along a new last axis.

    Each is a hash of the int32 scalar `seed`, the `stream` and its place.
    """
    places = ops.reshape(
        ops.arange(ops.size(like) * count, dtype="int32"), (*ops.shape(like), count)
    )
    bits = places * np.int32(4) + np.int32(stream) + seed * np.int32(1_000_003)
    for shift, factor in _ROUNDS:
        high = ops.bitwise_and(ops.right_shift(bits, shift), np.int32(2 ** (32 - shift) - 1))
        bits = ops.bitwise_xor(bits, high) * np.uint32(factor).astype(np.int32)
    return ops.bitwise_and(bits, _LOW_31_BITS)
