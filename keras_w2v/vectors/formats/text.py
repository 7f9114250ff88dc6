"""A word and its numbers on each line: word2vec text and fastText `.vec`, or headerless GloVe."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from keras_w2v.files import PathLike, create_bytes, decode, open_bytes
from keras_w2v.vectors.formats.contents import (
    LONGEST_ROW,
    Contents,
    Decoding,
    assemble,
    parse_header,
    spelled_words,
)

_VALUES_AT_ONCE = 1 << 20


def format_rows(matrix: np.ndarray, separator: str) -> Iterator[str]:
    """Each row as the shortest numbers that read back as the same float32 values."""
    import pyarrow as pa
    import pyarrow.compute as pc

    step = max(1, _VALUES_AT_ONCE // matrix.shape[1])
    for start in range(0, len(matrix), step):
        numbers = pa.array(matrix[start : start + step].reshape(-1)).cast(pa.string())
        offsets = np.arange(0, len(numbers) + 1, matrix.shape[1], dtype=np.int32)
        yield from pc.binary_join(pa.ListArray.from_arrays(offsets, numbers), separator).to_pylist()


def write(path: PathLike, contents: Contents, has_header: bool) -> None:
    words = spelled_words(contents.words, path)
    with create_bytes(path) as stream:
        if has_header:
            stream.write(f"{len(words)} {contents.matrix.shape[1]}\n".encode())
        for word, row in zip(words, format_rows(contents.matrix, " "), strict=True):
            stream.write(f"{word} {row}\n".encode())


def _numbered_lines(parts: Iterable[str], path: PathLike) -> Iterator[list[tuple[int, str]]]:
    """Groups of `(line number, line)`, without blank lines and trailing spaces."""
    rest, count = "", 0
    for part in itertools.chain(parts, ["\n"]):
        *lines, rest = (rest + part).split("\n")
        if len(rest) > LONGEST_ROW or "\0" in part:
            raise ValueError(
                f"{path}, near line {count + 1:,}: this is not a text file of vectors. If it is "
                "word2vec's binary format, pass format='binary'."
            )
        stripped = enumerate((line.strip(" \t\v\f") for line in lines), count + 1)
        count += len(lines)
        if group := [entry for entry in stripped if entry[1]]:
            yield group


def _parse(group: list[tuple[int, str]], dim: int, path: PathLike) -> tuple[list[str], Any]:
    import pyarrow as pa
    import pyarrow.compute as pc

    # Only ASCII white space separates: real words hold no-break spaces.
    fields = pc.ascii_split_whitespace(pa.array([line for _, line in group], pa.large_string()))
    dims = pc.list_value_length(fields).to_numpy() - 1
    dim = dim or max(int(dims[0]), 1)
    for index in np.flatnonzero(dims != dim):
        raise ValueError(
            f"{path}, line {group[index][0]:,}: {group[index][1][:30]!r} has {dims[index]} values "
            f"after its word, where {dim} are expected. The row is cut off or its word has a space."
        )
    numbers = pc.list_slice(fields, 1)
    try:
        values = numbers.flatten().cast(pa.float32()).to_numpy().reshape(-1, dim)
    except pa.ArrowInvalid as error:
        if len(group) == 1:
            raise ValueError(f"{path}, line {group[0][0]:,}: {error!s:.100}.") from None
        for half in (group[: len(group) // 2], group[len(group) // 2 :]):
            _parse(half, dim, path)  # halving finds the line
        raise
    for index in np.flatnonzero(~np.isfinite(values).all(axis=1)):
        raise ValueError(f"{path}, line {group[index][0]:,}: the vector holds NaN or infinity.")
    return pc.list_element(fields, 0).to_pylist(), values


def read(path: PathLike, decoding: Decoding, may_have_header: bool) -> Contents:
    words: list[str] = []
    data, promised, dim = bytearray(), None, 0
    with open_bytes(path) as stream:
        for index, group in enumerate(_numbered_lines(decode(stream, path, *decoding), path)):
            if index == 0 and may_have_header and (header := parse_header(group[0][1], path)):
                (promised, dim), group = header, group[1:]
            if group:
                found, values = _parse(group, dim, path)
                words += found
                data += values.data.cast("B")
                dim = values.shape[1]
    return assemble(path, words, data, dim, promised)
