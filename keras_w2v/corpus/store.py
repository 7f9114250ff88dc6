"""Token ids, in a file without a name: the system removes it however the process ends."""

import tempfile
from collections.abc import Iterator

import numpy as np

GAP = -1  # stands after each sentence
SLICE = 1 << 20  # ids that are worked on at a time
_MOST_IN_MEMORY = 1 << 22


def slices(tokens: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Yields a store in parts of bounded size, each with its offset."""
    for start in range(0, len(tokens), SLICE):
        yield start, np.asarray(tokens[start : start + SLICE])


class StoreWriter:
    """Collects int32 ids, and drops the gaps that would make empty sentences."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (open until `finish`)
        self._size = 0
        self._after_gap = True

    def append(self, ids: np.ndarray) -> None:
        if not len(ids):
            return
        gaps = np.flatnonzero(ids == GAP)
        repeats = gaps[np.diff(gaps, prepend=-1 if self._after_gap else -2) == 1]
        self._after_gap = bool(ids[-1] == GAP)
        kept = np.ascontiguousarray(np.delete(ids, repeats) if len(repeats) else ids, np.int32)
        self._file.write(kept.data)
        self._size += len(kept)

    def finish(self) -> np.ndarray:
        """The ids as a read-only array, mapped from disk when they are many."""
        with self._file as file:
            file.seek(0)
            if self._size <= _MOST_IN_MEMORY:
                return np.frombuffer(file.read(), np.int32)
            return np.memmap(file, np.int32, mode="r")
