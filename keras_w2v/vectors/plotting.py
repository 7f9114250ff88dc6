"""A labelled map of a few words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from keras_w2v.vectors.search import unit


def new_axes() -> Any:
    """The axes of a new matplotlib figure."""
    try:
        from matplotlib import pyplot
    except ImportError:
        raise ImportError("Plots need matplotlib: pip install 'keras-w2v[plot]'") from None
    return pyplot.subplots(layout="constrained")[1]


def plot_words(words: Sequence[Any], vectors: np.ndarray, axes: Any) -> Any:
    """Draws two-dimensional vectors as they are, and others on their two principal axes."""
    points = vectors
    if vectors.shape[1] != 2:
        centred = unit(vectors) - unit(vectors).mean(axis=0)
        left, sizes, _ = np.linalg.svd(centred, full_matrices=False)
        points = np.pad(left * sizes, ((0, 0), (0, 1)))[:, :2]
    axes = axes or new_axes()
    axes.scatter(*points.T, s=14)
    for word, point in zip(words, points, strict=True):
        axes.annotate(str(word), point, xytext=(4, 3), textcoords="offset points", parse_math=False)
    return axes
