"""How far a weight may move when thousands of examples are summed into one update.

Word2vec's SGD updates after each example, so a row that has reached its optimum stops. A batch
works out all its gradients before any update, and their plain sum would carry a busy row far past.
"""

from keras import ops

from keras_w2v.layers.ids import Tensor, take_rows

_COUNTERS = 1 << 18  # rows share these by their id's remainder, so no step sees a whole table
_SPREAD = 8.0  # rate x curvature, past which a row's step shortens
_DENSE_EXAMPLES, _DENSE_NORM = 40.0, 1.0


def row_changes(ids: Tensor, gradients: Tensor, rate: Tensor, table_size: int) -> Tensor:
    """What to add to the rows `ids` `(n,)`, given their gradients `(n, dim)`.

    The sum of a row's squared gradients estimates its curvature (the trace of the Fisher matrix).
    A row whose rate times curvature is small takes the plain sum; any other takes a shorter step.
    """
    counters = min(table_size, _COUNTERS)
    squares = ops.sum(ops.square(gradients), axis=-1)
    curvature = ops.segment_sum(squares, ids % counters, counters)
    scales = ops.rsqrt(1 + ops.square(rate * curvature / _SPREAD))
    return gradients * (-rate * take_rows(scales, ids % counters))[:, None]


def dense_change(gradient: Tensor, examples: Tensor, rate: Tensor) -> Tensor:
    """What to add to a weight that every example uses, given the sum of their gradients.

    It moves as far as a few dozen examples would move it, along their mean gradient, clipped.
    """
    mean = gradient / ops.maximum(examples, 1)
    excess = ops.maximum(ops.sqrt(ops.sum(ops.square(mean))) / _DENSE_NORM, 1)
    return mean * (-rate * ops.minimum(examples, _DENSE_EXAMPLES) / excess)
