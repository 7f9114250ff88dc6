from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keras_w2v import Corpus
from keras_w2v.corpus import store
from keras_w2v.vocabulary.tokenizer import tokenize
from tests.support import sentences_of


def test_counts_and_drops_rare_words():
    corpus = Corpus(["The cat, the dog.", "", "rare", "A dog and THE cat"], min_count=2)
    assert corpus.vocabulary.words == ["the", "cat", "dog"]
    assert corpus.vocabulary.counts.tolist() == [3, 2, 2]
    assert corpus.num_tokens == 10
    assert sentences_of(corpus) == [["the", "cat", "the", "dog"], ["dog", "the", "cat"]]
    assert "10 tokens, 2 sentences, vocabulary of 3 words, 30.0%" in str(corpus)


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n")) | st.text("ab .'")),
    st.sampled_from(["words", "whitespace"]),
)
def test_any_text_gives_the_tokenizers_tokens(lines, tokenizer):
    lines = [*lines, "x y"]
    expected = [tokens for line in lines if (tokens := tokenize(line, tokenizer))]
    corpus = Corpus(lines, min_count=1, tokenizer=tokenizer)
    assert sentences_of(corpus) == expected
    counts = dict(zip(corpus.vocabulary.words, corpus.vocabulary.counts, strict=True))
    assert counts == Counter(token for tokens in expected for token in tokens)


def test_token_lists_are_taken_as_they_are():
    corpus = Corpus(iter([["New York", "a."], [], ("a.",)]), min_count=1)
    assert sentences_of(corpus) == [["New York", "a."], ["a."]]
    assert "new york" not in corpus.vocabulary


def test_max_vocabulary_and_a_given_vocabulary():
    corpus = Corpus(["B B B a a c"], min_count=1, max_vocabulary=2, tokenizer="whitespace")
    assert corpus.vocabulary.words == ["B", "a"]
    held_out = Corpus(["a new B b"], vocabulary=corpus.vocabulary)
    assert sentences_of(held_out) == [["a", "B"]] and held_out.num_tokens == 4


def test_a_large_store_is_mapped_from_disk(monkeypatch):
    monkeypatch.setattr(store, "_MOST_IN_MEMORY", 4)
    monkeypatch.setattr(store, "SLICE", 3)
    corpus = Corpus(["a b c a", "z", "b a c"], min_count=2)
    assert isinstance(corpus.ids, np.memmap) and corpus.ids.dtype == np.int32
    assert sentences_of(corpus) == [list("abca"), list("bac")]


def test_pairs_are_the_textbooks():
    corpus = Corpus(["You say goodbye and I say hello."], min_count=1)
    contexts, targets = corpus.pairs(1)
    words = [corpus.vocabulary.decode(row) for row in contexts[1:4]]
    assert words == [["you", "goodbye"], ["say", "and"], ["goodbye", "i"]]
    assert corpus.vocabulary.decode(targets[1:4]) == ["say", "goodbye", "and"]
    assert contexts[0, 0] == contexts[-1, 1] == -1


def test_pairs_stop_at_sentence_ends():
    contexts, targets = Corpus(["a b", "c", "d e"], min_count=1).pairs(2)
    assert targets.tolist() == [0, 1, 3, 4]
    assert contexts.tolist() == [[-1, -1, 1, -1], [-1, 0, -1, -1], [-1, -1, 4, -1], [-1, 3, -1, -1]]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([], {}, "corpus is empty"),
        (["", " ... "], {}, "corpus is empty"),
        (["a b a"], {}, "min_count=5 leaves no words.*occurs 2 times.*Lower min_count"),
        (["a a a"], {"min_count": 1}, "the one word 'a'"),
        ("missing.txt", {}, "no file at 'missing.txt'"),
        (7, {}, "Pass a path"),
        (["a b"], {"min_count": -1}, "min_count=-1"),
        (["a b"], {"min_count": 1.5}, "min_count=1.5"),
        (["a b"], {"max_vocabulary": 1}, "max_vocabulary=1"),
        (["a b"], {"tokenizer": "bpe"}, "tokenizer='bpe'.*'words'"),
        (["a b"], {"tokenizer": str.lower}, "must return a token list"),
        (["a b"], {"encoding": "klingon"}, "encoding='klingon'"),
    ],
)
def test_bad_input_names_its_cause(source, options, message):
    with pytest.raises((ValueError, TypeError, FileNotFoundError), match=message):
        Corpus(source, **options)
