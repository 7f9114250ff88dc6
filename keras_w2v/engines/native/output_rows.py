"""Which output rows a target trains, and each thread's private copies of the busiest ones."""

from numba import float32, int64, uint64

from keras_w2v.engines.native.compiler import address, at, helper
from keras_w2v.engines.native.records import LOOKAHEAD, NOISE_STRIDE, Outputs, Weights, Workspace
from keras_w2v.engines.native.row_operations import copy, merge, prefetch

MERGE_INTERVAL = 128  # positions between two looks at the hot rows
MERGE_HITS = 128  # updates after which a hot row is merged
_TRAVEL = 8.0  # rate x updates within which a private row may reach its optimum by itself
_CACHED_LEVELS = 9  # the top of the tree is in the cache anyway


@helper
def _add_output(weights: Weights, space: Workspace, slot: int, row: int, sign: int, hits: int) -> None:
    is_hot = row < len(space.hot)
    space.output_rows[uint64(slot)] = (
        address(space.hot, row) if is_hot else address(weights.outputs, row)
    )
    space.signs[uint64(slot)] = sign
    # Cold rows add nothing, to some hot row's count: that is cheaper than a branch.
    space.hot_hits[uint64(row if is_hot else 0)] += hits if is_hot else 0


@helper
def list_outputs(
    outputs: Outputs, weights: Weights, space: Workspace, p: int, slot: int, hits: int
) -> int:
    """Lists the rows and signs for the target at position p from `slot` on. Returns how many."""
    word = at(space.words, p)
    if outputs.negatives:
        _add_output(weights, space, slot, word, 1, hits)
        # A noise word serves several positions, further apart than a window. Each position still
        # sees independent draws, but only one of its rows has to come from memory.
        for k in range(outputs.negatives):
            row = at(space.noise, p + k * NOISE_STRIDE)
            _add_output(weights, space, slot + 1 + k, row, -1, hits)
        return outputs.negatives + 1
    depth, place = int64(outputs.leaves[uint64(word), 0]), int64(outputs.leaves[uint64(word), 1])
    for level in range(depth):
        turns = place >> min(depth - level - 1, 31)
        row = at(outputs.level_starts, level) + (turns >> 1)
        _add_output(weights, space, slot + level, row, 2 * (turns & 1) - 1, hits)
    return depth


@helper
def prefetch_outputs(dim: int, outputs: Outputs, weights: Weights, space: Workspace, p: int) -> None:
    """Starts to fetch the cold rows that the position `LOOKAHEAD` after p will need."""
    p += LOOKAHEAD
    word = max(at(space.words, p), 0)
    if outputs.negatives:
        newest = at(space.noise, p + (outputs.negatives - 1) * NOISE_STRIDE)
        for row in (int64(word), int64(newest)):
            # Touching the shared twin of a hot row would only take it from the other cores.
            is_hot = row < len(space.hot)
            prefetch(dim, address(space.hot, 0) if is_hot else address(weights.outputs, row))
        return
    prefetch(1, address(outputs.leaves, max(at(space.words, p + LOOKAHEAD), 0)))
    depth, place = int64(outputs.leaves[uint64(word), 0]), int64(outputs.leaves[uint64(word), 1])
    for level in range(_CACHED_LEVELS, depth):
        row = at(outputs.level_starts, level) + (place >> min(depth - level, 31))
        prefetch(dim, address(weights.outputs, row))


@helper
def copy_hot_rows(dim: int, weights: Weights, space: Workspace) -> None:
    """Takes this thread's copy of the hot rows."""
    for row in range(len(space.hot)):
        private = address(space.hot, row)
        copy(dim, private, address(weights.outputs, row))
        copy(dim, private + space.hot.strides[1], private)
        space.hot_hits[row] = 0


@helper
def merge_hot_rows(
    dim: int, weights: Weights, space: Workspace, least_hits: int, rate: float, threads: int
) -> None:
    """Adds this thread's changes to the shared table, for rows updated `least_hits` times or more.

    Threads that each move a row all the way to its optimum would overshoot together, so the
    busiest rows are averaged across threads rather than summed.
    """
    for row in range(len(space.hot)):
        hits = at(space.hot_hits, row)
        if hits >= least_hits:
            scale = min(1.0, max(1.0 / threads, _TRAVEL / (rate * hits * threads + 1e-9)))
            private = address(space.hot, row)
            base = private + space.hot.strides[1]
            merge(dim, address(weights.outputs, row), private, base, float32(scale))
            space.hot_hits[uint64(row)] = 0
