import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keras_w2v.vocabulary.tokenizer import tokenize


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't, DON’T 'quote' me.", ["don't", "don't", "quote", "me"]),
        ("ÉCOLE Straße ΟΔΟΣ", ["école", "straße", "οδος"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        (unicodedata.normalize("NFD", "한국어 말"), ["한국어", "말"]),
        ("می\u200cخواهم क्\u200dष", ["می\u200cخواهم", "क्\u200dष"]),
        ("hy\u00adphen well-known new_york b2b", ["hyphen", "well", "known", "new_york", "b2b"]),
        ("東京タワーです。", ["東", "京", "タワー", "です"]),
        ("a\u00a0b\u200bc \ufeffd", ["a", "b", "c", "d"]),
    ],
)
def test_words_in_many_scripts(text, expected):
    assert tokenize(text) == expected


@given(st.text())
def test_decomposed_text_gives_the_same_words(text):
    assert tokenize(unicodedata.normalize("NFD", text)) == tokenize(text)


@given(st.text())
def test_a_word_is_its_own_only_token(text):
    for word in tokenize(text):
        assert tokenize(word) == [word]


@given(st.text().filter(lambda text: "\ufeff" not in text))
def test_whitespace_splits_as_python_does(text):
    assert tokenize(text, "whitespace") == text.split()
