import tracemalloc

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from keras_w2v import WordVectors
from tests.support import gensim_data, random_vectors

VECTORS = random_vectors(["the", "école", "no\u00a0break", "007", "한국어"], tokenizer="words")
NAMES = ["v.w2v", "v.bin", "v.txt", "v.glove"]
ROW = np.float32([1, 2]).tobytes()


def assert_equal(found, expected):
    assert found.words == expected.words and found.matrix.tobytes() == expected.matrix.tobytes()


@pytest.mark.parametrize("name", [*NAMES, "v.vec", "v.w2v.gz", "v.bin.bz2", "v.txt.xz"])
def test_what_is_saved_comes_back_exactly(name, tmp_path):
    VECTORS.save(tmp_path / name)
    loaded = WordVectors.load(tmp_path / name)
    assert_equal(loaded, VECTORS)
    assert "ÉCOLE" in loaded


@given(
    st.lists(st.text(), min_size=1, unique=True) | st.lists(st.integers(), min_size=1, unique=True)
)
def test_a_word_comes_back_or_is_refused_before_writing(tmp_path_factory, words):
    vectors, folder = random_vectors(words), tmp_path_factory.mktemp("words")
    for name in NAMES:
        try:
            vectors.save(folder / name)
        except ValueError as error:
            assert name != "v.w2v" and "Save as .w2v" in str(error) and not (folder / name).exists()
        else:
            is_spelled = vectors.holds_integers and name != "v.w2v"
            assert_equal(WordVectors.load(folder / name, integer_words=is_spelled), vectors)


@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v.bin.gz"])
def test_gensim_reads_ours(name, tmp_path):
    VECTORS.save(tmp_path / name)
    theirs = KeyedVectors.load_word2vec_format(str(tmp_path / name), binary="bin" in name)
    assert_equal(WordVectors(theirs.index_to_key, theirs.vectors), VECTORS)


@pytest.mark.parametrize("name", ["test_glove.txt", "euclidean_vectors.bin", "lee_fasttext.vec"])
def test_reads_what_other_programs_wrote(name):
    options = {"binary": "bin" in name, "no_header": "glove" in name}
    theirs = KeyedVectors.load_word2vec_format(str(gensim_data(name)), **options)
    ours = WordVectors.load(gensim_data(name))
    assert ours.words == theirs.index_to_key
    np.testing.assert_allclose(ours.matrix, theirs.vectors, rtol=1e-6)


def test_a_text_file_as_people_save_it(tmp_path):
    (tmp_path / "v.txt").write_bytes("\ufeff2 2 \r\n\r\na 1 2 \r\nb\t3  4".encode())
    assert_equal(WordVectors.load(tmp_path / "v.txt"), WordVectors(["a", "b"], [[1, 2], [3, 4]]))


BAD_FILES = {
    "cut.txt": (b"3 2\na 1 2\nb 3 4\n", "promises 3 rows.*after row 2"),
    "ragged.txt": (b"a 1 2\nb 3\n", "line 2"),
    "letters.txt": (b"a 1 2\nb 3 4\nc x 4\n", "line 3"),
    "nan.txt": (b"a 1 2\nb nan 4\n", "line 2.*NaN"),
    "huge.txt": (b"1000000000000 2\na 1 2\n", "1,000,000,000,000 rows"),
    "huge.bin": (b"1000000000000 2\na " + ROW, "1,000,000,000,000 rows"),
    "wide.bin": (b"1 1000000000000\na " + ROW, "line 1"),
    "cut.bin": (b"2 2\na " + ROW + b"b " + ROW[:5], "row 2 of 2"),
    "latin.bin": (b"2 2\na " + ROW + b"\xe9 " + ROW, "row 2.*encoding="),
    "nan.bin": (b"1 2\na " + np.float32([1, np.nan]).tobytes(), "row 1.*NaN"),
    "fasttext.bin": (gensim_data("lee_fasttext_new.bin").read_bytes()[:999], "fastText model"),
    "later.w2v": (b"keras_w2v vectors 99\n{}", "version 99.*Upgrade"),
    "empty.txt": (b"", "no vectors"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_with_the_place_in_little_memory(name, tmp_path):
    (tmp_path / name).write_bytes(BAD_FILES[name][0])
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=f"{name}.*{BAD_FILES[name][1]}"):
            WordVectors.load(tmp_path / name)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", NAMES)
@given(st.integers(0, 400), st.integers(0, 400), st.binary(max_size=8))
def test_any_damage_gives_vectors_or_an_error_that_names_the_file(
    tmp_path_factory, name, start, length, patch
):
    path = tmp_path_factory.mktemp("damage") / name
    VECTORS.save(path)
    data = path.read_bytes()
    path.write_bytes(data[:start] + patch + data[start + length :])
    try:
        assert np.isfinite(WordVectors.load(path).matrix).all()
    except ValueError as error:
        assert name in str(error)
