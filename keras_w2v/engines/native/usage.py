"""How busy each row is, and the shorter steps that the very busiest need."""

from typing import NamedTuple

import numpy as np

from keras_w2v.engines.native.records import GROUP, Scales, Spellings, Windows
from keras_w2v.layers import HierarchicalSoftmax, NegativeSampling

# The most that rate x updates may reach, over updates that do not see one another.
_INPUT_TRAVEL, _OUTPUT_TRAVEL = 0.3, 0.6


class Uses(NamedTuple):
    """The updates that each row of each table gets from one position, on average."""

    inputs: np.ndarray
    outputs: np.ndarray
    ngrams: np.ndarray


def expected_uses(
    counts: np.ndarray,
    layer: HierarchicalSoftmax | NegativeSampling,
    windows: Windows,
    spellings: Spellings,
) -> Uses:
    shares = counts * windows.keep / np.dot(counts, windows.keep)
    reaches = [reach for reach in (windows.before, windows.after) if reach]
    context = sum((reach + 1) / 2 if windows.shrink else reach for reach in reaches)
    if isinstance(layer, NegativeSampling):
        outputs = shares + layer.negatives * layer.noise.probabilities
    else:
        outputs = layer.tree.node_shares(shares)
    ngrams: np.ndarray = np.zeros(1)
    if len(spellings.rows):
        lengths = np.diff(spellings.offsets)
        # A row is one of several in a mean, so an update takes it less far towards its optimum.
        ngrams = np.bincount(spellings.rows, np.repeat(shares * context / (lengths + 1), lengths))
    return Uses(shares * context, outputs * (1 if windows.averaged else context), ngrams)


def stable_scales(uses: Uses, windows: Windows, rate: float, targets: int, is_tree: bool) -> Scales:
    """1 for ordinary text. A word that fills much of the text takes shorter steps.

    The kernel works out a few positions' updates before it makes any. If most of them fall on one
    row, their sum overshoots. A tree's root is always that busy, and holds once the inputs do.
    """
    in_ring = 1 if windows.last_only else min(windows.before + windows.after + 2, targets)
    in_group = min(GROUP if windows.averaged else GROUP // 2, targets)
    inputs = _INPUT_TRAVEL / np.maximum(rate * in_ring * uses.inputs, _INPUT_TRAVEL)
    outputs = _OUTPUT_TRAVEL / max(rate * in_group * uses.outputs.max(), _OUTPUT_TRAVEL)
    return Scales(inputs.astype(np.float32), 1.0 if is_tree else float(outputs))
