"""A vocabulary, an encoder and an output layer, as one Keras model."""

from keras_w2v.models.saving import load_model
from keras_w2v.models.word2vec import CBOW, SkipGram

__all__ = ["CBOW", "SkipGram", "load_model"]
