"""The usual run in one call, with named recipes and a checkpoint that it resumes by itself."""

import json
from pathlib import Path
from typing import Any

import keras

from keras_w2v.arguments import check_choice, check_integer
from keras_w2v.corpus.corpus import Corpus, check_corpus
from keras_w2v.files import PathLike, check_writable, remove_drafts
from keras_w2v.models.language_models import NNLM, RNNLM
from keras_w2v.models.saving import load_model
from keras_w2v.models.word2vec import CBOW, SkipGram
from keras_w2v.models.word_model import WordModel
from keras_w2v.vocabulary import Vocabulary

MODELS: dict[str, type[WordModel]] = {
    "skipgram": SkipGram,
    "cbow": CBOW,
    "nnlm": NNLM,
    "rnnlm": RNNLM,
}
RECIPES: dict[str, dict[str, Any]] = {
    "plain": {"model": "skipgram", "epochs": 5},
    "best": {
        "model": "cbow",
        "epochs": 8,
        "embedding_dim": 128,
        "window": 8,
        "output_layer": "negative_sampling",
        "subwords": (3, 5),
        "learning_rate": 0.15,
    },
}
_COMPILE_OPTIONS = ("learning_rate", "engine", "threads")


def make_model(vocabulary: Vocabulary, model: str, **options: Any) -> WordModel:
    """A compiled model. `options` go to its constructor or to `compile`."""
    compiling = {name: options.pop(name) for name in _COMPILE_OPTIONS if name in options}
    made = MODELS[check_choice("model", model, MODELS)](vocabulary, **options)
    made.compile(**compiling)
    return made


def train(
    corpus: Corpus,
    recipe: str = "plain",
    *,
    checkpoint: PathLike | None = None,
    callbacks: Any = None,
    verbose: Any = "auto",
    **options: Any,
) -> WordModel:
    """Makes a model, fits it and returns it.

    Args:
        corpus: the text.
        recipe: `"plain"` is 5 epochs of `SkipGram` with its defaults. `"best"` gives the best
            vectors that were found in the time of one default gensim run.
        checkpoint: a folder to save to after each epoch. The same call later carries on from there.
        callbacks, verbose: as for `fit`.
        **options: replace the recipe's. They are `model` (`"skipgram"`, `"cbow"`, `"nnlm"` or
            `"rnnlm"`), `epochs`, `learning_rate`, `engine`, `threads` and the model's arguments.
    """
    options = {**RECIPES[check_choice("recipe", recipe, RECIPES)], **options}
    epochs = check_integer("epochs", options.pop("epochs"))
    model, done = make_model(check_corpus(corpus).vocabulary, **options), 0
    callbacks = keras.tree.flatten(callbacks or [])
    if checkpoint is not None:
        path = Path(checkpoint, f"{epochs}-epochs.keras")
        check_writable(path)
        if any(path.parent.glob("[0-9]*-epochs.keras")):
            model = _resumed(path, model, has_seed=options.get("seed") is not None)
            done = model.steps_taken() // len(corpus.blocks())
        if model.devices.is_chief:
            remove_drafts(path)
        callbacks.append(keras.callbacks.ModelCheckpoint(path))
    model.fit(corpus, epochs=epochs, initial_epoch=done, callbacks=callbacks, verbose=verbose)
    return model


def _resumed(path: Path, fresh: WordModel, has_seed: bool) -> WordModel:
    """The saved model, if it is an earlier state of the run that `fresh` would begin."""

    def settings(model: WordModel) -> dict[str, str]:
        own = {**model.get_config(), "name": "", "model": type(model).__name__}
        own.update(
            seed=own["seed"] * has_seed, learning_rate=model.optimizer.get_config()["learning_rate"]
        )
        return {name: json.dumps(value) for name, value in own.items()}

    different = ["epochs"]
    if path.exists():
        saved = load_model(path)
        found = settings(saved)
        different = [name for name, value in settings(fresh).items() if found.get(name) != value]
    if different:
        raise ValueError(
            f"{path.parent} holds a checkpoint of another run, which differs in: "
            f"{', '.join(different)}. Repeat that run's text and settings, or name another folder."
        )
    saved.settings = fresh.settings
    return saved
