"""How busy each row is, and the shorter steps that the very busiest need."""

from typing import NamedTuple

import numpy as np

from keras_w2v.engines.native.records import GROUP, Scales, Spellings, Windows
from keras_w2v.layers import HierarchicalSoftmax, NegativeSampling

# The most that rate x updates may reach, over updates that do not see one another.
_INPUT_TRAVEL, _OUTPUT_TRAVEL, _WINDOW_TRAVEL = 0.3, 0.6, 0.3
_SPELLING_TRAVEL = 0.011


class Uses(NamedTuple):
    """The updates that each row of each table gets from one position, on average."""

    inputs: np.ndarray
    outputs: np.ndarray
    ngrams: np.ndarray
    overlap: float  # how far one word's step moves another word, through shared n-grams


def _mean_context(windows: Windows) -> float:
    reaches = [reach for reach in (windows.before, windows.after) if reach]
    return sum((reach + 1) / 2 if windows.shrink else reach for reach in reaches)


def expected_uses(
    counts: np.ndarray,
    layer: HierarchicalSoftmax | NegativeSampling,
    windows: Windows,
    spellings: Spellings,
) -> Uses:
    shares = counts * windows.keep / np.dot(counts, windows.keep)
    context = _mean_context(windows)
    if isinstance(layer, NegativeSampling):
        outputs = shares + layer.negatives * layer.noise.probabilities
    else:
        outputs = layer.tree.node_shares(shares)
    ngrams: np.ndarray = np.zeros(1)
    overlap = 0.0
    if len(spellings.rows):
        lengths = np.diff(spellings.offsets)
        # A row is one of several in a mean, so an update takes it less far towards its optimum.
        ngrams = np.bincount(spellings.rows, np.repeat(shares * context / (lengths + 1), lengths))
        overlap = np.dot(np.repeat(shares, lengths), ngrams[spellings.rows]) / context
    return Uses(shares * context, outputs * (1 if windows.averaged else context), ngrams, overlap)


def stable_scales(uses: Uses, windows: Windows, rate: float, targets: int, is_tree: bool) -> Scales:
    """1 for ordinary text. A word that fills much of the text takes shorter steps.

    The kernel works out a few positions' updates before it makes any. If most of them fall on one
    row, their sum overshoots. A tree's root is always that busy, and holds once the inputs do.
    In skip-gram a whole window falls on each output row, so a wide one shortens every step.
    There the words in the ring also push their shared n-grams all one way.
    """
    in_ring = 1 if windows.last_only else min(windows.before + windows.after + 2, targets)
    in_group = min(GROUP if windows.averaged else GROUP // 2, targets)
    inputs = _INPUT_TRAVEL / np.maximum(rate * in_ring * uses.inputs, _INPUT_TRAVEL)
    outputs = _OUTPUT_TRAVEL / max(rate * in_group * uses.outputs.max(), _OUTPUT_TRAVEL)
    at_once = 1 if windows.averaged else _mean_context(windows)
    wide = _WINDOW_TRAVEL / max(rate * at_once, _WINDOW_TRAVEL)
    crowding = 0 if windows.averaged else rate * at_once * in_ring * uses.overlap
    inputs = np.minimum(inputs, _SPELLING_TRAVEL / max(crowding, _SPELLING_TRAVEL))
    return Scales(
        np.minimum(inputs, wide).astype(np.float32), float(min(1 if is_tree else outputs, wide))
    )
