"""One column of a CSV, TSV, JSON Lines or Parquet file."""

import csv
import io
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any

import pyarrow as pa

from keras_w2v.corpus.chunks import Sentences

DELIMITERS = {".csv": ",;\t", ".tsv": "\t"}
JSON_LINES = (".jsonl", ".ndjson", ".json")
_LONGEST_ROW = 1 << 24  # bytes


def choose_column(columns: Sequence[Any], column: Any, origin: str) -> Any:
    """`column`, or the only one there is."""
    listed = ", ".join(f"{name!r:.40}" for name in columns[:30])
    if column is None and len(columns) != 1:
        raise ValueError(f"{origin} has the columns {listed}. Choose one with column= (--column).")
    if column is not None and column not in columns:
        raise ValueError(f"{origin} has no column {column!r}. Its columns are {listed}.")
    return columns[0] if column is None else column


def record_cells(records: Iterable[Mapping[Any, Any]], column: Any, origin: str) -> Iterator[Any]:
    """The cells of a column that some records may lack."""
    seen: dict[Any, None] = {}
    for record in records:
        if column is None or column not in seen:
            seen.update(dict.fromkeys(record))
        if record:
            yield record.get(choose_column(list(seen), None, origin) if column is None else column)
    if seen:
        choose_column(list(seen), column, origin)


def json_values(lines: Iterable[str], origin: str) -> Iterator[Any]:
    """The value on each line that is not blank."""
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield json.loads(line)
        except (ValueError, RecursionError) as error:
            raise ValueError(
                f"{origin}, line {number:,} is not one JSON value ({error}). "
                "Write one record a line."
            ) from None


class _Utf8Stream(io.RawIOBase):
    """Text as the stream of UTF-8 that Arrow reads."""

    def __init__(self, parts: Iterator[str]) -> None:
        self._parts, self._rest = parts, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(filter(None, self._parts), "").encode())
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def _uses_quotes(sample: str, delimiter: str) -> bool:
    """Programs quote the cells of a TSV file, while in a raw one a quote is just a character."""
    try:
        for _ in csv.reader(io.StringIO(sample), delimiter=delimiter, strict=True):
            pass
    except csv.Error as error:
        return "expected after" not in str(error) and len(sample) > _LONGEST_ROW // 8
    return True


def delimited_cells(
    parts: Iterator[str], delimiters: str, column: Any, origin: str
) -> Iterator[Any]:
    """The cells of a table whose first row names its columns. Missing ones are None."""
    from pyarrow import csv as arrow_csv

    first = next(parts).lstrip("\n")
    if not first:
        return
    header = first.partition("\n")[0][:100_000]
    splits = {mark: next(csv.reader([header], delimiter=mark)) for mark in delimiters}
    delimiter = max(splits, key=lambda mark: len(splits[mark]))
    names = [name.strip() for name in splits[delimiter]]
    alike = [name for name in names if name.lower() == str(column).lower()]  # "Text" for "text"
    chosen = choose_column(names, alike[0] if column and len(alike) == 1 else column, origin)
    quote = '"' if delimiter != "\t" or _uses_quotes(first, delimiter) else False
    stream = io.BufferedReader(_Utf8Stream(itertools.chain([first], parts, ["\n"])))
    try:
        for batch in arrow_csv.open_csv(
            stream,
            arrow_csv.ReadOptions(
                use_threads=False, block_size=_LONGEST_ROW, skip_rows=1, column_names=names
            ),
            arrow_csv.ParseOptions(
                delimiter=delimiter,
                quote_char=quote,
                newlines_in_values=True,
                invalid_row_handler=lambda row: "error" if row.text.strip() else "skip",
            ),
            arrow_csv.ConvertOptions(
                column_types={chosen: pa.string()},
                include_columns=[chosen],
                strings_can_be_null=True,
            ),
        ):
            yield from batch.column(0).to_pylist()
    except pa.ArrowInvalid as error:
        raise ValueError(
            f"{origin} is not a table with the columns {', '.join(names):.200} ({error!s:.200}). "
            "Mend the row, or name the file .txt if it is plain text."
        ) from None


def parquet_cells(stream: IO[bytes], column: Any, origin: str) -> Iterator[Any]:
    """The cells of a Parquet column. Lists of tokens come as `Sentences`, many at a time."""
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(stream)
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        for batch in file.iter_batches(4096, columns=[choose_column(names, column, origin)]):
            cells = batch.column(0)
            if hasattr(cells, "value_lengths"):
                yield Sentences(cells.flatten(), cells.value_lengths().fill_null(0).to_numpy())
            else:
                yield from cells.to_pylist()
    except pa.ArrowInvalid as error:
        raise ValueError(f"{origin} is not a whole Parquet file ({error}).") from None
