"""Our own files: a line that names the kind and version, a line of JSON, and arrays to map."""

import json
import math
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from keras_w2v.files import COMPRESSIONS, PathLike, create_bytes, open_bytes

_ALIGNMENT = 64
_TYPES = ("<f4", "<i4")
_SLICE = 1 << 22  # values that are written at a time


def write_mapped(
    path: PathLike,
    kind: str,
    version: int,
    header: dict[str, Any],
    arrays: Mapping[str, np.ndarray],
) -> None:
    """Writes float32 and int32 arrays under a header of JSON values."""
    layout = {name: [array.dtype.str, array.shape] for name, array in arrays.items()}
    text = f"keras_w2v {kind} {version}\n{json.dumps({**header, 'arrays': layout})}"
    with create_bytes(path) as stream:
        stream.write((text + " " * (-(len(text) + 1) % _ALIGNMENT) + "\n").encode("ascii"))
        for array in arrays.values():
            flat = array.reshape(-1)
            for start in range(0, len(flat), _SLICE):
                stream.write(flat[start : start + _SLICE].tobytes())


@contextmanager
def read_mapped(
    path: PathLike, kind: str, version: int
) -> Iterator[tuple[dict[str, Any], dict[str, np.ndarray]]]:
    """Gives the header and the read-only arrays. An error in their use is blamed on the file."""
    with open_bytes(path) as stream:
        first = stream.readline(64)
        *name, found = first.decode("ascii", "replace").split() or [""]
        if name != ["keras_w2v", kind] or not found.isdigit():
            raise ValueError(
                f"{path} is not a keras_w2v {kind} file: it begins with {first[:20]!r}."
            )
        if int(found) > version:
            raise ValueError(
                f"{path} has format version {found}, and this keras_w2v reads up to version "
                f"{version}. Upgrade keras_w2v."
            )
        second = stream.readline()
        if Path(path).suffix.lower() in COMPRESSIONS:
            data = np.frombuffer(stream.read(), np.uint8)
        else:
            data = np.memmap(os.fspath(path), np.uint8, "r")[len(first) + len(second) :]
    try:
        header = json.loads(second)
        yield header, _arrays(data, header["arrays"])
    except (ValueError, KeyError, TypeError, IndexError, AttributeError) as error:
        raise ValueError(f"{path} is cut off or damaged: {error}") from None


def _arrays(data: np.ndarray, layout: dict[str, Any]) -> dict[str, np.ndarray]:
    ends = np.cumsum([0, *(4 * math.prod(shape) for _, shape in layout.values())])
    if ends[-1] != len(data) or any(kind not in _TYPES for kind, _ in layout.values()):
        raise ValueError(
            f"its header promises {ends[-1]:,} bytes of data, and it has {len(data):,}."
        )
    parts = zip(layout.items(), np.split(np.asarray(data), ends[1:-1]), strict=True)
    return {name: part.view(kind).reshape(shape) for (name, (kind, shape)), part in parts}
