"""Scores of the vectors in each epoch's logs, where History, EarlyStopping and TensorBoard look."""

from collections.abc import Callable
from typing import Any

import keras

from keras_w2v.evaluation.analogies import read_questions, score_questions
from keras_w2v.evaluation.similarity import read_pairs, score_pairs
from keras_w2v.files import PathLike
from keras_w2v.vectors import WordVectors


class VectorScore(keras.callbacks.Callback):
    """Logs `score(model.word_vectors())` under `name` after each epoch."""

    def __init__(self, score: Callable[[WordVectors], float], name: str = "score") -> None:
        super().__init__()
        self.score, self.name = score, name

    def on_train_begin(self, logs: Any = None) -> None:
        self.score(self.model.word_vectors())  # a score that cannot work fails before training

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        logs[self.name] = float(self.score(self.model.word_vectors()))


class Analogies(VectorScore):
    """Logs the accuracy of `evaluate_analogies`, from 0 to 1. Monitor it with `mode="max"`."""

    def __init__(
        self, path: PathLike, *, max_vocabulary: int | None = 30_000, name: str = "analogy_accuracy"
    ) -> None:
        self.questions = read_questions(path)

        def score(vectors: WordVectors) -> float:
            result = score_questions(vectors, self.questions, max_vocabulary, "3cosadd")
            _check_coverage(result.coverage, path)
            return result.accuracy

        super().__init__(score, name)


class Similarity(VectorScore):
    """Logs the Spearman correlation of `evaluate_similarity`. Monitor it with `mode="max"`."""

    def __init__(self, path: PathLike, *, name: str = "spearman") -> None:
        self.pairs = read_pairs(path)

        def score(vectors: WordVectors) -> float:
            result = score_pairs(vectors, self.pairs, None)
            _check_coverage(result.coverage, path)
            return result.spearman

        super().__init__(score, name)


def _check_coverage(coverage: float, path: PathLike) -> None:
    if not coverage:
        raise ValueError(
            f"No line of {path} has all its words in the vocabulary, so it cannot score this "
            "model. Use a test set in the corpus's language and field."
        )
