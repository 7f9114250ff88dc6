"""Model files: written whole or not at all, by one worker, and never mixed up."""

import zipfile
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import keras
import numpy as np

from keras_w2v.files import PathLike, atomic_path
from keras_w2v.models.trainer import Trainer

FORMAT_VERSION = 1


def check_format_version(version: int) -> None:
    """Refuses a model from a later release."""
    if version > FORMAT_VERSION:
        raise ValueError(
            f"The model has format version {version}, and this keras_w2v reads up to version "
            f"{FORMAT_VERSION}. Upgrade keras_w2v."
        )


class SavableModel(Trainer):
    """Keras's ways to save, made atomic and tied to the vocabulary."""

    def _write(self, write: Callable[[Path], Any], path: PathLike, overwrite: bool) -> None:
        if not self.devices.is_chief:
            return
        if not overwrite and Path(path).exists():
            raise FileExistsError(f"{path} exists. Pass overwrite=True or another path.")
        # Keras makes scratch variables as it saves. In a strategy's scope that would wait for the
        # other workers, and a new thread is in no scope.
        with atomic_path(path) as draft, ThreadPoolExecutor(1) as pool:
            pool.submit(write, draft).result()

    def save(self, filepath: PathLike, overwrite: bool = True, **kwargs: Any) -> None:
        """Writes a `.keras` file. An earlier file stays whole until the new one is."""
        if Path(filepath).suffix != ".keras":
            raise ValueError(
                f"{filepath} does not end in .keras. For a vector file, use "
                "model.word_vectors().save(path)."
            )
        save = super().save
        self._write(lambda draft: save(draft, **kwargs), filepath, overwrite)

    def save_weights(self, filepath: PathLike, overwrite: bool = True) -> None:
        """Writes a `.weights.h5` file. An earlier file stays whole until the new one is."""
        self._write(super().save_weights, filepath, overwrite)

    def export(self, filepath: PathLike, *args: Any, **kwargs: Any) -> Any:
        """Keras's export of `model(ids)`, by default for int32 ids of shape `(batch, context)`."""
        if len(args) < 3:
            kwargs.setdefault(
                "input_signature", [keras.InputSpec("int32", (None, None), name="ids")]
            )
        return super().export(filepath, *args, **kwargs) if self.devices.is_chief else None

    def _identity(self) -> np.ndarray:
        """The counts belong to it, for they shape the tree."""
        counts = self.vocabulary.counts.astype("<i8").tobytes()
        return np.array([FORMAT_VERSION, self.vocabulary.fingerprint, zlib.crc32(counts)], np.int64)

    def save_own_variables(self, store: Any) -> None:
        store["identity"] = self._identity()

    def load_own_variables(self, store: Any) -> None:
        found = np.array(store["identity"])
        check_format_version(int(found[0]))
        if not np.array_equal(found[1:], self._identity()[1:]):
            raise ValueError(
                "These weights belong to a different vocabulary than the model's, so their rows "
                "mean other words. Open the whole model with load_model, or start a new run."
            )

    def load_weights(self, filepath: PathLike, *args: Any, **kwargs: Any) -> None:
        """Loads weights of the same vocabulary. After an error the model is as it was."""
        variables = [*self.variables, *self.optimizer.variables]
        before = [np.array(keras.ops.convert_to_numpy(variable)) for variable in variables]
        try:
            super().load_weights(filepath, *args, **kwargs)
        except Exception:  # Keras loads all that it can before it reports what it could not
            for variable, value in zip(variables, before, strict=True):
                variable.assign(value)
            raise


def load_model(path: PathLike, **kwargs: Any) -> Any:
    """Gives back what `model.save(path)` wrote. Keyword arguments go to Keras's `load_model`."""
    if not Path(path).exists():
        raise FileNotFoundError(f"There is no model at {str(path)!r}. Check the path.")
    if Path(path).is_file() and not zipfile.is_zipfile(path):
        raise ValueError(f"{path} is not a whole .keras file. For vectors, use WordVectors.load.")
    return keras.saving.load_model(path, **kwargs)
