"""The two forms in which a source hands over its content."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from keras_w2v.files import PathLike

CHUNK_CHARACTERS = 1 << 22
CHUNK_TOKENS = 1 << 19
LONGEST_TOKEN = 100_000  # characters without white space


class Text(NamedTuple):
    """Text that ends between two tokens. A line feed ends a sentence; the chunk's end does not."""

    text: str
    origin: PathLike


class Sentences(NamedTuple):
    """Whole sentences that are already split: their tokens in one list, and each one's length."""

    tokens: Any  # a list or an Arrow array
    lengths: Any


Chunk = Text | Sentences


def too_long(origin: PathLike) -> ValueError:
    """The error for a token past the limit."""
    return ValueError(
        f"{origin} holds more than {LONGEST_TOKEN:,} characters without white space, which is the "
        "limit for one token. Remove such data, or pass a function as tokenizer= that splits it."
    )


def cut_text(parts: Iterable[str], origin: PathLike, whole_lines: bool) -> Iterator[Text]:
    """Cuts a stream of text again, so that no token (or no line) is split between two chunks."""
    separators = "\n" if whole_lines else "\n \t\u3000\u00a0"
    pending: list[str] = []
    for part in parts:
        cut = 0
        for separator in separators:
            cut = max(cut, part.rfind(separator, cut) + 1)
        if cut:
            yield Text("".join([*pending, part[:cut]]), origin)
            pending.clear()
        pending.append(part[cut:])
        if not whole_lines and sum(map(len, pending)) > LONGEST_TOKEN:
            raise too_long(origin)
    yield Text("".join([*pending, "\n"]), origin)


def join_texts(texts: Iterable[str]) -> Iterator[str]:
    """Many texts as a few long ones, in which each ends a line."""
    batch, size = [], 0
    for text in itertools.chain(texts, [None]):
        if text is not None:
            batch.append(text)
            size += len(text) + 1
        if text is None or size >= CHUNK_CHARACTERS:
            yield "\n".join([*batch, ""]).replace("\0", " ").replace("\r", "\n")
            batch, size = [], 0


def gather_sentences(sentences: Iterable[Iterable[Any]]) -> Iterator[Sentences]:
    """Collects token lists into chunks."""
    chunk = Sentences([], [])
    for sentence in sentences:
        before = len(chunk.tokens)
        chunk.tokens.extend(sentence.tolist() if hasattr(sentence, "tolist") else sentence)
        chunk.lengths.append(len(chunk.tokens) - before)
        if len(chunk.tokens) >= CHUNK_TOKENS:
            yield chunk
            chunk = Sentences([], [])
    yield chunk


def is_missing(value: Any) -> bool:
    """Whether a cell or a token is None, NaN or pandas's NA."""
    return (
        value is None
        or (isinstance(value, float) and value != value)
        or type(value).__name__ == "NAType"
    )
