"""Opening a saved model."""

import zipfile
from pathlib import Path
from typing import Any

import keras

from keras_w2v.files import PathLike

FORMAT_VERSION = 1


def check_format_version(version: int) -> None:
    """Refuses a model from a later release."""
    if version > FORMAT_VERSION:
        raise ValueError(
            f"The model has format version {version}, and this keras_w2v reads up to version "
            f"{FORMAT_VERSION}. Upgrade keras_w2v."
        )


def load_model(path: PathLike, **kwargs: Any) -> Any:
    """Gives back what `model.save(path)` wrote. Keyword arguments go to Keras's `load_model`."""
    if not Path(path).exists():
        raise FileNotFoundError(f"There is no model at {str(path)!r}. Check the path.")
    if Path(path).is_file() and not zipfile.is_zipfile(path):
        raise ValueError(f"{path} is not a whole .keras file. For vectors, use WordVectors.load.")
    return keras.saving.load_model(path, **kwargs)
