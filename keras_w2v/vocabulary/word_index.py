"""From a word to its row."""

import difflib
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from keras_w2v.arguments import check_choice
from keras_w2v.vocabulary.tokenizer import TOKENIZERS, normalize

Word = str | int
_SUGGESTION_POOL = 100_000


class UnknownWordError(KeyError):
    """A word has no row."""

    def __str__(self) -> str:
        return str(self.args[0])


def check_words(words: Iterable[Any]) -> list[Any]:
    """Returns the words as a list of plain strings, or of plain integers."""
    if isinstance(words, str):
        raise TypeError(f"words={words!r} is one string. Pass a list of words.")
    listed = words.tolist() if isinstance(words, np.ndarray) else list(words)
    kinds = set(map(type, listed))
    if kinds <= {str} or kinds <= {int}:
        return listed
    if all(issubclass(kind, str) for kind in kinds):
        return list(map(str, listed))
    if all(issubclass(kind, Integral) and kind is not bool for kind in kinds):
        return list(map(int, listed))
    found = ", ".join(sorted(kind.__name__ for kind in kinds))
    raise TypeError(f"Tokens must be all strings or all integers, but these are: {found}.")


class WordIndex:
    """A list of distinct words, looked up as typed and then as the tokenizer spells them."""

    def __init__(self, words: Iterable[Word], tokenizer: str) -> None:
        self.words = check_words(words)
        self.tokenizer = check_choice("tokenizer", tokenizer, TOKENIZERS)
        self._rows = dict(zip(self.words, range(len(self.words)), strict=True))
        if len(self._rows) != len(self.words):
            word, times = Counter(self.words).most_common(1)[0]
            raise ValueError(f"The word {word!r} is listed {times} times. List each word once.")

    @property
    def holds_integers(self) -> bool:
        """Whether the words are integers, such as item ids."""
        return bool(self.words) and isinstance(self.words[0], int)

    def find(self, word: Any) -> int:
        """The word's row, or -1."""
        if not isinstance(word, str | Integral):
            return -1
        row = self._rows.get(word, -1)
        if row < 0 and isinstance(word, str):
            return self._rows.get(normalize(word, self.tokenizer), -1)
        return row

    def exact_rows(self, words: Sequence[Any]) -> np.ndarray:
        """Each word's row or -1, taking the words as they are spelled."""
        return np.fromiter(map(self._rows.get, words, itertools.repeat(-1)), np.int32, len(words))

    def row(self, word: Any) -> int:
        """The word's row. An unknown word raises `UnknownWordError`, with close spellings."""
        row = self.find(word)
        if row < 0:
            raise self.unknown(word)
        return row

    def unknown(self, word: Any) -> UnknownWordError:
        """The error for a word that has no row."""
        return UnknownWordError(f"{word!r} is not in the vocabulary.{self._advice(word)}")

    def _advice(self, word: Any) -> str:
        if isinstance(word, str) == self.holds_integers:
            return f" Its words are {'integers' if self.holds_integers else 'strings'}."
        if not isinstance(word, str):
            return ""
        spelled = normalize(word, self.tokenizer)
        close = difflib.get_close_matches(spelled, self.words[:_SUGGESTION_POOL], cutoff=0.75)
        return f" Did you mean {', '.join(map(repr, close))}?" if close else ""

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: Any) -> bool:
        return self.find(word) >= 0

    def __iter__(self) -> Any:
        return iter(self.words)
