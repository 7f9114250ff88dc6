"""The ring of input rows. A word's row is read once as it nears the window and written once after."""

from numba import float32

from keras_w2v.engines.native.compiler import address, at, helper
from keras_w2v.engines.native.records import LOOKAHEAD, Weights, Workspace
from keras_w2v.engines.native.row_operations import clear, copy, prefetch, scatter


@helper
def slot_of(space: Workspace, p: int) -> int:
    """Where position p stands in the ring."""
    return p & (space.ring.shape[1] - 1)


@helper
def enter(dim: int, weights: Weights, space: Workspace, p: int) -> None:
    """Reads the row of position p into the ring."""
    prefetch(dim, address(weights.inputs, max(at(space.words, p + LOOKAHEAD), 0)))
    word, slot = at(space.words, p), slot_of(space, p)
    if word >= 0:
        copy(dim, at(space.value_rows, slot), address(weights.inputs, word))
        clear(dim, at(space.change_rows, slot))


@helper
def leave(dim: int, weights: Weights, space: Workspace, p: int) -> None:
    """Adds the changes that position p has collected to its word's row."""
    word = at(space.words, p)
    if word >= 0 and at(weights.input_scales, word) != 0:
        space.output_rows[0] = address(weights.inputs, word)
        change = at(space.change_rows, slot_of(space, p))
        rows, scale = address(space.output_rows, 0), address(weights.input_scales, word)
        scatter(dim, change, rows, scale, 1, float32(1))
