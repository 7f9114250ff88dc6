"""From a chunk to numbered tokens.

Arrow splits at white space and finds the distinct pieces. The tokenizer's rules then run on those
alone, which is a small fraction of the text.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from keras_w2v.corpus.chunks import LONGEST_TOKEN, Chunk, Sentences, Text, too_long
from keras_w2v.vocabulary.tokenizer import split_keeping_line_ends

Tokenizer = str | Callable[[str], Iterable[Any]]
_LINE_END = "\0"  # no source passes it on, and Arrow takes it for a piece like any other


class Numbered(NamedTuple):
    """A chunk as `words[indices]`. A word may be listed twice, and `None` ends a sentence."""

    words: list[Any]
    indices: np.ndarray
    is_text: bool = True


def number_tokens(chunk: Chunk, tokenizer: Tokenizer) -> Numbered:
    """Splits a chunk with a named tokenizer, unless it is split already."""
    if isinstance(chunk, Sentences):
        return _number_sentences(chunk)
    assert isinstance(tokenizer, str)
    return _number_text(chunk, tokenizer)


def call_tokenizer(chunk: Text, tokenizer: Callable[[str], Iterable[Any]]) -> Iterable[Any]:
    """Yields the user's tokens for each line."""
    for line in chunk.text.split("\n"):
        if line and not line.isspace():
            tokens = tokenizer(line)
            if isinstance(tokens, str) or not isinstance(tokens, Iterable):
                raise TypeError(f"tokenizer returned {tokens!r:.60}. It must return a token list.")
            yield tokens


def _number_text(chunk: Text, tokenizer: str) -> Numbered:
    spaced = chunk.text.replace("\n", f" {_LINE_END} ").encode(errors="replace")
    text = pa.array([spaced], pa.large_binary()).view(pa.large_string())
    encoded = pc.ascii_split_whitespace(text).flatten().dictionary_encode()
    if pc.max(pc.utf8_length(encoded.dictionary)).as_py() > LONGEST_TOKEN:
        pieces = (run for piece in encoded.dictionary.to_pylist() for run in piece.split())
        if max(map(len, pieces)) > LONGEST_TOKEN:
            raise too_long(chunk.origin)

    # Line feeds keep the pieces apart while one call tokenizes them all.
    listed = "\n".join([*encoded.dictionary.to_pylist(), ""]).replace(_LINE_END, "x")
    tokens = np.array(split_keeping_line_ends(listed, tokenizer), object)
    is_end = tokens == "\n"
    ends = np.flatnonzero(is_end)
    ends -= np.arange(len(ends))
    words = tokens[~is_end].tolist()
    line_end = pc.index(encoded.dictionary, _LINE_END).as_py()
    if line_end >= 0:
        words[ends[line_end] - 1] = None

    if np.array_equal(ends, np.arange(1, len(ends) + 1)):  # each piece is one word
        return Numbered(words, encoded.indices.to_numpy())
    offsets = np.concatenate([[0], ends]).astype(np.int32)
    words_of_pieces = pa.ListArray.from_arrays(offsets, np.arange(len(words), dtype=np.int32))
    return Numbered(words, words_of_pieces.take(encoded.indices).flatten().to_numpy())


def _number_sentences(chunk: Sentences) -> Numbered:
    tokens = chunk.tokens
    if isinstance(tokens, list):
        rows: dict[Any, int] = dict.fromkeys(tokens, 0)
        rows.update(zip(rows, range(len(rows)), strict=True))
        words, indices = (
            list(rows),
            np.fromiter(map(rows.__getitem__, tokens), np.int32, len(tokens)),
        )
    else:
        encoded = tokens.dictionary_encode(null_encoding="encode")
        words, indices = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    ends = np.cumsum(chunk.lengths, dtype=np.int64)
    is_missing = np.array([word is None or word != word for word in words], bool)
    indices = np.insert(indices, ends, len(words))
    if is_missing.any():
        indices = indices[~np.append(is_missing, False)[indices]]
        words = [None if missing else word for word, missing in zip(words, is_missing, strict=True)]
    return Numbered([*words, None], indices, is_text=False)
