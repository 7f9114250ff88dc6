"""The usual search in one call: how many dimensions does this corpus need?"""

import json
import tempfile
import time
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import keras_tuner

from keras_w2v.arguments import check_integer, check_number
from keras_w2v.corpus.corpus import Corpus, check_corpus
from keras_w2v.files import PathLike, create_bytes
from keras_w2v.models import load_model
from keras_w2v.tuning.hypermodel import Score, Word2VecHyperModel
from keras_w2v.tuning.results import DimensionSearch, Trial

FORMAT_VERSION = 1


class _InTurn(keras_tuner.Oracle):
    """Tries each dimension once. Unlike `GridSearch`, it resumes after an interruption."""

    def populate_space(self, trial_id: str) -> dict[str, Any]:
        tried = {trial.hyperparameters["embedding_dim"] for trial in self.trials.values()}
        (space,) = [each for each in self.hyperparameters.space if each.name == "embedding_dim"]
        for dimension in space.values:
            if dimension not in tried:
                values = {**self.hyperparameters.values, "embedding_dim": dimension}
                return {"status": "RUNNING", "values": values}
        return {"status": "STOPPED", "values": None}


class _Tuner(keras_tuner.Tuner):
    """Scores each model once, when its rate has fallen to zero, and keeps it whole."""

    def run_trial(self, trial: Any, corpus: Corpus, held_out: Corpus | None, **fitting: Any) -> Any:
        try:
            model, score = self.hypermodel.build(trial.hyperparameters), self.hypermodel.score
            if score:
                score.score(model.word_vectors())  # a score that cannot work fails before training
            began = time.perf_counter()
            model.fit(corpus, **fitting)
            seconds = time.perf_counter() - began
            value = (
                score.score(model.word_vectors()) if score else model.evaluate(held_out, verbose=0)
            )
            model.save(self._model_path(trial))
        except Exception as error:  # the tuner would print it, and go on without this dimension
            raise keras_tuner.errors.FatalError from error
        return {self.oracle.objective.name: float(value), "seconds": seconds}

    def _model_path(self, trial: Any) -> Path:
        return Path(self.get_trial_dir(trial.trial_id), "model.keras")

    def load_model(self, trial: Any) -> Any:
        return load_model(self._model_path(trial))


def _claim(folder: Path, search: dict[str, Any]) -> None:
    """Marks an empty folder as this search's, and refuses any other."""
    marker = folder / "search.json"
    if not (folder.exists() and any(folder.iterdir())):
        with create_bytes(marker) as stream:
            stream.write(json.dumps(search).encode())
    if not marker.exists() or json.loads(marker.read_bytes()) != search:
        raise ValueError(
            f"{folder} holds other files, or a search with another corpus, score or settings. "
            "Name a new folder, or remove that one."
        )


def search_dimension(
    corpus: Corpus,
    dimensions: Iterable[int],
    score: Score,
    *,
    epochs: int = 5,
    directory: PathLike | None = None,
    held_out: Corpus | None = None,
    tolerance: float = 0.01,
    verbose: Any = "auto",
    **options: Any,
) -> DimensionSearch:
    """Trains one model for each dimension and compares them.

    Args:
        score, **options: as for `Word2VecHyperModel`, with one value for each option.
        directory: keeps the trials, so that the same call carries on after an interruption.
        held_out: the text for `score="val_loss"`, read with `vocabulary=corpus.vocabulary`.
        tolerance: how far from the best score `smallest_dim` may be. The default is one point.
    """
    dimensions = sorted({check_integer("dimensions", each) for each in dimensions})
    check_number("tolerance", tolerance)
    hypermodel = Word2VecHyperModel(
        check_corpus(corpus), score, embedding_dim=dimensions, **options
    )
    if len(hypermodel.choices) > 1:
        raise ValueError("Only the dimension may have several values. Use Word2VecHyperModel.")
    if hypermodel.score is None and held_out is None:
        raise ValueError(
            "score='val_loss' needs held_out=Corpus(text, vocabulary=corpus.vocabulary)."
        )
    search = {
        "format_version": FORMAT_VERSION,
        "search": hypermodel.identity,
        "epochs": check_integer("epochs", epochs),
        "tokens": [each.checksum() for each in (corpus, held_out) if each is not None],
    }
    hypermodel.build(keras_tuner.HyperParameters())  # bad options fail before the folder is claimed
    with tempfile.TemporaryDirectory() if directory is None else nullcontext(directory) as folder:
        _claim(Path(folder), search)
        oracle = _InTurn(hypermodel.objective)
        tuner = _Tuner(oracle, hypermodel, directory=str(folder), project_name="trials")
        oracle.verbose = 0
        try:
            tuner.search(corpus, held_out, epochs=epochs, verbose=verbose)
        except keras_tuner.errors.FatalError as error:
            raise error.__cause__ or error from None
        return _summary(tuner, len(corpus.vocabulary), tolerance)


def _summary(tuner: _Tuner, words: int, tolerance: float) -> DimensionSearch:
    ranked = tuner.oracle.get_best_trials(len(tuner.oracle.trials))
    trials = [
        Trial(dim, trial.score, trial.metrics.get_last_value("seconds"), 4 * words * dim / 1e6)
        for trial in ranked
        for dim in [trial.hyperparameters["embedding_dim"]]
    ]
    best = trials[0]
    smallest = min(
        each.embedding_dim for each in trials if abs(each.score - best.score) <= tolerance
    )
    trials.sort(key=lambda each: each.embedding_dim)
    name = tuner.oracle.objective.name
    return DimensionSearch(name, trials, best.embedding_dim, smallest, tuner.load_model(ranked[0]))
