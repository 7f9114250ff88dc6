"""A vocabulary, an encoder and an output layer, as one Keras model."""

from keras_w2v.models.language_models import NNLM, RNNLM
from keras_w2v.models.one_call import train
from keras_w2v.models.saving import load_model
from keras_w2v.models.word2vec import CBOW, SkipGram

__all__ = ["CBOW", "NNLM", "RNNLM", "SkipGram", "load_model", "train"]
