import bz2
import gzip
import io
import json
import lzma
import sys
import unicodedata
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keras_w2v import Corpus, files
from keras_w2v.corpus.chunks import LONGEST_TOKEN
from tests.support import sentences_of

LINES = ["Don’t stop, École!", "한국어 हिन्दी"]
TEXT = "\n".join(LINES) + "\n"
EXPECTED = [["don't", "stop", "école"], ["한국어", "हिन्दी"]]
FRAME = pd.DataFrame({"id": [1, 2, 3], "text": [LINES[0], None, LINES[1]]})


def read(source, **options):
    return sentences_of(Corpus(source, min_count=1, **options))


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


FILES = {
    "bom.txt": TEXT.encode("utf-8-sig"),
    "utf16.txt": TEXT.encode("utf-16"),
    "crlf.txt": TEXT.replace("\n", "\r\n").encode(),
    "cr.txt": TEXT.replace("\n", "\r").encode(),
    "blank-lines.txt": TEXT.replace("\n", "\n \n\n").encode(),
    "no-final-newline.txt": TEXT.strip().encode(),
    "nfd.txt": unicodedata.normalize("NFD", TEXT).encode(),
    "text.gz": gzip.compress(TEXT.encode()),
    "text.bz2": bz2.compress(TEXT.encode()),
    "text.xz": lzma.compress(TEXT.encode()),
    "text.zip": zipped(a=LINES[0], b=LINES[1], **{"__MACOSX/._a": "\0"}),
}
TABLES = {
    "commas.csv": FRAME.to_csv().encode(),
    "excel.csv": FRAME.to_csv(sep=";", lineterminator="\r\n").encode("utf-8-sig"),
    "packed.csv.gz": gzip.compress(FRAME.to_csv(na_rep="NaN").encode()),
    "spaces-only-line.csv": FRAME.to_csv(lineterminator="\n  \n").encode(),
    "tabs.tsv": FRAME.to_csv(sep="\t").encode(),
    "raw.tsv": f'id\ttext\n1\t"{LINES[0]}\n2\t"한국어" हिन्दी\n'.encode(),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "table.parquet": FRAME.to_parquet(),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("read_size", [5, 1 << 20])
def test_a_file_as_people_save_it(name, read_size, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_READ_SIZE", read_size)
    (tmp_path / name).write_bytes(FILES[name])
    assert read(tmp_path / name) == EXPECTED


@pytest.mark.parametrize("name", TABLES)
def test_a_tables_column(name, tmp_path):
    (tmp_path / name).write_bytes(TABLES[name])
    assert read(tmp_path / name, column="text") == EXPECTED
    with pytest.raises(ValueError, match=f"{name} has the columns.*'id', 'text'.*column="):
        read(tmp_path / name)


def test_a_headers_case_does_not_matter(tmp_path):
    (tmp_path / "table.csv").write_text(FRAME.rename(columns=str.upper).to_csv(), "utf-8")
    assert read(tmp_path / "table.csv", column="text") == EXPECTED


@given(st.lists(st.text('ab ,;"\t\n'), max_size=5), st.sampled_from([",", ";", "\t"]))
def test_any_cells_survive_quoting(tmp_path_factory, cells, separator):
    path = tmp_path_factory.mktemp("table") / ("t.tsv" if separator == "\t" else "t.csv")
    cells = [*cells, "x y"]
    pd.DataFrame({"text": cells, "other": "z"}).to_csv(path, sep=separator, index=False)
    assert read(path, column="text", tokenizer="whitespace") == read(cells, tokenizer="whitespace")


def test_folders_globs_paths_and_standard_input(tmp_path, monkeypatch):
    paths = [tmp_path / "a.txt", tmp_path / "sub" / "b.txt"]
    for path, line in zip(paths, LINES, strict=True):
        path.parent.mkdir(exist_ok=True)
        path.write_text(line, encoding="utf-8")
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    for source in (tmp_path, f"{tmp_path}/**/*.txt", paths, "-"):
        assert read(source) == EXPECTED
    with pytest.raises(ValueError, match=r"name files.*Path\(name\)"):
        read([str(path) for path in paths])


def test_objects_in_memory():
    for source in (FRAME["text"], FRAME["text"].astype("string"), (line for line in LINES)):
        assert read(source) == EXPECTED
    for source in (FRAME, pa.table(FRAME), FRAME.to_dict("records")):
        assert read(source, column="text") == EXPECTED
    assert read(LINES, tokenizer=lambda line: line.split()[:1]) == [["Don’t"], ["한국어"]]


def test_integer_tokens_stay_integers(tmp_path):
    baskets = [[0, 2**53 + 1], [2**53, 0, -5]]
    (tmp_path / "baskets.jsonl").write_text("\n".join(map(json.dumps, baskets)))
    pd.DataFrame({"items": baskets}).to_parquet(tmp_path / "baskets.parquet")
    for source in (baskets, *tmp_path.iterdir()):
        assert read(source) == baskets


def test_encoding_names_other_bytes(tmp_path):
    (tmp_path / "old.txt").write_bytes("école été".encode("cp1252"))
    assert read(tmp_path / "old.txt", encoding="cp1252") == [["école", "été"]]
    with pytest.raises(ValueError, match="old.txt is not utf-8.*encoding="):
        read(tmp_path / "old.txt")


BAD_FILES = {
    "binary.txt": (b"\1\0\2" * 9, "NUL bytes"),
    "cut.gz": (FILES["text.gz"][:-9], "cut off"),
    "cut.zip": (FILES["text.zip"][:-9], "cut off"),
    "cut.parquet": (TABLES["table.parquet"][:-9], "not a whole Parquet"),
    "broken.jsonl": (b'"a b"\n{"text": \n', "line 2"),
    "long.txt": (b"a " + b"x" * (LONGEST_TOKEN + 1) + b" b", "limit for one token"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named(name, tmp_path):
    (tmp_path / name).write_bytes(BAD_FILES[name][0])
    with pytest.raises(ValueError, match=f"{name}.*{BAD_FILES[name][1]}"):
        read(tmp_path / name)


def test_a_saved_corpus_comes_back(topics, tmp_path):
    topics.save(tmp_path / "topics.corpus")
    loaded = Corpus.load(tmp_path / "topics.corpus")
    assert (loaded.vocabulary, str(loaded)) == (topics.vocabulary, str(topics))
    assert sentences_of(loaded) == sentences_of(topics)
    (tmp_path / "cut.corpus").write_bytes((tmp_path / "topics.corpus").read_bytes()[:-4])
    with pytest.raises(ValueError, match="cut.corpus is cut off"):
        Corpus.load(tmp_path / "cut.corpus")
