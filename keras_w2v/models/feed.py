"""From what the user passed to `fit` to checked batches."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from keras_w2v.arguments import check_integer
from keras_w2v.corpus import Corpus
from keras_w2v.engines.work import Batch, Examples, TokenBlock
from keras_w2v.layers.ids import check_id_range
from keras_w2v.vocabulary import Vocabulary

WIDEST_CONTEXT = 2000
_WHAT_TO_PASS = "Pass corpus.dataset(), or arrays of input and target ids."


def _checked_ids(name: str, values: Any, vocabulary: Vocabulary) -> np.ndarray:
    ids = np.asarray(values)
    if ids.dtype.kind not in "iu":
        raise TypeError(
            f"{name} has type {ids.dtype}, but must hold integer ids. "
            "Turn words into ids with vocabulary.encode(words)."
        )
    check_id_range(name, ids, len(vocabulary))
    return ids.astype(np.int32, copy=False)


def _checked_examples(inputs: Any, targets: Any, vocabulary: Vocabulary) -> Examples:
    inputs = _checked_ids("inputs", inputs, vocabulary)
    targets = _checked_ids("targets", targets, vocabulary)
    if (
        inputs.ndim not in (1, 2)
        or targets.shape not in (inputs.shape[:1], (len(inputs), 1))
        or not 0 < inputs.size <= WIDEST_CONTEXT * len(inputs)
    ):
        raise ValueError(
            f"inputs has shape {inputs.shape} and targets {targets.shape}. Pass at least one "
            f"example, with inputs (n,) or (n, width up to {WIDEST_CONTEXT}) and targets (n,)."
        )
    return Examples(inputs.reshape(len(inputs), -1), targets.reshape(-1))


def checked_batch(data: Any, vocabulary: Vocabulary) -> Batch:
    """Turns an element of a dataset into a batch that an engine may trust."""
    if isinstance(data, tuple | list) and len(data) == 2:
        return _checked_examples(data[0], data[1], vocabulary)
    if not isinstance(data, Mapping) or "tokens" not in data:
        raise TypeError(f"Cannot train on elements such as {data!r:.80}. {_WHAT_TO_PASS}")
    if np.ndim(data["tokens"]) != 1:
        raise ValueError(
            f"A block of tokens has shape {np.shape(data['tokens'])}, but must have one axis. "
            "corpus.dataset() is batched already: do not call .batch() on it."
        )
    if int(data.get("vocabulary", vocabulary.fingerprint)) != vocabulary.fingerprint:
        raise ValueError(
            "The dataset was encoded with a different vocabulary than the model's, so its ids mean "
            "other words. Read the text with Corpus(..., vocabulary=model.vocabulary)."
        )
    nothing = np.zeros(0, np.int32)
    parts = [np.asarray(data.get(name, nothing)) for name in ("before", "tokens", "after")]
    tokens = _checked_ids("tokens", np.concatenate(parts), vocabulary)
    return TokenBlock(tokens, len(parts[0]), len(parts[0]) + len(parts[1]))


class Feed:
    """The elements of each epoch. They depend on the seed and the epoch alone, so a run can resume.

    Args:
        x, y: a dataset, a sequence of blocks or a corpus, or else arrays of inputs and targets.
        batch_size: for arrays.
        steps: elements in an epoch, by default one pass.
        seed: shuffles arrays, unless it is None.
    """

    def __init__(
        self,
        x: Any,
        y: Any,
        vocabulary: Vocabulary,
        batch_size: int,
        steps: int | None,
        seed: int | None,
    ) -> None:
        if y is None and isinstance(x, tuple) and len(x) == 2 and not isinstance(x[0], Mapping):
            x, y = x
        self._examples = None if y is None else _checked_examples(x, y, vocabulary)
        self._source = x.blocks() if isinstance(x, Corpus) else x
        self._batch_size, self._seed = check_integer("batch_size", batch_size), seed
        self._length = self._count(must_know=steps is None)
        self.steps = self._length if steps is None else check_integer("steps_per_epoch", steps)
        if not self.steps:
            raise ValueError("The dataset is empty. Supply at least one block or example.")
        self._elements: Iterator[Any] = iter(())
        self._position = -1

    def _count(self, must_know: bool) -> int:
        """The length of one pass, or 0 if it is unknown and need not be known."""
        if self._examples is not None:
            return -(-len(self._examples.targets) // self._batch_size)
        if isinstance(self._source, Sequence) and not isinstance(self._source, str):
            return len(self._source)
        if hasattr(self._source, "cardinality"):
            length = int(self._source.cardinality())
            if length == -2 and must_know:  # unknown, and the fall of the rate needs an end
                return sum(1 for _ in self._source)
        elif isinstance(self._source, Iterator):
            length = -1
        else:
            raise TypeError(
                f"Cannot train on x of type {type(self._source).__name__}. {_WHAT_TO_PASS}"
            )
        if length < 0 and must_know:
            raise ValueError("The data has no known end. Say how much to use with steps_per_epoch.")
        return max(length, 0)

    def _one_pass(self, number: int) -> Iterator[Any]:
        if self._examples is None:
            yield from self._source
            return
        inputs, targets = self._examples
        order = np.arange(len(targets))
        if self._seed is not None:
            np.random.default_rng([self._seed, number]).shuffle(order)
        for start in range(0, len(order), self._batch_size):
            chosen = order[start : start + self._batch_size]
            yield inputs.take(chosen, axis=0), targets.take(chosen)

    def _passes(self, first: int) -> Iterator[Any]:
        for number in itertools.count(first):
            element = None
            for element in self._one_pass(number):
                yield element
            if element is None:
                raise ValueError("The data ran out. Lower steps_per_epoch, or pass a dataset.")

    def begin(self, epoch: int) -> None:
        """Moves to the first element of an epoch."""
        position = epoch * self.steps
        if position != self._position:
            passes, skipped = divmod(position, self._length) if self._length else (0, 0)
            self._elements = itertools.islice(self._passes(passes), skipped, None)
            self._position = position

    @property
    def position(self) -> int:
        """How many elements come before the next one, counted from the start of epoch 0."""
        return self._position

    def __next__(self) -> Any:
        self._position += 1
        return next(self._elements)
