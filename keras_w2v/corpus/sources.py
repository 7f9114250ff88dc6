"""From whatever the user passed as `source` to chunks of text or tokens."""

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from keras_w2v.corpus.chunks import CHUNK_CHARACTERS, Chunk, cut_text, gather_sentences
from keras_w2v.files import PathLike, decode, open_bytes


@dataclass(frozen=True)
class SourceReader:
    """Reads any source once."""

    encoding: str
    whole_lines: bool

    def read(self, source: Any) -> Iterator[Chunk]:
        if isinstance(source, str | os.PathLike):
            return self._read_paths([source])
        if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
            raise TypeError(
                f"source is of type {type(source).__name__}. Pass a path, or an iterable of texts "
                "or of token lists."
            )
        return self._read_items(source)

    def _read_paths(self, paths: Iterable[PathLike]) -> Iterator[Chunk]:
        files = list(map(Path, paths))
        for path in files:
            if not path.exists():
                raise FileNotFoundError(f"There is no file {str(path)!r}. Check the path.")
        for path in files:
            with open_bytes(path) as stream:
                yield from self._read_text(stream, path)

    def _read_text(self, stream: IO[bytes], name: PathLike) -> Iterator[Chunk]:
        for chunk in cut_text(decode(stream, name, self.encoding), name, self.whole_lines):
            yield chunk

    def _read_items(self, items: Iterable[Any]) -> Iterator[Chunk]:
        for kind, run in itertools.groupby(items, _kind_of):
            if kind == "path":
                yield from self._read_paths(run)
            elif kind == "text":
                yield from cut_text(_join_texts(run), "A text", self.whole_lines)
            else:
                yield from gather_sentences(run)


def _kind_of(item: Any) -> str:
    if isinstance(item, str):
        return "text"
    if isinstance(item, os.PathLike):
        return "path"
    if isinstance(item, Iterable):
        return "tokens"
    raise TypeError(f"source holds {item!r}. Each item must be a text, a token list or a Path.")


def _join_texts(texts: Iterable[str]) -> Iterator[str]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1
        if size >= CHUNK_CHARACTERS:
            yield "\n".join([*batch, ""]).replace("\0", " ")
            batch, size = [], 0
    yield "\n".join(batch).replace("\0", " ")
