"""Word counts as an argument and as a stored value."""

import base64
import zlib

import numpy as np
from numpy.typing import ArrayLike


def check_counts(counts: ArrayLike) -> np.ndarray:
    """Returns one count per word as float64, so that shares of a whole serve as well."""
    values = np.asarray(counts)
    if values.ndim != 1 or values.dtype.kind not in "iuf":
        raise TypeError(
            f"counts has shape {values.shape} and type {values.dtype}. "
            "Pass one number per word, such as vocabulary.counts."
        )
    if len(values) < 2:
        raise ValueError(
            f"There must be at least two words to tell apart, but counts has {len(values)}. "
            "Supply more varied text, or lower min_count."
        )
    if not np.isfinite(values).all() or values.min() < 0 or values.max() == 0:
        raise ValueError("counts must be finite, none below zero and at least one above it.")
    return values.astype(np.float64)


def pack_counts(counts: np.ndarray) -> str:
    """Counts as one string: Keras takes seconds over a config list of a million numbers."""
    return base64.b64encode(zlib.compress(counts.astype("<f8").tobytes())).decode()


def unpack_counts(packed: str) -> np.ndarray:
    """The inverse of `pack_counts`."""
    return np.frombuffer(zlib.decompress(base64.b64decode(packed)), "<f8")
