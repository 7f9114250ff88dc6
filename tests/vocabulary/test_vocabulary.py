import pytest

from keras_w2v import UnknownWordError, Vocabulary


def test_most_frequent_first_and_ties_in_sort_order():
    vocabulary = Vocabulary(["pear", "the", "apple"], [2, 9, 2])
    assert vocabulary.words == ["the", "apple", "pear"]
    assert vocabulary.counts.tolist() == [9, 2, 2]
    assert vocabulary.encode(["pear", "the"]).tolist() == [2, 0]
    assert vocabulary.decode([1, 0]) == ["apple", "the"]
    assert len(vocabulary) == 3 and "pear" in vocabulary and "plum" not in vocabulary


def test_unknown_words_and_ids():
    vocabulary = Vocabulary(["france", "spain"], [2, 1], tokenizer="words")
    assert vocabulary.encode(["FRANCE", "peru"], unknown=-1).tolist() == [0, -1]
    with pytest.raises(UnknownWordError, match="'frence' is not.*Did you mean 'france'"):
        vocabulary.encode(["frence"])
    with pytest.raises(ValueError, match="-1 is outside"):
        vocabulary.decode([-1])


@pytest.mark.parametrize("words", [["a\n", "\ud800", ""], [0, 2**53 + 1, -5]])
def test_config_keeps_any_word(words):
    copy = Vocabulary.from_config(Vocabulary(words, [3, 2, 1]).get_config())
    assert copy.words == words and copy.counts.tolist() == [3, 2, 1]


@pytest.mark.parametrize(
    ("words", "counts", "message"),
    [
        (["a"], [1], "at least two words"),
        (["a", "a"], [1, 1], "listed 2 times"),
        (["a", "b"], [1, 2, 3], "one count per word"),
        (["a", "b"], [1, -2], "below zero"),
        (["a", 1], [1, 1], "all strings or all integers"),
    ],
)
def test_senseless_vocabularies(words, counts, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Vocabulary(words, counts)


def test_alphabetical_ids():
    vocabulary = Vocabulary(["c", "a", "d", "b"], [2, 1, 9, 5])
    assert vocabulary.decode(vocabulary.alphabetical_ids) == ["a", "b", "c", "d"]
