"""What a model hands to an engine, and what it gets back."""

from typing import NamedTuple, Protocol

import numpy as np


class TokenBlock(NamedTuple):
    """The ids `tokens[start:stop]` are targets. Those around them are only context."""

    tokens: np.ndarray
    start: int
    stop: int

    @property
    def words(self) -> int:
        return int(np.count_nonzero(self.tokens[self.start : self.stop] >= 0))


class Examples(NamedTuple):
    """Explicit inputs `(n, width)` and targets `(n,)`, padded with -1."""

    inputs: np.ndarray
    targets: np.ndarray

    @property
    def words(self) -> int:
        return len(self.targets)


Batch = TokenBlock | Examples


class Context(NamedTuple):
    """How a block of tokens becomes examples."""

    before: int
    after: int
    shrink: bool  # draw each window's reach from 1 up to its full size
    averaged: bool  # CBOW: the window's rows are averaged into one input
    keep: np.ndarray  # each word's chance to survive subsampling


class Step(NamedTuple):
    """The rate falls linearly across the batch. A step that is not `training` only measures."""

    seed: int
    first_rate: float = 0.0
    last_rate: float = 0.0
    training: bool = False
    batch_size: int | None = None  # positions in one update of the graph engine
    begins_epoch: bool = True
    ends_epoch: bool = True


class Totals(NamedTuple):
    """The summed loss of so many examples."""

    loss: float
    examples: float


class Engine(Protocol):
    def run(self, batch: Batch, step: Step) -> Totals:
        """Trains on, or measures, one batch whose ids have been checked."""
