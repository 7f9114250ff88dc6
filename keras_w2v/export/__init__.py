"""Vectors for other programs: TensorFlow Serving and the TensorBoard Projector."""

from keras_w2v.export.projector import export_projector
from keras_w2v.export.saved_model import export_saved_model

__all__ = ["export_projector", "export_saved_model"]
