"""From chunks to numbered tokens.

Arrow splits the text at white space and finds the distinct pieces, on several threads. The
tokenizer's rules then run on those alone, which is a small fraction of the text.
"""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from keras_w2v.corpus.chunks import (
    LONGEST_TOKEN,
    Chunk,
    Sentences,
    Text,
    gather_sentences,
    is_missing,
    too_long,
)
from keras_w2v.vocabulary.tokenizer import split_keeping_line_ends

Tokenizer = str | Callable[[str], Iterable[Any]]
_LINE_END = "\0"  # no source passes it on, and Arrow takes it for a piece like any other
_THREADS = 2  # the Python share of the work would not feed more
_GROUP_BYTES = 1 << 27  # of split text that is tokenized together


class Part(NamedTuple):
    """A stretch of text as `table[indices]`, where `table` holds indices into a list of words."""

    table: np.ndarray
    indices: np.ndarray


class Numbered(NamedTuple):
    """Some text. A word may be listed twice, and `None` ends a sentence."""

    words: list[Any]
    parts: Iterable[Part]
    is_text: bool  # the words are spelled as the named tokenizer spells


def number_tokens(chunks: Iterable[Chunk], tokenizer: Tokenizer) -> Iterator[Numbered]:
    """Splits the chunks that are not split already."""
    for is_text, run in itertools.groupby(chunks, lambda chunk: isinstance(chunk, Text)):
        listed: Iterable[Any] = run
        if is_text and isinstance(tokenizer, str):
            yield from (_tokenize(group, tokenizer) for group in _groups(_split_all(listed)))
            continue
        if is_text and callable(tokenizer):
            listed = gather_sentences(_call_tokenizer(listed, tokenizer))
        yield from map(_number_sentences, listed)


def _call_tokenizer(chunks: Iterable[Text], tokenizer: Callable[[str], Any]) -> Iterator[Any]:
    for line in (line for chunk in chunks for line in chunk.text.split("\n")):
        if line and not line.isspace():
            tokens = tokenizer(line)
            if isinstance(tokens, str) or not isinstance(tokens, Iterable):
                raise TypeError(f"tokenizer returned {tokens!r:.60}. It must return a token list.")
            yield tokens


def _split(chunk: Text) -> pa.DictionaryArray:
    spaced = chunk.text.encode(errors="replace").replace(b"\n", f" {_LINE_END} ".encode())
    offsets = pa.py_buffer(np.array([0, len(spaced)], np.int64))
    text = pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(spaced))
    encoded = pc.ascii_split_whitespace(text).values.dictionary_encode()
    lengths = pc.binary_length(encoded.dictionary).to_numpy()
    for piece in encoded.dictionary.filter(lengths > LONGEST_TOKEN).to_pylist():
        if max(map(len, piece.split()), default=0) > LONGEST_TOKEN:
            raise too_long(chunk.origin)
    return encoded


def _split_all(chunks: Iterable[Text]) -> Iterator[pa.DictionaryArray]:
    with ThreadPoolExecutor(_THREADS) as pool:
        running: deque[Future[pa.DictionaryArray]] = deque()
        for chunk in chunks:
            running.append(pool.submit(_split, chunk))
            if len(running) > _THREADS:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def _groups(arrays: Iterable[pa.DictionaryArray]) -> Iterator[list[pa.DictionaryArray]]:
    group, size = [], 0
    for array in arrays:
        group.append(array)
        size += array.indices.nbytes + 4 * array.dictionary.nbytes  # pieces become Python strings
        if size >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _tokenize(group: list[pa.DictionaryArray], tokenizer: str) -> Numbered:
    pieces = pa.concat_arrays([array.dictionary for array in group]).dictionary_encode()
    tables = np.split(
        pieces.indices.to_numpy(), np.cumsum([len(array.dictionary) for array in group])
    )

    # Line feeds keep the pieces apart while one call tokenizes them all.
    listed = "\n".join([*pieces.dictionary.to_pylist(), ""]).replace(_LINE_END, "x")
    tokens = np.array(split_keeping_line_ends(listed, tokenizer), object)
    is_end = tokens == "\n"
    offsets = np.concatenate([[0], np.flatnonzero(is_end) - np.arange(is_end.sum())])
    words = tokens[~is_end].tolist()
    line_end = pc.index(pieces.dictionary, _LINE_END).as_py()
    if line_end >= 0:
        words[offsets[line_end]] = None

    def expand(table: np.ndarray, array: pa.DictionaryArray) -> Part:
        firsts, lengths = offsets[table], offsets[table + 1] - offsets[table]
        if (lengths == 1).all():
            return Part(firsts, array.indices.to_numpy())
        starts = np.concatenate([[0], np.cumsum(lengths)])
        places = np.arange(starts[-1], dtype=np.int32)
        indices = pa.LargeListArray.from_arrays(starts, places).take(array.indices).flatten()
        return Part(places + np.repeat(firsts - starts[:-1], lengths), indices.to_numpy())

    return Numbered(words, map(expand, tables, group), True)


def _number_sentences(chunk: Sentences) -> Numbered:
    tokens = chunk.tokens
    if isinstance(tokens, list):
        try:
            rows: dict[Any, int] = dict.fromkeys(tokens, 0)
        except TypeError as error:
            raise TypeError(f"A token must be a string or an integer ({error}).") from None
        rows.update(zip(rows, range(len(rows)), strict=True))
        words, indices = (
            list(rows),
            np.fromiter(map(rows.__getitem__, tokens), np.int32, len(tokens)),
        )
    else:
        encoded = tokens.dictionary_encode(null_encoding="encode")
        words, indices = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    words = [word.decode() if type(word) is bytes else word for word in words]
    is_absent = np.array([*map(is_missing, words), False], bool)
    indices = np.insert(indices, np.cumsum(chunk.lengths, dtype=np.int64), len(words))
    if is_absent.any():
        indices = indices[~is_absent[indices]]
        words = [None if is_missing(word) else word for word in words]
    return Numbered([*words, None], [Part(np.arange(len(words) + 1), indices)], False)
