"""Searching settings with keras-tuner."""

from keras_w2v.tuning.dimensions import search_dimension
from keras_w2v.tuning.hypermodel import Word2VecHyperModel
from keras_w2v.tuning.results import DimensionSearch

__all__ = ["DimensionSearch", "Word2VecHyperModel", "search_dimension"]
