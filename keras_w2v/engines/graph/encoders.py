"""From a frame's word vectors to the hidden vectors that predict its targets."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import keras
import numpy as np
from keras import ops

from keras_w2v.engines.graph.frames import Frame, history_frames, subsampled, window_frames
from keras_w2v.engines.work import Context, TokenBlock
from keras_w2v.layers.ids import Tensor
from keras_w2v.layers.random_bits import random_bits

_TRUNCATION = 16  # steps of backpropagation through time


class Encoded(NamedTuple):
    """Each target is predicted by several hidden vectors in skip-gram, and otherwise by one."""

    hidden: Tensor  # (lanes, examples, inputs, dim)
    is_counted: Tensor  # (lanes, examples, inputs)
    carry: Any = None  # handed to the next frame of the block


class Encoder:
    """The part of a model between its embedding and its output layer."""

    layers: tuple[keras.layers.Layer, ...] = ()
    inputs_per_target = 1

    def frames(self, block: TokenBlock, replicas: int, size: int, seed: int) -> Iterator[Frame]:
        """Frames of about `size` targets for each replica."""
        raise NotImplementedError

    def encode(self, vectors: Tensor, frame: Frame, carry: Any, whole_error: bool) -> Encoded:
        """`vectors` has a row for each of `frame.ids`, with zeros for padding."""
        raise NotImplementedError


def mean_of(total: Tensor, count: Tensor, whole_error: bool) -> Tensor:
    """total / count. Under word2vec's rule each term gets the whole gradient, not its share."""
    mean = total / ops.maximum(count, 1)
    return ops.stop_gradient(mean) + (total - ops.stop_gradient(total)) if whole_error else mean


def _neighbours(
    vectors: Tensor, frame: Frame, before: int, after: int
) -> tuple[list[int], list[Tensor], list[Tensor]]:
    """For each offset in text order: the vectors there, and whether they are in the sentence."""
    size = frame.targets.shape[1]
    is_inside = {0: frame.targets >= 0}
    for offset in [*range(-1, -before - 1, -1), *range(1, after + 1)]:
        is_word = frame.ids[:, before + offset : before + offset + size] >= 0
        is_inside[offset] = ops.logical_and(is_inside[offset - int(np.sign(offset))], is_word)
    offsets = sorted(set(is_inside) - {0})
    shifted = [vectors[:, before + offset : before + offset + size] for offset in offsets]
    return offsets, shifted, [is_inside[offset] for offset in offsets]


class WindowEncoder(Encoder):
    """CBOW and skip-gram."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.inputs_per_target = 1 if context.averaged else context.before + context.after

    def frames(self, block: TokenBlock, replicas: int, size: int, seed: int) -> Iterator[Frame]:
        kept = subsampled(block, self._context.keep, seed)
        return window_frames(kept, replicas, size, self._context.before, self._context.after)

    def _windows(self, vectors: Tensor, frame: Frame) -> tuple[list[Tensor], list[Tensor]]:
        if frame.is_explicit:
            return ops.unstack(vectors, axis=2), ops.unstack(frame.ids >= 0, axis=2)
        before, after = self._context.before, self._context.after
        offsets, shifted, is_inside = _neighbours(vectors, frame, before, after)
        if self._context.shrink:
            bits = random_bits(frame.seeds[0], frame.targets, 1, stream=2)[..., 0]
            reach = 1 + bits % max(before, after)
            pairs = zip(offsets, is_inside, strict=True)
            is_inside = [ops.logical_and(mask, reach >= abs(offset)) for offset, mask in pairs]
        return shifted, is_inside

    def encode(self, vectors: Tensor, frame: Frame, carry: Any, whole_error: bool) -> Encoded:
        shifted, is_inside = self._windows(vectors, frame)
        if not self._context.averaged:
            return Encoded(ops.stack(shifted, axis=2), ops.stack(is_inside, axis=2))
        weights = [ops.cast(mask, vectors.dtype)[..., None] for mask in is_inside]
        total = sum(row * weight for row, weight in zip(shifted, weights, strict=True))
        count = sum(weights)
        return Encoded(mean_of(total, count, whole_error)[:, :, None], count > 0)


class PreviousWordsEncoder(Encoder):
    """NNLM. `hidden_of` maps the last words' vectors `(..., window, dim)` to `(..., units)`."""

    def __init__(
        self, window: int, hidden_of: Callable[[Tensor], Tensor], layer: keras.layers.Layer
    ) -> None:
        self._window, self._hidden_of, self.layers = window, hidden_of, (layer,)

    def frames(self, block: TokenBlock, replicas: int, size: int, seed: int) -> Iterator[Frame]:
        return window_frames(block, replicas, size, self._window, 0)

    def encode(self, vectors: Tensor, frame: Frame, carry: Any, whole_error: bool) -> Encoded:
        if not frame.is_explicit:
            _, shifted, is_inside = _neighbours(vectors, frame, self._window, 0)
            weights = ops.cast(ops.stack(is_inside, axis=2), vectors.dtype)
            vectors = ops.stack(shifted, axis=2) * weights[..., None]
        return Encoded(self._hidden_of(vectors)[:, :, None], frame.targets[..., None] >= 0)


class HistoryEncoder(Encoder):
    """RNNLM. `recurrence(vectors, ids, state)` gives each step's output, and the last state."""

    def __init__(self, recurrence: keras.layers.Layer) -> None:
        self._recurrence, self.layers = recurrence, (recurrence,)

    def frames(self, block: TokenBlock, replicas: int, size: int, seed: int) -> Iterator[Frame]:
        steps = min(size, _TRUNCATION)
        return history_frames(block, replicas * (size // steps), steps)

    def encode(self, vectors: Tensor, frame: Frame, carry: Any, whole_error: bool) -> Encoded:
        is_counted = frame.targets[..., None] >= 0
        if frame.is_explicit:  # each replica has one lane of whole histories
            return Encoded(
                self._recurrence.last(vectors[0], frame.ids[0])[None, :, None], is_counted
            )
        outputs, state = self._recurrence(vectors, frame.ids, carry)
        return Encoded(outputs[:, :, None], is_counted, state)
