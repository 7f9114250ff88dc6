"""From text to blocks of token ids."""

from keras_w2v.corpus.corpus import Corpus

__all__ = ["Corpus"]
