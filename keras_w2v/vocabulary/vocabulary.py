"""The words that a model knows."""

import hashlib
import json
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from keras_w2v.vocabulary.counts import check_counts, pack_counts, unpack_counts
from keras_w2v.vocabulary.word_index import Word, WordIndex, check_words


class Vocabulary(WordIndex):
    """Words and their counts, most frequent first, with ties in the words' own sort order.

    Id 0 is the most frequent word; no id is reserved. `tokenizer` names the rule by which the words
    were spelled, so that with `"words"` a query for "France" finds "france". `phrases` lists,
    pass by pass, the pairs of words that were joined, so that other text can be read alike.

    >>> Vocabulary(["b", "a", "the"], [2, 2, 9]).encode(["the", "a", "b"]).tolist()
    [0, 1, 2]
    """

    def __init__(
        self,
        words: Iterable[Word],
        counts: ArrayLike,
        *,
        tokenizer: str = "whitespace",
        phrases: Iterable[Iterable[Any]] = (),
    ) -> None:
        listed, numbers = check_words(words), check_counts(counts)
        if len(listed) != len(numbers):
            raise ValueError(
                f"There are {len(listed)} words and {len(numbers)} counts. Pass one count per word."
            )
        if (numbers != np.round(numbers)).any():
            raise ValueError("counts holds fractions. Pass how many times each word occurs.")
        by_word = np.array(sorted(range(len(listed)), key=listed.__getitem__))
        order = by_word[np.argsort(-numbers[by_word], kind="stable")]
        super().__init__([listed[index] for index in order.tolist()], tokenizer)
        self.phrases = [[(first, second) for first, second in pairs] for pairs in phrases]
        self.counts = numbers[order].astype(np.int64)
        self.counts.flags.writeable = False
        self.alphabetical_ids = np.argsort(order)[by_word]

    def encode(self, words: Iterable[Word], *, unknown: int | None = None) -> np.ndarray:
        """The int32 id of each word. An unknown word gets the id `unknown`, or else is an error."""
        if isinstance(words, str):
            raise TypeError(f"words={words!r} is one string. Pass a list of words.")
        ids = np.fromiter(map(self.row if unknown is None else self.find, words), np.int32)
        if unknown is not None:
            ids[ids < 0] = unknown
        return ids

    def decode(self, ids: ArrayLike) -> list[Word]:
        """The word of each id."""
        listed = np.asarray(ids).reshape(-1).tolist()
        for word_id in listed:
            if not 0 <= word_id < len(self):
                raise ValueError(
                    f"The id {word_id} is outside the vocabulary, whose ids run from 0 to "
                    f"{len(self) - 1}. Leave out padding (-1) before decoding."
                )
        return [self.words[word_id] for word_id in listed]

    @cached_property
    def fingerprint(self) -> int:
        """A 31-bit hash of the words in their order: equal where ids mean the same words."""
        digest = hashlib.sha256(json.dumps(self.words).encode()).digest()
        return int.from_bytes(digest[:4], "little") >> 1

    def get_config(self) -> dict[str, Any]:
        """The vocabulary as plain JSON values."""
        return {
            "words": json.dumps(self.words),
            "counts": pack_counts(self.counts),
            "tokenizer": self.tokenizer,
            "phrases": json.dumps(self.phrases),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """The inverse of `get_config`."""
        words, counts = json.loads(config["words"]), unpack_counts(config["counts"])
        return cls(
            words, counts, tokenizer=config["tokenizer"], phrases=json.loads(config["phrases"])
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self.get_config() == other.get_config()

    def __hash__(self) -> int:
        return self.fingerprint

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} words: {', '.join(map(repr, self.words[:3]))}, ...>"
