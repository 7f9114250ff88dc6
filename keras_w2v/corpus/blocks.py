"""The token store as a sequence of equal blocks."""

import importlib.util
from collections.abc import Sequence
from typing import Any

import numpy as np

from keras_w2v.corpus.store import GAP, slices

MARGIN = 1024  # tokens of context on each side of a block
# Tokens that stay together when shuffling. Each run costs a little time in every epoch.
_SHORTEST_RUN, _USUAL_RUN = 256, 1024
_FEWEST_RUNS, _MOST_RUNS = 1 << 13, 1 << 18


class Blocks(Sequence[dict[str, np.ndarray]]):
    """Blocks of token ids, as NumPy arrays. Each token of the corpus is in exactly one.

    A block is a dict. `tokens` holds its ids, with -1 after each sentence and as padding.
    `before` and `after` hold the neighbouring ids, so that windows cross a block's edge within a
    sentence. `vocabulary` is the fingerprint by which a model refuses another vocabulary's ids.

    Shuffling deals out runs of whole sentences, so that each block samples the whole corpus.
    """

    def __init__(
        self, tokens: np.ndarray, fingerprint: int, block_size: int | None, seed: int | None
    ) -> None:
        self._tokens, self._fingerprint = np.asarray(tokens), np.int32(fingerprint)
        count = -(-len(tokens) // (block_size or 1 << 21))
        self.block_size = block_size or -(-len(tokens) // count)
        self._order = np.arange(count)
        edges = np.array([0, len(tokens)]) if seed is None else _run_edges(tokens)
        runs = np.arange(len(edges) - 1)
        if seed is not None:
            generator = np.random.default_rng(seed)
            generator.shuffle(runs)
            generator.shuffle(self._order)  # all that can move when the corpus is one line
        self._run_starts = edges[runs]
        self._run_offsets = np.concatenate([[0], np.cumsum(np.diff(edges)[runs])])

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        start = int(self._order[index]) * self.block_size
        ids = self._read(start - MARGIN, start + self.block_size + MARGIN)
        return {
            "tokens": ids[MARGIN:-MARGIN],
            "before": ids[:MARGIN],
            "after": ids[-MARGIN:],
            "vocabulary": self._fingerprint,
        }

    def _read(self, start: int, stop: int) -> np.ndarray:
        """A stretch of the runs laid end to end, with gaps beyond either end."""
        low, high = max(start, 0), min(stop, len(self._tokens))
        first, last = np.searchsorted(self._run_offsets, [low, high - 1], side="right") - 1
        offsets = self._run_offsets[first : last + 2]
        shifts = self._run_starts[first : last + 1] - offsets[:-1]
        offsets = offsets.clip(low, high)
        bounds = zip((offsets[:-1] + shifts).tolist(), (offsets[1:] + shifts).tolist(), strict=True)
        ids = np.full(stop - start, GAP, np.int32)
        np.concatenate([self._tokens[a:b] for a, b in bounds], out=ids[low - start : high - start])
        return ids

    def as_dataset(self) -> Any:
        """The blocks as a `tf.data.Dataset`, or as they are where TensorFlow is not installed."""
        if importlib.util.find_spec("tensorflow") is None:
            return self
        import tensorflow as tf

        shapes = {name: np.shape(value) for name, value in self[0].items()}

        def fetch(index: Any) -> dict[str, Any]:
            kinds = [tf.int32] * len(shapes)
            values = tf.numpy_function(lambda at: list(self[int(at)].values()), [index], kinds)
            pairs = zip(shapes.items(), values, strict=True)
            return {name: tf.ensure_shape(value, shape) for (name, shape), value in pairs}

        fetch = tf.autograph.experimental.do_not_convert(fetch)
        options = tf.data.Options()
        options.autotune.enabled = False  # its thread can hold up the end of an epoch for seconds
        return tf.data.Dataset.range(len(self)).map(fetch).prefetch(1).with_options(options)


def _run_edges(tokens: np.ndarray) -> np.ndarray:
    """Offsets that cut the store into runs of whole sentences, of about equal length."""
    length = max(
        _SHORTEST_RUN, min(len(tokens) // _FEWEST_RUNS, _USUAL_RUN), len(tokens) // _MOST_RUNS
    )
    edges = [np.array([0, len(tokens)])]
    for offset, part in slices(tokens):
        ends = np.flatnonzero(part == GAP) + offset + 1
        edges.append(ends[np.diff(ends // length, prepend=-1) > 0])
    return np.unique(np.concatenate(edges))
