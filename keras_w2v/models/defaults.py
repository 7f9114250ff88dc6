"""The settings that a model takes when the user names none. docs/choosing.md has the evidence."""

import math
from typing import NamedTuple

from keras_w2v.arguments import check_integer
from keras_w2v.layers import NegativeSampling, OutputLayer
from keras_w2v.vocabulary import Vocabulary

_UNTHINNED_COUNT = 2000  # subsampling spares words up to at least this many occurrences
_SPARED_PER_ROOT = 1.2  # and up to this many times the square root of the corpus's length


class Defaults(NamedTuple):
    learning_rate: float
    subsample: float
    add_output_vectors: bool


def first_bound(embedding_dim: int, output_layer: str | OutputLayer) -> float:
    """The input rows start uniform within plus and minus this."""
    dim = check_integer("embedding_dim", embedding_dim)
    return 0.5 / math.sqrt(dim) if output_layer == "negative_sampling" else 1 / dim


def tuned_defaults(averaged: bool, layer: OutputLayer, vocabulary: Vocabulary) -> Defaults:
    """Subsampling grows with the corpus, for a small one has no examples to spare."""
    tokens = max(int(vocabulary.counts.sum()), 1)
    spared = max(_UNTHINNED_COUNT, _SPARED_PER_ROOT * math.sqrt(tokens))
    subsample = min(1.0, spared / tokens)
    if isinstance(layer, NegativeSampling):
        return Defaults(0.1 if averaged else 0.04, subsample, averaged)
    return Defaults(0.025, subsample, False)
