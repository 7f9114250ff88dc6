"""The ring of input rows. A word's row is read once as it nears the window and written once after."""

import numpy as np

from keras_w2v.engines.native.compiler import at, helper
from keras_w2v.engines.native.records import LOOKAHEAD, Workspace
from keras_w2v.engines.native.row_operations import add, clear, copy, prefetch
from keras_w2v.engines.native.tables import Table, row_address


@helper
def slot_of(space: Workspace, p: int) -> int:
    """Where position p stands in the ring."""
    return p & (len(space.value_rows) // 2 - 1)


@helper
def enter(dim: int, table: Table, space: Workspace, p: int) -> None:
    """Reads the row of position p into the ring."""
    prefetch(dim, row_address(table, max(at(space.words, p + LOOKAHEAD), 0)))
    word, slot = at(space.words, p), slot_of(space, p)
    if word >= 0:
        copy(dim, at(space.value_rows, slot), row_address(table, word))
        clear(dim, at(space.change_rows, slot))


@helper
def leave(dim: int, table: Table, scales: np.ndarray, space: Workspace, p: int) -> None:
    """Adds the changes that position p has collected to its word's row."""
    word = at(space.words, p)
    if word >= 0 and at(scales, word) != 0:
        change = at(space.change_rows, slot_of(space, p))
        add(dim, row_address(table, word), change, at(scales, word))
