"""Projector files that follow training."""

from pathlib import Path
from typing import Any

import keras

from keras_w2v.arguments import check_integer
from keras_w2v.export.projector import CONFIG, export_projector
from keras_w2v.files import PathLike, check_writable


class Projector(keras.callbacks.Callback):
    """Calls `export_projector` after every `every` epochs, and when training ends."""

    def __init__(
        self, log_dir: PathLike, *, every: int = 1, max_vocabulary: int | None = 100_000
    ) -> None:
        super().__init__()
        check_writable(Path(log_dir, CONFIG))
        self.log_dir, self.every = log_dir, check_integer("every", every)
        self.max_vocabulary = max_vocabulary

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if (epoch + 1) % self.every == 0 and epoch + 1 < self.params["epochs"]:
            self._export()

    def on_train_end(self, logs: Any = None) -> None:
        self._export()

    def _export(self) -> None:
        export_projector(
            self.model.word_vectors(), self.log_dir, max_vocabulary=self.max_vocabulary
        )
