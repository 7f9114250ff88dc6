"""word2vec's binary format: a text header, and then each word, a space and its float32 values."""

from keras_w2v.files import PathLike, create_bytes, open_bytes
from keras_w2v.vectors.formats.contents import (
    LONGEST_ROW,
    Contents,
    Decoding,
    assemble,
    parse_header,
    spelled_words,
)

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_READ_SIZE = 1 << 18  # small enough to stay in the cache between the read and the copy


def write(path: PathLike, contents: Contents) -> None:
    words = spelled_words(contents.words, path)
    with create_bytes(path) as stream:
        stream.write(f"{len(words)} {contents.matrix.shape[1]}\n".encode())
        for word, row in zip(words, contents.matrix.astype("<f4", copy=False), strict=True):
            stream.write(b"%s %s\n" % (word.encode(), row.tobytes()))


def read(path: PathLike, decoding: Decoding) -> Contents:
    words: list[bytes] = []
    data, buffer = bytearray(), b""
    with open_bytes(path) as stream:
        promised, dim = _read_header(stream.readline(100), path)
        size = 4 * dim
        while len(buffer) <= LONGEST_ROW and (more := stream.read(_READ_SIZE)):
            buffer += more
            view, start, last = memoryview(buffer), 0, max(len(buffer) - size, 0)
            while (space := buffer.find(b" ", start, last)) >= 0:
                words.append(buffer[start:space])
                start = space + 1 + size
                data += view[space + 1 : start]
            buffer = buffer[start:]
    if buffer.strip(b"\r\n"):
        raise ValueError(
            f"{path}: row {len(words) + 1:,} of {promised:,} is incomplete. The file is cut off, "
            "or it is text, for which pass format='text'."
        )
    return assemble(path, _decoded(words, path, decoding), data, dim, promised)


def _read_header(line: bytes, path: PathLike) -> tuple[int, int]:
    header = parse_header(line.decode("utf-8-sig", "replace"), path)
    if header is None:
        kind = "a fastText model" if line.startswith(_FASTTEXT_MAGIC) else "not a word2vec file"
        raise ValueError(
            f"{path} is {kind}: line 1 should give the rows and dimensions, but begins with "
            f"{line[:12]!r}. For fastText, load the .vec file that comes with the model."
        )
    return header


def _decoded(words: list[bytes], path: PathLike, decoding: Decoding) -> list[str]:
    # word2vec.c ends each row with a line feed, and gensim does not.
    joined = (b" " + b" ".join(words)).replace(b" \n", b" ")
    try:
        return joined.decode(*decoding).split(" ")[1 : 1 + len(words)]
    except UnicodeDecodeError as error:
        row = joined.count(b" ", 0, error.start)
        raise ValueError(
            f"{path}, row {row:,}: the word {words[row - 1][:40]!r} is not {decoding.encoding}. "
            "Pass the right encoding=, or errors='replace' if word2vec.c cut long words short."
        ) from None
