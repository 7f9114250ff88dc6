"""A search space of word2vec models, for keras-tuner's stock tuners."""

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from typing import Any

import keras
import keras_tuner

from keras_w2v.callbacks import Analogies, VectorScore
from keras_w2v.corpus import Corpus
from keras_w2v.files import PathLike
from keras_w2v.models.one_call import make_model
from keras_w2v.vectors import WordVectors
from keras_w2v.vocabulary import Vocabulary

Score = VectorScore | Callable[[WordVectors], float] | PathLike
HELD_OUT_LOSS = "val_loss"
_CHANGE_THE_LOSS = (
    "model",
    "window",
    "output_layer",
    "negatives",
    "noise_exponent",
    "subsample",
    "shrink_windows",
)
_FLOATS = ("noise_exponent", "subsample", "learning_rate")
_OF_THE_MACHINE = ("threads", "engine")


def _as_callback(score: Score) -> VectorScore | None:
    if isinstance(score, VectorScore):
        return score
    if isinstance(score, str | os.PathLike):
        return None if score == HELD_OUT_LOSS else Analogies(score)
    if not callable(score):
        raise TypeError(
            f"score={score!r:.60} is not usable. Pass a file of analogies, a callbacks.Similarity, "
            "a function of the vectors or 'val_loss'."
        )
    return VectorScore(score)


class Word2VecHyperModel(keras_tuner.HyperModel):
    """Builds a model for each trial. Give the tuner `hypermodel.objective`.

    With `project_name=hypermodel.identity`, each search has a folder of its own and can resume.

    Args:
        vocabulary: `corpus.vocabulary`, or the corpus.
        score: what to maximise: accuracy on a file of analogies, a `callbacks.VectorScore` such as
            `Similarity(path)`, or a function of the `WordVectors`. Or `"val_loss"`, to minimise the
            loss on the `validation_data` that is passed to `search`.
        embedding_dim: the dimensions to try, or one to keep.
        **options: `model` (`"skipgram"` or `"cbow"`), `learning_rate`, `threads` and the model's
            arguments. A list, such as `window=[2, 5, 10]`, is searched. Any other value is kept.
    """

    def __init__(
        self,
        vocabulary: Vocabulary | Corpus,
        score: Score,
        *,
        embedding_dim: int | Sequence[int] = (50, 100, 200, 300),
        **options: Any,
    ) -> None:
        super().__init__()
        self.vocabulary = vocabulary.vocabulary if isinstance(vocabulary, Corpus) else vocabulary
        self.score = _as_callback(score)
        dimensions = embedding_dim if isinstance(embedding_dim, int) else list(embedding_dim)
        self.options = {"model": "skipgram", "seed": 0, "embedding_dim": dimensions, **options}
        self.choices = {
            name: values for name, values in self.options.items() if isinstance(values, list)
        }
        for name, values in self.choices.items():
            if not values:
                raise ValueError(f"{name}=[] leaves nothing to try. Pass at least one value.")
            self.choices[name] = [float(each) if name in _FLOATS else each for each in values]
        varied = [name for name in _CHANGE_THE_LOSS if len(self.choices.get(name, ())) > 1]
        if self.score is None and varied:
            raise ValueError(
                f"score='val_loss' cannot compare models that differ in {', '.join(varied)}: each "
                "has another loss. Keep one value, or score the vectors."
            )
        name, direction = (self.score.name, "max") if self.score else (HELD_OUT_LOSS, "min")
        self.objective = keras_tuner.Objective(name, direction)

    @property
    def identity(self) -> str:
        """Equal for the same words, counts, search space and score."""
        options = {
            name: value for name, value in self.options.items() if name not in _OF_THE_MACHINE
        }
        parts = [self.vocabulary.get_config(), options, self.score and self.score.identity]
        return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[
            :12
        ]

    def build(self, hp: keras_tuner.HyperParameters) -> keras.Model:
        # A tuner reloads its folder without a word, and then hands back that search's value here.
        if hp.Fixed("search", self.identity) != self.identity:
            raise keras_tuner.errors.FatalValueError(
                "The tuner's folder holds a different search. Pass overwrite=True to the tuner, or "
                "another project_name."
            )
        chosen = {name: hp.Choice(name, values) for name, values in self.choices.items()}
        options = {**self.options, **chosen}
        if isinstance(layer := options.get("output_layer"), keras.layers.Layer):
            options["output_layer"] = layer.from_config(layer.get_config())  # with new weights
        return make_model(self.vocabulary, **options)

    def fit(
        self, hp: keras_tuner.HyperParameters, model: keras.Model, *args: Any, **kwargs: Any
    ) -> Any:
        callbacks = list(kwargs.pop("callbacks", None) or [])
        if (
            self.score is None
            and kwargs.get("validation_data") is None
            and not kwargs.get("validation_split")
        ):
            raise keras_tuner.errors.FatalValueError(
                "score='val_loss' needs search(..., validation_data=)."
            )
        if "tuner/epochs" in hp.values:  # Hyperband: the rate falls over all the rungs together
            (tuner,) = [each.tuner for each in callbacks if hasattr(each, "tuner")]
            kwargs.setdefault("total_epochs", tuner.oracle.max_epochs)
        return model.fit(*args, callbacks=[*filter(None, [self.score]), *callbacks], **kwargs)
