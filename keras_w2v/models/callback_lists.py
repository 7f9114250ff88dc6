"""Which of the user's callbacks run on this worker, and in what order."""

from typing import Any

import keras
from keras import callbacks as stock

from keras_w2v.callbacks import Projector, VectorScore

_WRITERS = (stock.CSVLogger, stock.TensorBoard, Projector)


def callbacks_for(model: keras.Model, given: Any, is_chief: bool) -> list[stock.Callback]:
    """Scores come first, so that the others see them. Only the chief writes files."""
    if isinstance(given, stock.CallbackList):
        given = given.callbacks
    listed = sorted(
        keras.tree.flatten(given or []), key=lambda each: not isinstance(each, VectorScore)
    )
    if is_chief:
        return listed
    return [_reading_only(model, each) for each in listed if not isinstance(each, _WRITERS)]


def _reading_only(model: keras.Model, callback: stock.Callback) -> stock.Callback:
    if not isinstance(callback, stock.BackupAndRestore):
        return callback
    callback.set_model(model)
    return stock.LambdaCallback(on_train_begin=callback.on_train_begin)
