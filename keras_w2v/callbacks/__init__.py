"""What happens between epochs."""

from keras_w2v.callbacks.projector import Projector
from keras_w2v.callbacks.scores import Analogies, Similarity, VectorScore

__all__ = ["Analogies", "Projector", "Similarity", "VectorScore"]
