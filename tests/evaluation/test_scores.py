import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import keras_w2v as w2v
from keras_w2v.evaluation.analogies import read_questions
from keras_w2v.evaluation.similarity import read_pairs
from tests.support import gensim_data, random_vectors, to_gensim

QUESTIONS = gensim_data("questions-words.txt")
SQUARE = w2v.WordVectors(list("abcde"), [[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1], [1, 0, -1]])


def test_analogies_equal_gensims():
    words = sorted({word for line in QUESTIONS.read_text().splitlines() for word in line.split()})
    words = [*np.random.default_rng(0).permutation(words).tolist()[:450], "ATHENS", "Unheard"]
    vectors = random_vectors(words, 3)
    ours = w2v.evaluate_analogies(vectors, QUESTIONS)
    accuracy, sections = to_gensim(vectors).evaluate_word_analogies(str(QUESTIONS))
    assert ours.accuracy == pytest.approx(accuracy) and accuracy > 0
    for mine, theirs in zip(ours.sections, sections[:-1], strict=True):
        right, wrong = len(theirs["correct"]), len(theirs["incorrect"])
        assert (mine.name, mine.correct, mine.asked) == (theirs["section"], right, right + wrong)


@pytest.mark.parametrize("name", ["wordsim353.tsv", "simlex999.txt"])
def test_word_pairs_equal_gensims(name):
    lines = [line for line in gensim_data(name).read_text().splitlines() if line[0] != "#"]
    vectors = random_vectors(sorted({word for line in lines[::2] for word in line.split()[:2]}))
    ours = w2v.evaluate_similarity(vectors, gensim_data(name))
    pearson, spearman, missing = to_gensim(vectors).evaluate_word_pairs(str(gensim_data(name)))
    expected = pearson[0], spearman[0], 1 - missing / 100
    assert (ours.pearson, ours.spearman, ours.coverage) == pytest.approx(expected, abs=1e-4)


def test_totals_and_coverage_by_hand(tmp_path):
    text = "\ufeffA B C D \r\n\r\na b c zzz\r\n: gram1\r\na b c e"
    (tmp_path / "questions.txt").write_bytes(text.encode())
    result = w2v.evaluate_analogies(SQUARE, tmp_path / "questions.txt")
    assert (result.semantic, result.syntactic, result.accuracy) == (1, 0, 0.5)
    assert str(result).splitlines()[-1].split() == ["total", "50.0%", "1", "2", "66.7%"]


def test_a_spreadsheets_pairs(tmp_path):
    (tmp_path / "pairs.csv").write_text('Word 1;Word 2;Human\na;b;9,5\n"a";c;5\n;;\na;x;1\n')
    assert read_pairs(tmp_path / "pairs.csv") == [("a", "b", 9.5), ("a", "c", 5), ("a", "x", 1)]


@pytest.mark.parametrize("read", [read_questions, read_pairs])
@given(st.text('ab1 :#,;"\t\r\n\0').map(str.encode) | st.binary())
def test_any_bytes_give_entries_or_an_error_that_names_the_file(tmp_path_factory, read, data):
    path = tmp_path_factory.mktemp("fuzz") / "set.txt"
    path.write_bytes(data)
    try:
        assert len(read(path)) > 0
    except ValueError as error:
        assert "set.txt" in str(error)


def test_a_row_of_totals_is_no_pair(tmp_path):
    (tmp_path / "pairs.csv").write_text("a,b,1\nTotal,,1\n")
    with pytest.raises(ValueError, match="line 2"):
        read_pairs(tmp_path / "pairs.csv")
