"""Lets `keras.saving.load_model` find this package's classes after a plain `import keras_w2v`."""

import importlib
from typing import Any

import wrapt

PACKAGE = "keras_w2v"
_CLASSES = {
    "layers": [
        "ContextEmbedding",
        "FullSoftmax",
        "HierarchicalSoftmax",
        "NegativeSampling",
        "SubwordEmbedding",
    ],
    "models": ["CBOW", "SkipGram", "NNLM", "RNNLM"],
}


class _StandIn:
    """Holds a class's place in Keras's registry until its module is imported and takes over."""

    def __init__(self, home: str, name: str) -> None:
        self.home, self.name = home, name

    def from_config(self, config: dict[str, Any]) -> Any:
        module = importlib.import_module(f"{PACKAGE}.{self.home}")
        return getattr(module, self.name).from_config(config)


def _register(keras: Any) -> None:
    registry = keras.saving.get_custom_objects()
    for home, names in _CLASSES.items():
        for name in names:
            registry.setdefault(f"{PACKAGE}>{name}", _StandIn(home, name))


def register_when_keras_is_imported() -> None:
    """Registers at once if Keras is loaded, and otherwise when it is. Never imports Keras."""
    wrapt.register_post_import_hook(_register, "keras")
