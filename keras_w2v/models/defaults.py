"""The settings that a model takes when the user names none. docs/choosing.md has the evidence."""

from typing import NamedTuple

from keras_w2v.layers import NegativeSampling, OutputLayer
from keras_w2v.vocabulary import Vocabulary

_UNTHINNED_COUNT = 2000  # subsampling spares words up to about this many occurrences


class Defaults(NamedTuple):
    learning_rate: float
    subsample: float
    add_output_vectors: bool


def tuned_defaults(
    averaged: bool, layer: OutputLayer, vocabulary: Vocabulary, has_subwords: bool
) -> Defaults:
    """The best threshold is a count more than a share: a small corpus has no examples to spare."""
    subsample = min(1.0, _UNTHINNED_COUNT / int(vocabulary.counts.sum()))
    if isinstance(layer, NegativeSampling):
        return Defaults(0.1 if averaged else 0.05, subsample, averaged)
    return Defaults(0.025, subsample, False)
