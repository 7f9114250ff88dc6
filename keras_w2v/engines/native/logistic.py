"""The logistic loss and its gradient, for a register of scores at a time."""

import math
from collections.abc import Callable

import numpy as np
from numba import types

from keras_w2v.engines.native.simd import ADDRESS, INT, Code, Value, emitted

_LARGEST_SCORE = 30.0  # exp(-30) is far below rounding, and still far above the slow denormals


def _fit(function: Callable[..., np.ndarray], degree: int, low: float, high: float) -> list[float]:
    """Polynomial coefficients, highest first, good to about float32's own precision."""
    series = np.polynomial.Chebyshev.interpolate(function, degree, (low, high))
    return series.convert(kind=np.polynomial.Polynomial).coef[::-1].tolist()


def _evaluate(code: Code, coefficients: list[float], x: Value) -> Value:
    total = code.constant(coefficients[0])
    for coefficient in coefficients[1:]:
        total = code.multiply_add(total, x, code.constant(coefficient))
    return total


def _exp_of_minus(code: Code, x: Value) -> Value:
    """exp(-x) for x >= 0, as a power of two times a polynomial."""
    builder, limit = code.builder, code.constant(_LARGEST_SCORE)
    x = builder.select(builder.fcmp_ordered("<", x, limit), x, limit)
    exponent = builder.fmul(x, code.constant(1 / math.log(2)))
    whole = builder.fptosi(exponent, code.integers)
    fraction = builder.fsub(exponent, builder.sitofp(whole, code.vector))
    bits = builder.shl(builder.sub(code.splat(INT(127)), whole), code.splat(INT(23)))
    remainder = _evaluate(code, _fit(lambda f: np.exp2(-f), 5, 0, 1), fraction)
    return builder.fmul(builder.bitcast(bits, code.vector), remainder)


def _lane_sums(code: Code, vectors: list[Value]) -> Value:
    """A vector whose lane `i` is the sum of the lanes of `vectors[i]`."""
    while len(vectors) > 1:
        half, lanes = len(vectors) // 2, code.lanes
        low = [lanes + lane - half if lane & half else lane for lane in range(lanes)]
        high = [lanes + lane if lane & half else lane + half for lane in range(lanes)]
        vectors = [
            code.builder.fadd(code.shuffle(first, second, low), code.shuffle(first, second, high))
            for first, second in zip(vectors[:half], vectors[half:], strict=True)
        ]
    return vectors[0]


@emitted(types.float32)
def logistic(code: Code, products: Value, count: Value, rate: Value, errors: Value) -> Value:
    """With z the sum of each product's lanes: errors = rate * sigmoid(-z).

    Returns the loss, the sum of log(1 + exp(-z)).
    """
    builder, zero, one = code.builder, code.constant(0), code.constant(1)
    lanes = ADDRESS(code.lanes)
    losses = code.variable(zero)
    with code.loop(code.vectors_for(count)) as index:
        first = builder.mul(index, lanes)
        places = [code.whole(builder.add(first, ADDRESS(lane))) for lane in range(code.lanes)]
        z = _lane_sums(code, [code.load(products, place) for place in places])

        small = _exp_of_minus(code, code.lanewise("fabs", z))
        is_right = builder.fcmp_ordered(">=", z, zero)
        error = builder.fdiv(builder.select(is_right, small, one), builder.fadd(one, small))
        code.store(errors, code.whole(index), builder.fmul(error, code.splat(rate)))

        log1p = builder.fmul(
            small, _evaluate(code, _fit(lambda x: np.log1p(x) / x, 7, 0, 1), small)
        )
        loss = builder.fsub(log1p, builder.select(is_right, zero, z))
        remaining = code.splat(builder.trunc(builder.sub(count, first), INT))
        is_real = builder.icmp_signed("<", code.integers(list(range(code.lanes))), remaining)
        code.accumulate(losses, one, builder.select(is_real, loss, zero))
    return code.total(builder.load(losses))
