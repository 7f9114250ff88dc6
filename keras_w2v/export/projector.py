"""Files for the TensorBoard Projector."""

import re
import time
from collections.abc import Iterable
from pathlib import Path

from keras_w2v.arguments import check_integer
from keras_w2v.files import PathLike, check_writable, create_bytes
from keras_w2v.vectors.formats.text import format_rows
from keras_w2v.vectors.word_vectors import WordVectors, check_vectors

CONFIG, _VECTORS, _LABELS = "projector_config.pbtxt", "vectors.tsv", "metadata.tsv"
_UNPRINTABLE = re.compile("[\0-\x1f\x7f\x85\u2028\u2029\ufeff\ud800-\udfff]")
_NUMBER = re.compile(
    r"\s*([+-]?(Infinity|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)|0[xXoObB][\da-fA-F]+)\s*"
)
_PLAIN_INTEGER = re.compile(r"0|-?[1-9]\d{0,14}")


def label_of(word: str | int) -> str:
    r"""A word as one line that the browser shows as text.

    The Projector has no quoting, drops blank lines, and turns "007" into 7. So control characters
    are escaped, a blank word is quoted, and an invisible word joiner follows such a number.

    >>> [label_of(word) for word in ["cat", "a\tb", " ", "007", "1999"]]
    ['cat', 'a\\tb', "' '", '007\u2060', '1999']
    """
    label = _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(word))
    if not label.strip():
        return ascii(label)
    return label + "\u2060" * bool(_NUMBER.fullmatch(label) and not _PLAIN_INTEGER.fullmatch(label))


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with create_bytes(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)


def export_projector(
    vectors: WordVectors, path: PathLike, *, max_vocabulary: int | None = 100_000
) -> None:
    """Writes a folder for `tensorboard --logdir path`, which may be moved afterwards.

    Its `vectors.tsv` and `metadata.tsv` also load in the standalone projector. Only the first
    `max_vocabulary` words are written; the default is as many as the browser loads.
    """
    check_vectors(vectors)
    if max_vocabulary is not None:
        check_integer("max_vocabulary", max_vocabulary)
    folder = Path(path)
    check_writable(folder / CONFIG)
    from google.protobuf import text_format
    from tensorboard.compat.proto.event_pb2 import Event
    from tensorboard.plugins.projector.projector_config_pb2 import ProjectorConfig
    from tensorboard.summary.writer.record_writer import RecordWriter

    config = ProjectorConfig()
    if (folder / CONFIG).exists():  # other embeddings may be listed there
        text_format.Parse((folder / CONFIG).read_text(encoding="utf-8"), config)
    others = [each for each in config.embeddings if each.tensor_path != _VECTORS]
    del config.embeddings[:]
    config.embeddings.add(tensor_name="words", tensor_path=_VECTORS, metadata_path=_LABELS)
    config.embeddings.extend(others)

    _write_lines(folder / _VECTORS, format_rows(vectors.matrix[:max_vocabulary], "\t"))
    _write_lines(folder / _LABELS, map(label_of, vectors.words[:max_vocabulary]))
    _write_lines(folder / CONFIG, [text_format.MessageToString(config)])
    if not any(folder.glob("*tfevents*")):  # without one, TensorBoard overlooks a subfolder
        with (folder / "events.out.tfevents.0.projector").open("wb") as stream:
            event = Event(wall_time=time.time(), file_version="brain.Event:2")
            RecordWriter(stream).write(event.SerializeToString())
