"""Batches of any length, cut on the host into frames of one shape."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from keras_w2v.engines.work import Examples, TokenBlock
from keras_w2v.layers.ids import Tensor

_LONGEST_HISTORY = 1024  # tokens that a lane reads before its first target


class Frame(NamedTuple):
    """The work of one update. The first axis lists lanes, which replicas divide. -1 is padding."""

    ids: Tensor  # (lanes, length), or (lanes, examples, width) for explicit examples
    targets: Tensor  # (lanes, examples)
    seeds: Tensor = None  # (lanes,)

    @property
    def is_explicit(self) -> bool:
        return len(self.ids.shape) == 3


def _padded(ids: np.ndarray, before: int, length: int) -> np.ndarray:
    """`length` entries: `before` of padding, `ids`, and padding again."""
    padded = np.full((length, *ids.shape[1:]), -1, np.int32)
    padded[before : before + len(ids)] = ids[: length - before]
    return padded


def example_frames(examples: Examples, lanes: int, size: int) -> Iterator[Frame]:
    """Frames of `size` examples in each lane."""
    for start in range(0, len(examples.targets), lanes * size):
        ids, targets = (_padded(part[start:], 0, lanes * size) for part in examples)
        yield Frame(ids.reshape(lanes, size, -1), targets.reshape(lanes, size))


def subsampled(block: TokenBlock, keep: np.ndarray, seed: int) -> TokenBlock:
    """The block with each word kept at its own chance."""
    chances = np.random.default_rng(seed).random(len(block.tokens), np.float32)
    is_kept = chances < np.append(keep, np.float32(1)).take(block.tokens)
    start, stop = (int(np.count_nonzero(is_kept[:edge])) for edge in (block.start, block.stop))
    return TokenBlock(block.tokens.compress(is_kept), start, stop)


def window_frames(
    block: TokenBlock, lanes: int, size: int, before: int, after: int
) -> Iterator[Frame]:
    """Frames in which a lane's ids are its `size` targets and the tokens on either side."""
    length = -(-(block.stop - block.start) // (lanes * size)) * lanes * size
    if not length:
        return
    known = min(before, block.start)
    ids = _padded(block.tokens[block.start - known :], before - known, before + length + after)
    spans = sliding_window_view(ids, before + size + after)[::size]
    targets = _padded(block.tokens[block.start : block.stop], 0, length).reshape(-1, size)
    for first in range(0, len(targets), lanes):
        yield Frame(np.array(spans[first : first + lanes]), targets[first : first + lanes])


def history_frames(block: TokenBlock, lanes: int, size: int) -> Iterator[Frame]:
    """Frames in which each lane carries on its own text, and each id comes before its target.

    A lane that begins within a sentence first reads that sentence's earlier words.
    """
    length = max(1, -(-(block.stop - block.start) // lanes))
    starts = np.minimum(block.start + length * np.arange(lanes), block.stop)
    beginnings = np.concatenate([[0], np.flatnonzero(block.tokens < 0) + 1])
    histories = starts - beginnings[np.searchsorted(beginnings, starts, side="right") - 1]
    histories = np.minimum(histories, _LONGEST_HISTORY)
    steps = -(-(length + int(histories.max())) // size) * size
    ids, targets = np.full((2, lanes, steps), -1, np.int32)
    for lane, (start, history) in enumerate(zip(starts.tolist(), histories.tolist(), strict=True)):
        stop = min(start + length, block.stop)
        ids[lane] = _padded(block.tokens[start - history : stop], 1, steps)
        targets[lane] = _padded(block.tokens[start:stop], history, steps)
    for first in range(0, steps, size):
        yield Frame(ids[:, first : first + size], targets[:, first : first + size])
