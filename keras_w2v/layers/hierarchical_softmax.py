"""The softmax as a walk down the Huffman tree."""

import itertools
from typing import Any, Self

import keras
import numpy as np
from keras import ops
from numpy.typing import ArrayLike

from keras_w2v.layers.ids import Shape, Tensor, take_rows
from keras_w2v.layers.logistic_output import LogisticOutput
from keras_w2v.vocabulary.counts import pack_counts, unpack_counts
from keras_w2v.vocabulary.huffman import HuffmanTree


@keras.saving.register_keras_serializable("keras_w2v")
class HierarchicalSoftmax(LogisticOutput):
    """p(word) = the product of sigmoid(±dot(hidden, node)) over the nodes on the word's path.

    A target costs O(log V), and less for a frequent word. The probabilities are exact and sum to 1.

    >>> layer = HierarchicalSoftmax([4, 2, 1, 1])
    >>> losses = layer(ops.zeros((2, 8)), ops.array([0, 3]))
    >>> np.round(np.exp(-ops.convert_to_numpy(losses)), 3).tolist()
    [0.5, 0.125]

    Args:
        counts: how often each id occurs, in any order. They shape the tree.
        order: all the ids, listed so that alike words are near each other. Those of equal depth
            then share more nodes, which costs nothing and trains better vectors.
    """

    def __init__(self, counts: ArrayLike, *, order: ArrayLike | None = None, **kwargs: Any) -> None:
        super().__init__(counts, **kwargs)
        ids = np.arange(self.vocabulary_size)
        if order is not None and not np.array_equal(np.sort(order), ids):
            raise ValueError(f"order must list each id from 0 to {ids[-1]} exactly once.")
        self.order = ids if order is None else np.array(order, np.int64)
        self.tree = HuffmanTree(self.counts, self.order)

    def build(self, hidden_shape: Shape) -> None:
        self.kernel = self.add_rows(self.vocabulary_size - 1, hidden_shape)

    def candidates(self, targets: Tensor, seed: Tensor = None) -> tuple[Tensor, Tensor]:
        levels = np.arange(self.tree.max_depth, dtype=np.int32)
        below = take_rows(self.tree.depths, targets)[..., None] - levels - 1
        places = take_rows(self.tree.places, targets)[..., None]
        turns = ops.right_shift(places, ops.clip(below, 0, 31))
        rows = ops.where(below >= 0, turns // 2 + self.tree.level_starts[:-1], 0)
        return rows, ops.cast(ops.where(below >= 0, 2 * (turns % 2) - 1, 0), "float32")

    def log_probabilities(self, hidden: Tensor) -> Tensor:
        scores = self.scores(hidden, self.kernel)
        scores, outer = ops.reshape(scores, (-1, self.vocabulary_size - 1)), ops.shape(scores)[:-1]
        levels = [ops.zeros_like(scores[:, :1])]
        for start, stop in itertools.pairwise(self.tree.level_starts.tolist()):
            parents, turns = levels[-1][:, : stop - start], scores[:, start:stop]
            children = [parents - ops.softplus(turns), parents - ops.softplus(-turns)]
            levels.append(ops.reshape(ops.stack(children, axis=-1), (-1, 2 * (stop - start))))
        words = ops.take(ops.concatenate(levels[1:], axis=1), self.tree.leaf_indices(), axis=1)
        return ops.reshape(words, (*outer, self.vocabulary_size))

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "order": pack_counts(self.order)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return super().from_config({**config, "order": unpack_counts(config["order"])})
