"""The tokenizer's rules in TensorFlow ops.

TensorFlow cannot compose characters (NFC). Two texts have the same NFC exactly when they have the
same NFD, and decomposing needs only a table, so the exported model compares words in NFD.
"""

import sys
import unicodedata
from typing import Any

import tensorflow as tf

from keras_w2v.vocabulary.tokenizer import REPLACEMENTS, WORD_PATTERN

Tensor = Any
_SPACE = r"[\s\v\p{Z}\x{85}\x{1c}-\x{1f}\x{feff}]"


def make_table(keys: Any, values: Any, default: Any) -> Any:
    """A hash table that a SavedModel carries with it."""
    return tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(keys, values), default)


class Speller(tf.Module):
    """Works on string vectors `(n,)`."""

    def __init__(self, tokenizer: str) -> None:
        super().__init__()
        self._is_words = tokenizer == "words"
        characters = [chr(code) for code in range(sys.maxunicode + 1)]
        composed = [each for each in characters if not unicodedata.is_normalized("NFD", each)]
        parts = [unicodedata.normalize("NFD", each) for each in composed]
        self._parts = make_table(composed, parts, "")
        marks = list(filter(unicodedata.combining, characters))
        self._classes = make_table(
            marks, tf.constant([*map(unicodedata.combining, marks)], tf.int64), 0
        )

    def decomposed(self, texts: Tensor) -> Tensor:
        """The texts in NFD."""
        characters = tf.strings.unicode_split(texts, "UTF-8")
        parts = self._parts.lookup(characters.values)
        parts = characters.with_values(tf.where(parts == "", characters.values, parts))
        characters = tf.strings.unicode_split(tf.strings.reduce_join(parts, axis=1), "UTF-8")
        # The marks after each letter are put in the order of their combining classes.
        classes = self._classes.lookup(characters.values)
        letters = tf.cumsum(tf.cast(classes == 0, tf.int64)) + characters.value_rowids()
        order = tf.argsort(tf.cast(letters * 256 + classes, tf.float64), stable=True)
        return tf.strings.reduce_join(
            characters.with_values(tf.gather(characters.values, order)), axis=1
        )

    def normalized(self, texts: Tensor) -> Tensor:
        """`normalize`, but in NFD."""
        if self._is_words:
            for old, new in REPLACEMENTS.items():
                texts = tf.strings.regex_replace(texts, old, new)
            texts = tf.strings.lower(texts, encoding="utf-8")
        return self.decomposed(texts)

    def tokens(self, texts: Tensor) -> Tensor:
        """`tokenize`, as a ragged tensor."""
        texts = tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8")  # mends invalid bytes
        if not self._is_words:
            return tf.strings.split(tf.strings.regex_replace(texts, _SPACE, " "))
        spaced = tf.strings.regex_replace(
            self.normalized(texts), f"({WORD_PATTERN})|(?s:.)", r"\1 "
        )
        return tf.strings.split(spaced)
