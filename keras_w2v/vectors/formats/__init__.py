"""Vector files. Each format's module has `read` and `write`."""

from pathlib import Path

from keras_w2v.arguments import check_choice
from keras_w2v.files import PathLike, format_suffix
from keras_w2v.vectors.formats import binary, own, text
from keras_w2v.vectors.formats.contents import Contents, Decoding

FORMATS = ("keras_w2v", "binary", "text", "glove")
_SUFFIXES = {
    ".w2v": "keras_w2v",
    ".bin": "binary",
    ".txt": "text",
    ".vec": "text",
    ".glove": "glove",
}


def choose_format(path: PathLike, format: str | None) -> str:
    """`format`, or else the one that the extension stands for."""
    if format is not None:
        return check_choice("format", format, FORMATS)
    if format_suffix(path) == ".keras":
        raise ValueError(f"{path} names a model, not vectors. Use load_model or model.save.")
    if format_suffix(path) not in _SUFFIXES:
        raise ValueError(
            f"The extension of {Path(path).name!r} names no vector format. Use one of "
            f"{', '.join(_SUFFIXES)}, or pass format= (--format) with one of {', '.join(FORMATS)}."
        )
    return _SUFFIXES[format_suffix(path)]


def read(path: PathLike, format: str | None, decoding: Decoding) -> Contents:
    if not Path(path).is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}. Check the path.")
    match choose_format(path, format):
        case "keras_w2v":
            return own.read(path)
        case "binary":
            return binary.read(path, decoding)
        case chosen:
            return text.read(path, decoding, may_have_header=chosen == "text")


def write(path: PathLike, format: str | None, contents: Contents) -> None:
    match choose_format(path, format):
        case "keras_w2v":
            own.write(path, contents)
        case "binary":
            binary.write(path, contents)
        case chosen:
            text.write(path, contents, has_header=chosen == "text")
