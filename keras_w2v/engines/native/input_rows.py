"""The ring of input vectors: each is copied as it nears the window, trained, and merged after."""

from numba import uint64

from keras_w2v.engines.native.compiler import address, at, helper
from keras_w2v.engines.native.overshoot import merge
from keras_w2v.engines.native.records import LOOKAHEAD, Spellings, Trainable, Workspace
from keras_w2v.engines.native.row_operations import add, average, copy, prefetch
from keras_w2v.engines.native.tables import Table, row_address


@helper
def slot_of(space: Workspace, p: int) -> int:
    """Where position p stands in the ring."""
    return p & (len(space.base_rows) - 1)


@helper
def _ngram_places(spellings: Spellings, word: int) -> range:
    return range(at(spellings.offsets, word), at(spellings.offsets, word + 1))


@helper
def _spelled_vector(
    dim: int, table: Table, ngrams: Table, spellings: Spellings, space: Workspace, word: int
) -> int:
    """Lists a word's own row and its n-grams' in `word_rows`. Returns the address of their mean."""
    space.word_rows[0], count = row_address(table, word), 1
    for place in _ngram_places(spellings, word):
        space.word_rows[uint64(count)] = row_address(ngrams, at(spellings.rows, place))
        count += 1
    average(dim, address(space.scratch, 0), address(space.word_rows, 0), count, count)
    return address(space.scratch, 0)


@helper
def enter(
    dim: int,
    table: Table,
    ngrams: Table,
    spellings: Spellings,
    trainable: Trainable,
    space: Workspace,
    p: int,
) -> None:
    """Puts the vector of position p into the ring: its row, or the mean with its n-grams' rows."""
    coming = max(at(space.words, p + LOOKAHEAD), 0)
    prefetch(dim, row_address(table, coming))
    prefetch(1, address(trainable.words, coming))
    word, slot = at(space.words, p), slot_of(space, p)
    if word < 0:
        return
    vector, value = row_address(table, word), at(space.value_rows, slot)
    if len(spellings.rows):
        prefetch(32, address(spellings.rows, at(spellings.offsets, coming)))
        prefetch(32, address(spellings.steps, at(spellings.offsets, coming)))
        prefetch(1, address(spellings.own_steps, coming))
        for place in _ngram_places(spellings, max(at(space.words, p + 1), 0)):
            if at(spellings.rows, place) >= len(ngrams.hot.rows):
                prefetch(dim, address(ngrams.shared, at(spellings.rows, place)))
        vector = _spelled_vector(dim, table, ngrams, spellings, space, word)
    copy(dim, (value, at(space.base_rows, slot)), vector)
    trained = value if at(trainable.words, word) else address(space.scratch, 2)
    space.trained_rows[uint64(slot)] = trained
    space.trained_rows[uint64(slot + len(space.base_rows))] = trained


@helper
def leave(
    dim: int,
    table: Table,
    ngrams: Table,
    spellings: Spellings,
    trainable: Trainable,
    space: Workspace,
    p: int,
    rate: float,
) -> None:
    """Merges the vector of position p into the rows that it was made of."""
    word, slot = at(space.words, p), slot_of(space, p)
    if word < 0 or not at(trainable.words, word):
        return
    value, base = at(space.value_rows, slot), at(space.base_rows, slot)
    if not len(spellings.rows):
        merge(dim, row_address(table, word), value, base, rate)
        return
    # Other words have moved this one through the n-grams that they share, so it is read again.
    change = _spelled_vector(dim, table, ngrams, spellings, space, word)
    before = address(space.scratch, 1)
    copy(dim, (before,), change)
    merge(dim, change, value, base, rate)
    add(dim, change, before, -1.0)
    add(dim, at(space.word_rows, 0), change, at(spellings.own_steps, word))
    for index, place in enumerate(_ngram_places(spellings, word)):
        add(dim, at(space.word_rows, index + 1), change, at(spellings.steps, place))
