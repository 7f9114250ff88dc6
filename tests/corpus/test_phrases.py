import itertools
from collections import Counter
from unittest import mock

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from keras_w2v import Corpus
from keras_w2v.corpus import phrases
from tests.support import sentences_of


def word2phrase(sentences, threshold):
    words = Counter(word for sentence in sentences for word in sentence)
    pairs = Counter(pair for sentence in sentences for pair in itertools.pairwise(sentence))
    for sentence in sentences:
        joined, rest = [], list(sentence)
        while rest:
            pair = tuple(rest[:2])
            score = (pairs[pair] - 1) * words.total() / words[pair[0]] / words[pair[-1]]
            length = 2 if score > threshold else 1
            joined.append("_".join(rest[:length]))
            rest = rest[length:]
        yield joined


@given(
    st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=12), max_size=8),
    st.sampled_from([0.1001, 0.5001, 1.0001]),
    st.sampled_from([3, 4, 1000]),
)
def test_equals_a_plain_word2phrase(sentences, threshold, slice_size):
    sentences = [*sentences, ["x"], ["y"]]
    with mock.patch.object(phrases, "SLICE", slice_size):
        corpus = Corpus(sentences, min_count=1, phrases=1, phrase_threshold=threshold)
    expected = list(word2phrase(sentences, threshold))
    assert sentences_of(corpus) == expected
    counts = dict(zip(corpus.vocabulary.words, corpus.vocabulary.counts, strict=True))
    assert counts == Counter(word for sentence in expected for word in sentence)


def test_two_passes_and_held_out_text():
    filler = np.random.default_rng(0).integers(0, 50, (3000, 8))
    lines = [" ".join(f"w{word}" for word in line) for line in filler]
    lines[:20] = [f"{line} New York Times {line}" for line in lines[:20]]
    corpus = Corpus(lines, phrases=2)
    assert [word for word in corpus.vocabulary if "_" in word] == ["new_york_times"]
    held_out = Corpus(["w1 new york times"], vocabulary=corpus.vocabulary)
    assert sentences_of(held_out) == [["w1", "new_york_times"]]
