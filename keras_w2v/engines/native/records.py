"""What the kernel is given: plain records of numbers and arrays."""

from typing import NamedTuple, Self

import numpy as np

from keras_w2v.engines.native.simd import MOST_LANES

PIECE = 2048  # tokens that a thread claims at a time
GROUP = 4  # averaged windows scored together, so that the processor overlaps their latencies
HOT_ROWS = 256  # output rows, the most used, of which each thread keeps its own copy
NOISE_STRIDE = 16  # positions between two uses of one noise word
LOOKAHEAD = 8  # positions between the prefetch of a row and its use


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


class Weights(NamedTuple):
    """The two tables, and what scales each update (0 freezes)."""

    inputs: np.ndarray
    outputs: np.ndarray
    input_scales: np.ndarray  # one for each word
    output_scale: float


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


def _aligned(*shape: int) -> np.ndarray:
    size = int(np.prod(shape))
    spare = np.zeros(size + MOST_LANES, np.float32)
    skipped = -spare.ctypes.data % (4 * MOST_LANES) // 4
    return spare[skipped : skipped + size].reshape(shape)


def _row_addresses(rows: np.ndarray) -> np.ndarray:
    return rows.ctypes.data + rows.strides[0] * np.arange(len(rows), dtype=np.int64)


class Workspace(NamedTuple):
    """One thread's memory."""

    # The piece after subsampling, with each position's window and noise word.
    words: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    noise: np.ndarray
    # A ring of the input rows near the current position, and of the changes owed to them. The
    # lists of addresses go round twice, so that any window is one slice.
    ring: np.ndarray
    value_rows: np.ndarray
    change_rows: np.ndarray
    window_weights: np.ndarray  # ones, with a zero in the middle for the target itself
    # The current group: its inputs, their output rows, and a product and error for each pair.
    means: np.ndarray
    inputs: np.ndarray  # (value row, change row, first output, outputs) for each
    output_rows: np.ndarray
    signs: np.ndarray
    products: np.ndarray
    errors: np.ndarray
    # The hot output rows: this thread's copy and the state last merged, and updates since then.
    hot: np.ndarray
    hot_hits: np.ndarray

    @classmethod
    def allocate(cls, dim: int, reach: int, outputs: Outputs, output_table_rows: int) -> Self:
        padded = -(-dim // MOST_LANES) * MOST_LANES
        positions = PIECE + 2 * reach + 2 * LOOKAHEAD + 4
        slots = 1 << (2 * reach + GROUP).bit_length()
        ring = _aligned(2, slots, padded)
        window_weights = np.ones(2 * reach + 1, np.float32)
        window_weights[reach] = 0
        inputs = max(GROUP, 2 * reach)
        pairs = inputs * outputs.most + MOST_LANES
        hot_rows = min(HOT_ROWS, output_table_rows)
        return cls(
            words=np.zeros(positions, np.int32),
            firsts=np.zeros(positions, np.int32),
            lasts=np.zeros(positions, np.int32),
            noise=np.zeros(positions + NOISE_STRIDE * outputs.negatives, np.int32),
            ring=ring,
            value_rows=np.tile(_row_addresses(ring[0]), 2),
            change_rows=np.tile(_row_addresses(ring[1]), 2),
            window_weights=window_weights,
            means=_aligned(2 * GROUP, padded),
            inputs=np.zeros((inputs + 1, 4), np.int64),
            output_rows=np.zeros(GROUP * outputs.most, np.int64),
            signs=np.zeros(GROUP * outputs.most, np.float32),
            products=_aligned(pairs, MOST_LANES),
            errors=_aligned(pairs),
            hot=_aligned(hot_rows, 2, padded),
            hot_hits=np.zeros(hot_rows, np.int32),
        )
