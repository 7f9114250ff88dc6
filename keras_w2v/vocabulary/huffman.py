"""The Huffman tree, in a form whose paths are arithmetic and need no table."""

import numpy as np
from numpy.typing import ArrayLike

from keras_w2v.vocabulary.counts import check_counts


class HuffmanTree:
    """A canonical Huffman tree over the words.

    Each level lists its inner nodes first and its leaves after them, and the children of a level's
    `i`-th inner node stand at places `2i` and `2i + 1` of the next. So the ancestor of word `w`
    at level `d` is inner node `level_starts[d] + (places[w] >> (depths[w] - d))`, and the next
    lower bit of `places[w]` is the turn taken there. Inner nodes are numbered from the root, 0.
    A level's leaves stand in the `order` of all the words, which by default is that of their ids.

    Attributes:
        depths: each word's code length, shape `(words,)`.
        places: each word's place in its level, shape `(words,)`.
        level_starts: the number of inner nodes above each level, shape `(max_depth + 1,)`.
    """

    def __init__(self, counts: ArrayLike, order: np.ndarray | None = None) -> None:
        self.depths = _code_lengths(check_counts(counts))
        self.max_depth = int(self.depths.max())
        leaves = np.bincount(self.depths)
        inner = np.zeros(self.max_depth + 1, np.int64)
        for level in reversed(range(self.max_depth)):
            inner[level] = (inner[level + 1] + leaves[level + 1]) // 2
        self.level_starts = (np.cumsum(inner) - inner).astype(np.int32)

        order = np.arange(len(self.depths)) if order is None else order
        by_depth = order[np.argsort(self.depths[order], kind="stable")]
        first_place = inner - (np.cumsum(leaves) - leaves)
        self.places = np.empty_like(self.depths)
        self.places[by_depth] = np.arange(len(by_depth)) + first_place[self.depths[by_depth]]

    def _levels(self) -> list[tuple[slice, slice]]:
        """From the root down: a level's inner nodes, and their indices as in `leaf_indices`."""
        starts = self.level_starts.tolist()
        return [
            (slice(start, stop), slice(2 * above, 2 * above + (stop - start if start else 0)))
            for above, start, stop in zip([0, *starts], starts, starts[1:], strict=False)
        ]

    def branch_sums(self, values: np.ndarray) -> np.ndarray:
        """For each inner node and turn, the sum of the words' `values` that lie that way."""
        # In the order of all nodes after the root, inner node i has its children at 2i and 2i + 1.
        branches = np.zeros((len(self.depths) - 1, 2, *values.shape[1:]), values.dtype)
        children = branches.reshape(-1, *values.shape[1:])
        children[self.leaf_indices()] = values
        for nodes, as_children in reversed(self._levels()[1:]):
            children[as_children] = branches[nodes].sum(axis=1)
        return branches

    def path_sums(self, branches: np.ndarray) -> np.ndarray:
        """For each word, the sum of `branches[node, turn]` along its path."""
        branches = branches.copy()
        children = branches.reshape(-1, *branches.shape[2:])
        for nodes, as_children in self._levels()[1:]:
            branches[nodes] += children[as_children][:, None]
        return children[self.leaf_indices()]

    def leaf_indices(self) -> np.ndarray:
        """Each word's index among all the nodes below the root, listed level by level."""
        return 2 * self.level_starts[self.depths - 1] + self.places

    def path(self, word_id: int) -> tuple[list[int], list[int]]:
        """The inner nodes from the root down to a word, and the turn (0 or 1) taken at each."""
        depth, place = int(self.depths[word_id]), int(self.places[word_id])
        nodes = [int(self.level_starts[d]) + (place >> (depth - d)) for d in range(depth)]
        return nodes, [(place >> (depth - d - 1)) & 1 for d in range(depth)]


def _code_lengths(counts: np.ndarray) -> np.ndarray:
    """Huffman's algorithm, with all the merges that cannot affect one another made at once."""
    # Of equal counts the later word is merged first, so an earlier word never has a longer code.
    nodes = np.argsort(-counts, kind="stable")[::-1]
    weights = counts[nodes]
    rounds = []
    next_node = len(counts)
    while len(nodes) > 1:
        light = np.searchsorted(weights, weights[0] + weights[1], side="right") // 2 * 2
        parents = np.arange(next_node, next_node + light // 2)
        next_node += len(parents)
        rounds.append((nodes[:light], parents))
        weights = np.concatenate([weights[light:], weights[:light:2] + weights[1:light:2]])
        order = np.argsort(weights, kind="stable")
        nodes, weights = np.concatenate([nodes[light:], parents])[order], weights[order]

    depths = np.zeros(next_node, np.int32)
    for children, parents in reversed(rounds):
        depths[children] = np.repeat(depths[parents] + 1, 2)
    return depths[: len(counts)].copy()
