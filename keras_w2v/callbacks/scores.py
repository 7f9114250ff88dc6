"""Scores of the vectors in each epoch's logs, where History, EarlyStopping and TensorBoard look."""

import zlib
from collections.abc import Callable
from typing import Any

import keras

from keras_w2v.evaluation.analogies import read_questions, score_questions
from keras_w2v.evaluation.similarity import read_pairs, score_pairs
from keras_w2v.files import PathLike
from keras_w2v.vectors import WordVectors


class VectorScore(keras.callbacks.Callback):
    """Logs `score(model.word_vectors())` under `name` after each epoch."""

    _test_set: Any = None

    def __init__(self, score: Callable[[WordVectors], float], name: str = "score") -> None:
        super().__init__()
        self.score, self.name = score, name

    @property
    def identity(self) -> Any:
        """JSON values that tell this score from others, in any process."""
        code = getattr(self.score, "__code__", None)
        constants = code and [
            each for each in code.co_consts if isinstance(each, str | int | float)
        ]
        function = (
            [code.co_code.hex(), code.co_names, constants] if code else type(self.score).__name__
        )
        return [self.name, self._test_set or function]

    def on_train_begin(self, logs: Any = None) -> None:
        self.score(self.model.word_vectors())  # a score that cannot work fails before training

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        logs[self.name] = float(self.score(self.model.word_vectors()))


class Analogies(VectorScore):
    """Logs the accuracy of `evaluate_analogies`, from 0 to 1. Monitor it with `mode="max"`."""

    def __init__(
        self, path: PathLike, *, max_vocabulary: int | None = 30_000, name: str = "analogy_accuracy"
    ) -> None:
        questions = read_questions(path)

        def score(vectors: WordVectors) -> float:
            result = score_questions(vectors, questions, max_vocabulary, "3cosadd")
            _check_coverage(result.coverage, path)
            return result.accuracy

        super().__init__(score, name)
        self._test_set = [zlib.crc32(repr(questions).encode()), max_vocabulary]


class Similarity(VectorScore):
    """Logs the Spearman correlation of `evaluate_similarity`. Monitor it with `mode="max"`."""

    def __init__(self, path: PathLike, *, name: str = "spearman") -> None:
        pairs = read_pairs(path)

        def score(vectors: WordVectors) -> float:
            result = score_pairs(vectors, pairs, None)
            _check_coverage(result.coverage, path)
            return result.spearman

        super().__init__(score, name)
        self._test_set = zlib.crc32(repr(pairs).encode())


def _check_coverage(coverage: float, path: PathLike) -> None:
    if not coverage:
        raise ValueError(
            f"No line of {path} has all its words in the vocabulary, so it cannot score this "
            "model. Use a test set in the corpus's language and field."
        )
