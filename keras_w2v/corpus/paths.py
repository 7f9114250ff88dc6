"""From paths, folders, globs and archives to streams of bytes."""

import glob
import os
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePath
from typing import IO, TypeVar

from keras_w2v.files import PathLike, naming_damage, open_bytes

T = TypeVar("T")
STANDARD_INPUT = "-"


def _is_visible(relative: PurePath) -> bool:
    return not any(part.startswith(".") or part == "__MACOSX" for part in relative.parts)


def _files_of(path: PathLike) -> list[Path]:
    """A file, the visible files below a folder, or the matches of a glob, in sorted order."""
    whole = Path(path).expanduser()
    if path == "":
        files = []
    elif whole.is_dir():
        below = sorted(whole.rglob("*"))
        files = [each for each in below if each.is_file() and _is_visible(each.relative_to(whole))]
    elif os.path.exists(whole) or path == STANDARD_INPUT:  # noqa: PTH110 (a text may be too long for Path)
        files = [whole]
    else:
        matches = sorted(glob.glob(str(whole), recursive=True))  # noqa: PTH207 (may be absolute)
        files = list(dict.fromkeys(file for match in matches for file in _matched(Path(match))))
    if not files:
        raise FileNotFoundError(
            f"There is no file at {str(path)!r:.200}. Check the path. To pass a text itself, put "
            "it in a list."
        )
    return files


def _matched(path: Path) -> list[Path]:
    return [] if path.is_dir() and not any(path.iterdir()) else _files_of(path)


def read_each(
    paths: Iterable[PathLike], read: Callable[[IO[bytes], str], Iterator[T]]
) -> Iterator[T]:
    """Calls `read(stream, name)` on every file and every member of a zip file."""
    for file in [file for path in paths for file in _files_of(path)]:
        if str(file) == STANDARD_INPUT:
            yield from read(sys.stdin.buffer, "Standard input")
        elif file.suffix.lower() == ".zip":
            with naming_damage(file), zipfile.ZipFile(file) as archive:
                for name in sorted(archive.namelist()):
                    if not name.endswith("/") and _is_visible(PurePath(name)):
                        with archive.open(name) as stream:
                            yield from read(stream, f"{file}/{name}")
        else:
            with open_bytes(file) as stream:
                yield from read(stream, str(file))
