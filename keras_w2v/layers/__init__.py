"""The layers of word2vec, for any Keras model."""

from keras_w2v.layers.context_embedding import ContextEmbedding
from keras_w2v.layers.full_softmax import FullSoftmax
from keras_w2v.layers.hierarchical_softmax import HierarchicalSoftmax
from keras_w2v.layers.logistic_output import LogisticOutput
from keras_w2v.layers.negative_sampling import NegativeSampling
from keras_w2v.layers.output_layer import OutputLayer
from keras_w2v.layers.subword_embedding import SubwordEmbedding

__all__ = [
    "ContextEmbedding",
    "FullSoftmax",
    "HierarchicalSoftmax",
    "LogisticOutput",
    "NegativeSampling",
    "OutputLayer",
    "SubwordEmbedding",
]
