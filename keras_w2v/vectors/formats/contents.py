"""What a vector file holds, and the checks that other programs' formats share."""

import re
import warnings
from typing import Any, NamedTuple

import numpy as np

from keras_w2v.files import PathLike
from keras_w2v.vectors.ngram_vectors import NgramVectors
from keras_w2v.vocabulary.tokenizer import normalize

LONGEST_ROW = 1 << 22  # bytes or characters
MOST_DIMENSIONS = 1 << 16
_HEADER = re.compile(r"\s*([0-9]{1,30})[ \t]+([0-9]{1,30})\s*")
_UNWRITABLE = re.compile("^$|[ \t\n\r\v\f\0\ud800-\udfff]|^\ufeff")


class Contents(NamedTuple):
    words: list[Any]
    matrix: np.ndarray
    tokenizer: str
    ngrams: NgramVectors | None = None


class Decoding(NamedTuple):
    """The arguments of `bytes.decode`."""

    encoding: str
    errors: str


def parse_header(line: str, path: PathLike) -> tuple[int, int] | None:
    """The rows and dimensions that a first line promises, if it is a header."""
    match = _HEADER.fullmatch(line)
    if match and not 0 < int(match[2]) <= MOST_DIMENSIONS:
        raise ValueError(
            f"{path}, line 1: the header gives {match[2]} dimensions, and a vector may have 1 to "
            f"{MOST_DIMENSIONS:,}. If the file has no header, pass format='glove'."
        )
    return (int(match[1]), int(match[2])) if match else None


def spelled_words(words: list[Any], path: PathLike) -> list[str]:
    """The words as text, if a format that separates them by white space can hold them all."""
    spelled = list(map(str, words))
    for word in filter(_UNWRITABLE.search, spelled):
        raise ValueError(
            f"{path} cannot hold the word {word!r:.60}: in this format a word is not empty and has "
            "no white space. Save as .w2v, which keeps any word."
        )
    return spelled


def assemble(
    path: PathLike, words: list[str], data: bytearray, dim: int, promised: int | None
) -> Contents:
    """Checks what was read against the header. Of a word that is listed twice, the first stands."""
    if promised not in (None, len(words)):
        raise ValueError(
            f"{path}: the header promises {promised:,} rows, but the file ends after row "
            f"{len(words):,}. It is cut off, or its first line is wrong."
        )
    if not words:
        raise ValueError(f"{path} holds no vectors.")
    matrix = np.frombuffer(data, "<f4").reshape(-1, dim)
    if len(set(words)) < len(words):
        rows = sorted(dict(zip(reversed(words), reversed(range(len(words))), strict=True)).values())
        repeats = len(words) - len(rows)
        warnings.warn(f"{path} repeats {repeats} words. Each keeps its first vector.", stacklevel=5)
        words, matrix = [words[row] for row in rows], matrix[rows]
    joined = "\n".join(words)
    return Contents(
        words, matrix, "words" if normalize(joined, "words") == joined else "whitespace"
    )
