"""Fast word2vec as Keras layers and models.

Names are imported on first use, so that querying vectors never waits for TensorFlow.
"""

import importlib
from typing import TYPE_CHECKING, Any

from keras_w2v import registration

if TYPE_CHECKING:
    from keras_w2v import callbacks, layers, tuning
    from keras_w2v.corpus import Corpus
    from keras_w2v.downloads import fetch
    from keras_w2v.evaluation import evaluate_analogies, evaluate_similarity
    from keras_w2v.export import export_projector, export_saved_model
    from keras_w2v.latent_semantics import lsa
    from keras_w2v.models import CBOW, NNLM, RNNLM, SkipGram, load_model, train
    from keras_w2v.vectors import WordVectors
    from keras_w2v.vocabulary import UnknownWordError, Vocabulary

__version__ = "0.1.0"
__all__ = [
    "CBOW",
    "NNLM",
    "RNNLM",
    "Corpus",
    "SkipGram",
    "UnknownWordError",
    "Vocabulary",
    "WordVectors",
    "callbacks",
    "evaluate_analogies",
    "evaluate_similarity",
    "export_projector",
    "export_saved_model",
    "fetch",
    "layers",
    "load_model",
    "lsa",
    "train",
    "tuning",
]

_HOMES = {
    "corpus": ["Corpus"],
    "downloads": ["fetch"],
    "evaluation": ["evaluate_analogies", "evaluate_similarity"],
    "export": ["export_projector", "export_saved_model"],
    "latent_semantics": ["lsa"],
    "models": ["CBOW", "NNLM", "RNNLM", "SkipGram", "load_model", "train"],
    "vectors": ["WordVectors"],
    "vocabulary": ["UnknownWordError", "Vocabulary"],
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{home}"), name)
    if name in __all__:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


registration.register_when_keras_is_imported()
