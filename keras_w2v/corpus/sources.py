"""From whatever the user passed as `source` to chunks of text or tokens."""

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any

from keras_w2v.corpus import tables
from keras_w2v.corpus.chunks import (
    Chunk,
    Sentences,
    cut_text,
    gather_sentences,
    is_missing,
    join_texts,
)
from keras_w2v.corpus.datasets import dataset_items, is_dataset
from keras_w2v.corpus.paths import read_each
from keras_w2v.corpus.splitting import Tokenizer
from keras_w2v.files import decode, format_suffix


@dataclass(frozen=True)
class SourceReader:
    """Reads any source once."""

    encoding: str
    column: Any
    tokenizer: Tokenizer

    @property
    def whole_lines(self) -> bool:
        """A tokenizer function is called with each line, so none may be cut."""
        return callable(self.tokenizer)

    def read(self, source: Any) -> Iterator[Chunk]:
        if isinstance(source, str | os.PathLike):
            return read_each([source], self._read_file)
        if is_dataset(source):
            return self._read_items(
                dataset_items(source, self.column, self.tokenizer), "The dataset"
            )
        names = getattr(source, "column_names", getattr(source, "columns", None))
        if names is not None:  # a data frame or an Arrow table
            source = source[tables.choose_column(list(names), self.column, "The table")]
        if hasattr(source, "to_pylist"):
            source = source.to_pylist()
        if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
            raise TypeError(
                f"source is of type {type(source).__name__}. Pass a path, or an iterable of texts "
                "or of token lists."
            )
        if isinstance(source, list | tuple) and source and all(map(_names_a_file, source[:20])):
            raise ValueError(
                f"source lists strings such as {source[0]!r}, which name files, but strings in a "
                "list are texts. Pass [Path(name) for name in names], a folder or a glob."
            )
        return self._read_items(source, "source")

    def _read_file(self, stream: IO[bytes], name: str) -> Iterator[Chunk]:
        suffix, parts = format_suffix(name), _without_nul(decode(stream, name, self.encoding), name)
        if suffix == ".parquet":
            return self._read_items(tables.parquet_cells(stream, self.column, name), name)
        if suffix in tables.DELIMITERS:
            cells = tables.delimited_cells(parts, tables.DELIMITERS[suffix], self.column, name)
            return self._read_items(cells, name)
        if suffix in tables.JSON_LINES:
            lines = (
                line for text, _ in cut_text(parts, name, True) for line in text.split("\n")[:-1]
            )
            return self._read_items(tables.json_values(lines, name), name)
        if self.column is not None:
            raise ValueError(
                f"column={self.column!r} needs a table, but {name} does not end in .csv, .tsv, "
                ".jsonl or .parquet. Rename the file, or leave column out."
            )
        return cut_text(parts, name, self.whole_lines)

    def _read_items(self, items: Iterable[Any], origin: str) -> Iterator[Chunk]:
        for kind, run in itertools.groupby(itertools.filterfalse(is_missing, items), _kind_of):
            if kind == "text":
                yield from cut_text(join_texts(run), origin, self.whole_lines)
            elif kind == "bytes":
                yield from self._read_items(self._decoded(run, origin), origin)
            elif kind == "tokens":
                yield from gather_sentences(run)
            elif kind == "chunk":
                yield from run
            elif kind == "record":
                cells = tables.record_cells(run, self.column, origin)
                yield from self._read_items(map(_number_as_text, cells), origin)
            elif kind == "path":
                yield from read_each(run, self._read_file)
            else:
                raise TypeError(
                    f"{origin} holds {next(run)!r:.60}. Each item must be a text, a list of tokens "
                    "or a Path. Group single item ids into one list for each session or basket."
                )

    def _decoded(self, texts: Iterable[bytes], origin: str) -> Iterator[str]:
        try:
            yield from (text.decode(self.encoding) for text in texts)
        except UnicodeError as error:
            raise ValueError(
                f"{origin} is not {self.encoding} text ({error}). Pass encoding=."
            ) from None


_KINDS = (
    (str, "text"),
    (Sentences, "chunk"),
    (list, "tokens"),
    (bytes, "bytes"),
    (Mapping, "record"),
    (os.PathLike, "path"),
    (Iterable, "tokens"),
)


def _kind_of(item: Any) -> str | None:
    for kind, name in _KINDS:
        if isinstance(item, kind):
            return name
    return None


def _number_as_text(cell: Any) -> Any:
    return str(cell) if type(cell) in (int, float) and not is_missing(cell) else cell


def _names_a_file(item: Any) -> bool:
    return isinstance(item, str) and os.path.isfile(item)  # noqa: PTH113 (Path raises on long texts)


def _without_nul(parts: Iterator[str], name: str) -> Iterator[str]:
    for part in parts:
        if "\0" in part:
            raise ValueError(
                f"{name} is not text: it holds NUL bytes. Leave out binary files. For UTF-16 "
                "without a byte-order mark, pass encoding='utf-16-le' (--encoding)."
            )
        yield part
