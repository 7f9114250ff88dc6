"""Trained vectors: queries and files. Nothing here imports TensorFlow until it is asked to."""

from keras_w2v.vectors.word_vectors import WordVectors

__all__ = ["WordVectors"]
