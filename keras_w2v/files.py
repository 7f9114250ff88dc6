"""Opening files: text in any compression, and writes that land whole or not at all."""

import codecs
import glob
import io
import lzma
import os
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import webencodings
from xopen import xopen

PathLike = str | os.PathLike[str]
COMPRESSIONS = (".gz", ".bz2", ".xz")
_READ_SIZE = 1 << 22
_DAMAGED = (EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)


def format_suffix(name: PathLike) -> str:
    """The extension that names the format: `.csv` for `table.CSV.gz`."""
    path = Path(Path(name).name.lower())
    return (Path(path.stem) if path.suffix in COMPRESSIONS else path).suffix


@contextmanager
def naming_damage(path: PathLike) -> Iterator[None]:
    """Turns a decompressor's error into one that names the file."""
    try:
        yield
    except (*_DAMAGED, OSError) as error:
        if getattr(error, "errno", None):  # the system's fault, not the file's
            raise
        raise ValueError(f"{path} is cut off or damaged ({error}). Copy it again.") from error


@contextmanager
def open_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """Opens a plain or compressed file. An error while it is read names the file."""
    with xopen(path, "rb", threads=0) as stream, naming_damage(path):
        yield stream


def check_encoding(encoding: str) -> str:
    """Returns `encoding`, if Python knows it."""
    try:
        return codecs.lookup(encoding).name
    except LookupError:
        raise ValueError(f"encoding={encoding!r} is not known. Try 'cp1252'.") from None


def decode(
    stream: IO[bytes], name: PathLike, encoding: str, errors: str = "strict"
) -> Iterator[str]:
    """Yields text in chunks, with \\n line ends. A byte-order mark overrides `encoding`."""
    fallback = webencodings.Encoding(encoding, codecs.lookup(check_encoding(encoding)))
    decoder = io.IncrementalNewlineDecoder(webencodings.IncrementalDecoder(fallback, errors), True)
    try:
        while data := stream.read(_READ_SIZE):
            yield decoder.decode(data)
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        raise ValueError(
            f"{name} is not {encoding} text ({error}). If it is text, name its encoding, as in "
            "encoding='cp1252' (--encoding on the command line)."
        ) from None


def read_lines(path: PathLike, encoding: str = "utf-8") -> list[str]:
    """The lines of a small text file, whichever line ends it uses."""
    with open_bytes(path) as stream:
        return "".join(decode(stream, path, encoding)).split("\n")


def check_writable(path: PathLike) -> None:
    """Fails now if a file could not be written at `path` later."""
    path = Path(path)
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give the name of a file.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise PermissionError(f"Cannot write {path}: {folder} is not a writable folder.")


def draft_beside(path: Path) -> Path:
    """An unused hidden name in the same folder, with the same extensions."""
    return path.with_name(f".draft-{secrets.token_hex(4)}.{path.name}")


def remove_drafts(path: Path) -> None:
    """Removes what killed writers of `path` have left behind."""
    for draft in path.parent.glob(f".draft-????????.{glob.escape(path.name)}"):
        draft.unlink()


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Gives a draft path, with the same extensions, that replaces `path` once written in full."""
    check_writable(path)
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_beside(target.with_name(Path(path).name))
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def create_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """Writes a file atomically, compressed if its extension says so."""
    with atomic_path(path) as draft, xopen(draft, "wb", threads=0) as stream:
        yield stream
