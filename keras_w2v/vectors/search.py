"""Exact search for the rows of highest score, in tiles that stay in the processor's cache."""

from collections.abc import Callable, Sequence

import numpy as np

_TILE_SCORES = 1 << 21
_MOST_QUERIES = 1024


def unit(vectors: np.ndarray) -> np.ndarray:
    """The vectors at length 1. A zero vector stays zero."""
    return vectors * inverse_norms(vectors)[..., None]


def inverse_norms(vectors: np.ndarray) -> np.ndarray:
    """One over each vector's length, or 0 for a zero vector."""
    norms = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))
    return np.divide(1, norms, out=np.zeros_like(norms), where=norms > 0)


def best_rows(
    score: Callable[[slice, slice], np.ndarray],
    rows: int,
    excluded: Sequence[Sequence[int]],
    k: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The `k` best rows of each query and their scores, each `(queries, k)`, best first.

    Args:
        score: gives the scores `(queries, rows)` of a slice of the queries and a slice of the rows.
        rows: how many rows there are.
        excluded: for each query, rows whose score counts as -inf.
        k: at most `rows`.
    """
    found = np.zeros((len(excluded), k), np.int64)
    scores = np.full((len(excluded), k), -np.inf, np.float32)
    for first in range(0, len(excluded), _MOST_QUERIES):
        queries = slice(first, first + _MOST_QUERIES)
        pairs = [(query, row) for query, own in enumerate(excluded[queries]) for row in own]
        barred_queries, barred_rows = np.array(pairs, np.int64).reshape(-1, 2).T
        width = max(k, _TILE_SCORES // len(found[queries]))
        for start in range(0, rows, width):
            tile = score(queries, slice(start, min(start + width, rows)))
            is_here = (barred_rows >= start) & (barred_rows < start + tile.shape[1])
            tile[barred_queries[is_here], barred_rows[is_here] - start] = -np.inf
            _keep_best(tile, start, found[queries], scores[queries])
    return found, scores


def _keep_best(tile: np.ndarray, start: int, found: np.ndarray, scores: np.ndarray) -> None:
    """Merges a tile into the best so far. Of equal scores the earlier row wins."""
    count, k = found.shape
    if k == 1:
        columns = tile.argmax(axis=1)
        values = tile[np.arange(count), columns]
        is_better = values > scores[:, 0]
        found[is_better, 0], scores[is_better, 0] = columns[is_better] + start, values[is_better]
        return
    if start == 0:
        is_candidate = tile >= np.partition(tile, -k, axis=1)[:, -k, None]
    else:  # after the first tile very few scores beat the k-th best
        is_candidate = tile > scores[:, -1:]
    queries, columns = np.divmod(np.flatnonzero(is_candidate), tile.shape[1])
    touched = np.unique(queries)
    all_queries = np.concatenate([np.repeat(touched, k), queries])
    all_rows = np.concatenate([found[touched].ravel(), columns + start])
    all_scores = np.concatenate([scores[touched].ravel(), tile[queries, columns]])
    order = np.lexsort((-all_scores, all_queries))
    chosen = order[np.searchsorted(all_queries[order], touched)[:, None] + np.arange(k)]
    found[touched], scores[touched] = all_rows[chosen], all_scores[chosen]
