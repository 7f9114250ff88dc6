"""What the kernel is given: plain records of numbers and arrays."""

from typing import NamedTuple, Self

import numpy as np

from keras_w2v.engines.native.simd import MOST_LANES
from keras_w2v.vocabulary.subwords import LONGEST_WORD

PIECE = 2048  # tokens that a thread claims at a time
GROUP = 4  # positions scored together (half in skip-gram), so that their latencies overlap
NOISE_STRIDE = 16  # positions between two uses of one noise word
LOOKAHEAD = 4  # positions between the prefetch of a row and its use
MARGIN = 2 * LOOKAHEAD + GROUP  # positions past a piece that are read for prefetching
LISTS = 16  # of output rows: a power of two that covers a group and the lookahead
_LINE_PAIR = 128  # bytes; processors fetch cache lines two at a time


class Windows(NamedTuple):
    """How tokens become examples."""

    before: int
    after: int
    shrink: bool  # draw each window's reach from 1 up to its full size
    last_only: bool  # only a sentence's last word is a target: the form of explicit examples
    averaged: bool  # CBOW: the window's rows are averaged into one input
    keep: np.ndarray  # each word's chance to survive subsampling


class Outputs(NamedTuple):
    """How a target becomes output rows: its path in the tree if `negatives` is 0, else noise."""

    negatives: int
    most: int  # output rows of one target
    leaves: np.ndarray  # (words, 2): depth and place in the Huffman tree
    level_starts: np.ndarray
    accept: np.ndarray
    alias: np.ndarray


class Spellings(NamedTuple):
    """Word w has the n-gram rows `rows[offsets[w]:offsets[w + 1]]`. Empty without subwords."""

    offsets: np.ndarray
    rows: np.ndarray
    steps: np.ndarray  # the share of the word's change that each of these takes
    own_steps: np.ndarray  # and that each word's own row takes


class Trainable(NamedTuple):
    """Which rows may change."""

    words: np.ndarray  # one bool for each
    outputs: bool


class Job(NamedTuple):
    """The tokens `start:stop`, which threads claim piece by piece. The others are only context."""

    tokens: np.ndarray
    start: int
    stop: int
    first_rate: float
    last_rate: float
    seed: int
    threads: int
    next_piece: np.ndarray  # one int64 that all threads share


def _padded(size: int) -> int:
    return -(-size // MOST_LANES) * MOST_LANES


def _own_lines(values: np.ndarray) -> np.ndarray:
    """A copy that begins on a cache line and shares none, for another core would fight over it."""
    spare = np.zeros(values.nbytes + 2 * _LINE_PAIR, np.uint8)
    skipped = -spare.ctypes.data % _LINE_PAIR
    placed = spare[skipped : skipped + values.nbytes].view(values.dtype).reshape(values.shape)
    placed[...] = values
    return placed


def aligned_rows(count: int, dim: int) -> np.ndarray:
    """Rows of zeros that each begin on a cache line."""
    return _own_lines(np.zeros((count, _padded(dim)), np.float32))


def _row_addresses(rows: np.ndarray) -> np.ndarray:
    return rows.ctypes.data + rows.strides[0] * np.arange(len(rows), dtype=np.int64)


class Workspace(NamedTuple):
    """One thread's memory."""

    # The piece after subsampling, with each position's window and noise word.
    words: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    noise: np.ndarray
    bits: np.ndarray  # random ones
    # A ring of copies of the input vectors near the current position, which are trained in place.
    # The first two lists of addresses go round twice, so that any window is one slice.
    ring: np.ndarray
    value_rows: np.ndarray
    trained_rows: np.ndarray  # the same, but a frozen word's changes go to `scratch[2]`
    base_rows: np.ndarray  # each vector as it entered
    word_rows: np.ndarray  # the rows that one word is made of
    scratch: np.ndarray
    # The output rows of the positions near the current one.
    output_rows: np.ndarray
    signs: np.ndarray
    output_counts: np.ndarray
    # The current group: its inputs, and a product and an error for each (input, output) pair.
    means: np.ndarray
    mean_changes: np.ndarray
    inputs: np.ndarray  # (value row, change row, list of outputs) for each
    products: np.ndarray
    errors: np.ndarray

    @classmethod
    def allocate(cls, dim: int, windows: Windows, outputs: Outputs) -> Self:
        reach = max(windows.before, windows.after)
        positions = PIECE + 2 * reach + MARGIN + 2
        slots = 1 << (2 * reach + GROUP).bit_length()
        ring, scratch = aligned_rows(2 * slots, dim), aligned_rows(3, dim)
        signs = np.full((LISTS, _padded(outputs.most)), -1, np.float32)
        signs[:, 0] = 1  # as negative sampling has them; the tree writes its own
        inputs = GROUP if windows.averaged else GROUP // 2 * (windows.before + windows.after)
        pairs = _padded(inputs * outputs.most)
        space = cls(
            words=np.zeros(positions, np.int32),
            firsts=np.zeros(positions, np.int32),
            lasts=np.zeros(positions, np.int32),
            noise=np.zeros(positions + NOISE_STRIDE * outputs.negatives, np.int32),
            bits=np.zeros(positions + NOISE_STRIDE * outputs.negatives, np.uint64),
            ring=ring,
            value_rows=np.tile(_row_addresses(ring[:slots]), 2),
            trained_rows=np.repeat(_row_addresses(scratch[2:]), 2 * slots),
            base_rows=_row_addresses(ring[slots:]),
            word_rows=np.zeros(LONGEST_WORD**2, np.int64),
            scratch=scratch,
            output_rows=np.zeros(signs.shape, np.int64),
            signs=signs,
            output_counts=np.full(LISTS, outputs.most, np.int64),
            means=aligned_rows(GROUP, dim),
            mean_changes=aligned_rows(GROUP, dim),
            inputs=np.zeros((inputs + 1, 3), np.int64),
            products=aligned_rows(pairs, MOST_LANES),
            errors=aligned_rows(1, pairs),
        )
        # These two are placed already, and the lists of addresses point into them.
        return cls(
            *(each if each is ring or each is scratch else _own_lines(each) for each in space)
        )
