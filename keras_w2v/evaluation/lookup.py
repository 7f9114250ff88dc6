"""Finding a test set's words among the vectors."""

from keras_w2v.arguments import check_integer
from keras_w2v.vectors.word_vectors import WordVectors, check_vectors
from keras_w2v.vocabulary.tokenizer import normalize


class CaselessRows:
    """Ignores case, as published scores do. Of "Paris" and "paris" the first stands for both.

    Attributes:
        size: how many words, from the top, take part.
        leaders: for each of those rows, the row that stands for it.
    """

    def __init__(self, vectors: WordVectors, max_vocabulary: int | None) -> None:
        check_vectors(vectors)
        if max_vocabulary is not None:
            check_integer("max_vocabulary", max_vocabulary)
        words = vectors.words[:max_vocabulary]
        self.size = len(words)
        self._rows: dict[str, int] = {}
        self.leaders = [
            self._rows.setdefault(normalize(str(word), "words"), row)
            for row, word in enumerate(words)
        ]

    def find(self, word: str) -> int:
        """The word's row, or -1."""
        return self._rows.get(normalize(word, "words"), -1)
