"""Words, their vectors, and the questions that they answer."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from keras_w2v.arguments import check_choice, check_integer
from keras_w2v.files import PathLike, check_encoding
from keras_w2v.vectors import formats
from keras_w2v.vectors.ngram_vectors import NgramVectors
from keras_w2v.vectors.plotting import plot_words
from keras_w2v.vectors.search import best_rows, unit
from keras_w2v.vocabulary.tokenizer import normalize, tokenize
from keras_w2v.vocabulary.word_index import Word, WordIndex, check_words

Neighbours = list[tuple[Word, float]]
Term = Word | np.ndarray
METHODS = ("3cosadd", "3cosmul")


class WordVectors(WordIndex):
    """A matrix with one row for each word.

    >>> vectors = WordVectors(["cat", "dog", "car"], [[1, 0], [3, 4], [0, 1]])
    >>> [(word, round(cosine, 2)) for word, cosine in vectors.most_similar("cat", k=1)]
    [('dog', 0.6)]

    Args:
        words: all strings or all integers, most frequent first.
        matrix: `(len(words), dim)`.
        tokenizer: `"words"` if the words are lower-cased and in NFC, so that "France" should find
            "france". `"whitespace"` takes queries as typed.
        ngrams: from a model with subwords. They give vectors to words outside `words`.
    """

    def __init__(
        self,
        words: Iterable[Word],
        matrix: ArrayLike,
        *,
        tokenizer: str = "whitespace",
        ngrams: NgramVectors | None = None,
    ) -> None:
        super().__init__(words, tokenizer)
        self.ngrams = ngrams
        # The norms are cached, so the matrix must not change under them.
        self.matrix = np.asarray(matrix, np.float32).view()
        self.matrix.flags.writeable = False
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words) or not self.matrix.size:
            raise ValueError(
                f"There are {len(self.words)} words and matrix has shape {self.matrix.shape}. "
                "Pass at least one word, and one row for each."
            )
        squares = np.einsum("wd,wd->w", self.matrix, self.matrix)
        if not np.isfinite(squares).all():
            row = int(np.isfinite(squares).argmin())
            raise ValueError(
                f"The vector of {self.words[row]!r} (row {row + 1}) holds NaN, infinite or "
                "enormous values. If training made it, lower the learning rate."
            )
        self._inverse_norms = np.divide(1, np.sqrt(squares), out=squares, where=squares > 0)

    @property
    def embedding_dim(self) -> int:
        """The length of a vector."""
        return self.matrix.shape[1]

    def __getitem__(self, word: Any) -> np.ndarray:
        """A word's vector `(dim,)`, or those of a list of words `(n, dim)`."""
        if isinstance(word, list | tuple | np.ndarray):
            return np.array([self[each] for each in word]).reshape(-1, self.embedding_dim)
        vector = self.get(word)
        if vector is None:
            raise self.unknown(word)
        return vector

    def get(self, word: Any) -> np.ndarray | None:
        """The word's vector, made from its n-grams if it is unseen and there are any, or None."""
        if (row := self.find(word)) >= 0:
            return self.matrix[row].copy()
        if self.ngrams is None or not isinstance(word, str):
            return None
        return self.ngrams.compose(normalize(word, self.tokenizer))

    def __repr__(self) -> str:
        return f"<WordVectors: {len(self):,} words, {self.embedding_dim} dimensions>"

    def _direction(self, term: Term) -> np.ndarray:
        if not isinstance(term, np.ndarray):
            return unit(self[term])
        if term.shape != (self.embedding_dim,) or not np.isfinite(term).all():
            raise ValueError(
                f"A query vector has shape {term.shape}, but must be {self.embedding_dim} finite "
                "numbers. For many queries, use most_similar_batch."
            )
        return unit(term.astype(np.float32))

    def _terms(self, terms: Any) -> list[Term]:
        """One word, one vector, or a list of either, as a list."""
        if isinstance(terms, np.ndarray) and terms.dtype.kind in "iuUO" and terms.ndim == 1:
            is_vector = terms.dtype.kind in "iu" and not self.holds_integers
            return [terms] if is_vector else terms.tolist()
        if isinstance(terms, str | np.ndarray) or not isinstance(terms, Iterable):
            return [terms]
        listed = list(terms)
        return (
            [np.array(listed)] if listed and isinstance(listed[0], float | np.floating) else listed
        )

    def _limit(self, max_vocabulary: int | None) -> int:
        if max_vocabulary is None:
            return len(self)
        return min(check_integer("max_vocabulary", max_vocabulary), len(self))

    def cosines(self, directions: np.ndarray, rows: slice = slice(None)) -> np.ndarray:
        """The cosines `(n, rows)` between unit vectors `(n, dim)` and a slice of the words."""
        scores = directions @ self.matrix[rows].T
        scores *= self._inverse_norms[rows]
        return scores

    def _search(
        self, score: Any, asked: Sequence[Sequence[Term]], k: int, max_vocabulary: int | None
    ) -> list[Neighbours]:
        limit = self._limit(max_vocabulary)
        excluded = [[row for row in map(self.find, terms) if row >= 0] for terms in asked]
        rows, scores = best_rows(score, limit, excluded, min(check_integer("k", k), limit))
        return [
            [(self.words[row], value) for row, value in zip(*best, strict=True) if value > -np.inf]
            for best in zip(rows.tolist(), scores.tolist(), strict=True)
        ]

    def _nearest(
        self, queries: Sequence[tuple[list[Term], list[Term]]], k: int, max_vocabulary: int | None
    ) -> list[Neighbours]:
        directions = np.zeros((len(queries), self.embedding_dim), np.float32)
        for direction, (positive, negative) in zip(directions, queries, strict=True):
            if not positive and not negative:
                raise ValueError("The query is empty. Pass a word, a vector or a list of them.")
            direction += sum(map(self._direction, positive)) - sum(map(self._direction, negative))
        directions = unit(directions)
        asked = [positive + negative for positive, negative in queries]
        return self._search(
            lambda some, rows: self.cosines(directions[some], rows), asked, k, max_vocabulary
        )

    def most_similar(
        self,
        positive: Any = (),
        k: int = 10,
        *,
        negative: Any = (),
        max_vocabulary: int | None = None,
    ) -> Neighbours:
        """The `k` nearest words by cosine, as `[(word, cosine), ...]`, without those asked about.

        Args:
            positive: a word, a vector or a list of either. Each is added at length 1.
            k: how many words to return.
            negative: the same, subtracted.
            max_vocabulary: search only this many words, from the top.
        """
        return self._nearest([(self._terms(positive), self._terms(negative))], k, max_vocabulary)[0]

    def most_similar_batch(
        self, queries: Iterable[Any], k: int = 10, *, max_vocabulary: int | None = None
    ) -> list[Neighbours]:
        """`most_similar` for each word, vector or list in `queries`. Far faster than a loop."""
        if isinstance(queries, str):
            raise TypeError(f"queries={queries!r} is one string. Pass a list of queries.")
        return self._nearest([(self._terms(query), []) for query in queries], k, max_vocabulary)

    def analogy(
        self,
        a: Term,
        b: Term,
        c: Term,
        k: int = 10,
        *,
        method: str = "3cosadd",
        max_vocabulary: int | None = None,
    ) -> Neighbours:
        """Completes "`a` is to `b` as `c` is to ...", as `[(word, score), ...]`.

        `"3cosadd"` scores a word by its cosine with b - a + c. `"3cosmul"` (Levy and Goldberg)
        scores s(b) s(c) / (s(a) + 1e-6), where s is the cosine moved into [0, 1].
        """
        if check_choice("method", method, METHODS) == "3cosadd":
            return self._nearest([([b, c], [a])], k, max_vocabulary)[0]
        directions = np.array([self._direction(term) for term in (a, b, c)])

        def score(_: slice, rows: slice) -> np.ndarray:
            return combine_cosines(self.cosines(directions, rows)[:, None], method)

        return self._search(score, [[a, b, c]], k, max_vocabulary)[0]

    def similarity(self, first: Term, second: Term) -> float:
        """The cosine of two words or vectors."""
        return float(self._direction(first) @ self._direction(second))

    def odd_one_out(self, words: Iterable[Word]) -> Word:
        """The word furthest from the mean direction of all."""
        listed = check_words(words)
        if len(listed) < 3:
            raise ValueError(f"words={listed!r} has no odd one out. Pass at least three words.")
        directions = unit(self[listed])
        return listed[int((directions @ directions.mean(axis=0)).argmin())]

    def mean_vector(self, text: str | Iterable[Word]) -> np.ndarray:
        """The mean vector of the known words in a text or a list. Zeros if there are none."""
        words = tokenize(text, self.tokenizer) if isinstance(text, str) else text
        found = [vector for vector in map(self.get, words) if vector is not None]
        return np.mean(found, axis=0) if found else np.zeros(self.embedding_dim, np.float32)

    def to_embedding(
        self, vocabulary: Any = None, *, trainable: bool = False, **options: Any
    ) -> Any:
        """A `keras.layers.Embedding` that holds these vectors. `options` are that layer's.

        Its rows follow `words`, or else `vocabulary`: a `TextVectorization`, a `StringLookup`, an
        `IntegerLookup` or a list of words. Padding and words without a vector get zeros.
        """
        from keras_w2v.vectors.keras_embedding import make_embedding

        return make_embedding(self, vocabulary, trainable=trainable, **options)

    def plot(self, words: Iterable[Word] | None = None, axes: Any = None) -> Any:
        """Draws a labelled map of `words`, by default the first 50. Returns the matplotlib axes."""
        listed = self.words[:50] if words is None else check_words(words)
        if not listed:
            raise ValueError("words is empty. Pass the words to draw.")
        return plot_words(listed, self[listed], axes)

    def save(self, path: PathLike, format: str | None = None) -> None:
        """Writes a file atomically, compressed if its name ends in .gz, .bz2 or .xz.

        `format` is by default that of the extension: `"keras_w2v"` (.w2v, the only one that keeps
        everything), `"binary"` (.bin), `"text"` (.txt, .vec) or `"glove"` (.glove).
        """
        formats.write(
            path, format, formats.Contents(self.words, self.matrix, self.tokenizer, self.ngrams)
        )

    @classmethod
    def load(
        cls,
        path: PathLike,
        format: str | None = None,
        *,
        encoding: str = "utf-8",
        errors: str = "strict",
        integer_words: bool = False,
    ) -> Self:
        """Reads what `save`, word2vec, gensim, GloVe or fastText (.vec) wrote.

        Args:
            format: as for `save`. `"text"` also takes a file without a header.
            encoding, errors: how other programs' words are decoded, as in `bytes.decode`.
            integer_words: turn the words into integers, which those formats store as text.
        """
        found = formats.read(path, format, formats.Decoding(check_encoding(encoding), errors))
        try:
            words = list(map(int, found.words)) if integer_words else found.words
            return cls(words, found.matrix, tokenizer=found.tokenizer, ngrams=found.ngrams)
        except (ValueError, TypeError) as error:
            raise ValueError(f"{path}: {error}") from None


def check_vectors(vectors: Any) -> WordVectors:
    """Returns `vectors`, if they are `WordVectors`."""
    if not isinstance(vectors, WordVectors):
        raise TypeError(f"vectors={vectors!r:.60} is no WordVectors. Pass model.word_vectors().")
    return vectors


def combine_cosines(cosines: np.ndarray, method: str) -> np.ndarray:
    """Scores that rank the answers to an analogy, from their cosines with its three words."""
    a, b, c = cosines
    if method == "3cosadd":
        return b - a + c
    return (1 + b) * (1 + c) / (2 * (1 + a) + 4e-6)
