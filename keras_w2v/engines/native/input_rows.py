"""The ring of input vectors. Each is read once as it nears the window, and written once after."""

import numpy as np
from numba import uint64

from keras_w2v.engines.native.compiler import address, at, helper
from keras_w2v.engines.native.records import LOOKAHEAD, Spellings, Workspace
from keras_w2v.engines.native.row_operations import add, clear, copy, gather, prefetch
from keras_w2v.engines.native.tables import Table, row_address


@helper
def slot_of(space: Workspace, p: int) -> int:
    """Where position p stands in the ring."""
    return p & (len(space.value_rows) // 2 - 1)


@helper
def _ngram_places(spellings: Spellings, word: int) -> range:
    return range(at(spellings.offsets, word), at(spellings.offsets, word + 1))


@helper
def enter(
    dim: int, table: Table, ngrams: Table, spellings: Spellings, space: Workspace, p: int
) -> None:
    """Puts the vector of position p into the ring: its row, or the mean with its n-grams' rows."""
    coming = max(at(space.words, p + LOOKAHEAD), 0)
    prefetch(dim, row_address(table, coming))
    word, slot = at(space.words, p), slot_of(space, p)
    if word < 0:
        return
    value = at(space.value_rows, slot)
    clear(dim, at(space.change_rows, slot))
    if not len(spellings.rows):
        copy(dim, value, row_address(table, word))
        return
    prefetch(32, address(spellings.rows, at(spellings.offsets, coming)))
    for place in _ngram_places(spellings, max(at(space.words, p + 1), 0)):
        if at(spellings.rows, place) >= len(ngrams.hot.rows):
            prefetch(dim, address(ngrams.shared, at(spellings.rows, place)))
    space.pieces[0], count = row_address(table, word), 1
    for place in _ngram_places(spellings, word):
        space.pieces[uint64(count)] = row_address(ngrams, at(spellings.rows, place))
        count += 1
    gather(dim, value, address(space.pieces, 0), address(space.ones, 0), count, 1 / count)


@helper
def leave(
    dim: int,
    table: Table,
    ngrams: Table,
    spellings: Spellings,
    scales: np.ndarray,
    space: Workspace,
    p: int,
) -> None:
    """Adds the change that position p has collected, whole, to each row that it was made of."""
    word = at(space.words, p)
    prefetch(1, address(scales, max(at(space.words, p + LOOKAHEAD), 0)))
    if word >= 0 and at(scales, word) != 0:
        change = at(space.change_rows, slot_of(space, p))
        add(dim, row_address(table, word), change, at(scales, word))
        if len(spellings.rows):
            for place in _ngram_places(spellings, word):
                add(dim, row_address(ngrams, at(spellings.rows, place)), change, at(scales, word))
