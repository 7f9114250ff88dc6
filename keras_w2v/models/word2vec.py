"""CBOW and skip-gram."""

from typing import Any, ClassVar

import keras
from keras import ops

from keras_w2v.arguments import check_integer, check_number
from keras_w2v.engines.work import Context, Engine
from keras_w2v.layers import OutputLayer
from keras_w2v.layers.ids import Tensor
from keras_w2v.models.trainer import Settings
from keras_w2v.models.word_model import WordModel
from keras_w2v.vocabulary import Vocabulary
from keras_w2v.vocabulary.sampling import keep_probabilities

WIDEST_WINDOW = 1000


class Word2Vec(WordModel):
    """Predicts each word from the words around it."""

    averaged: ClassVar[bool]

    def __init__(
        self,
        vocabulary: Vocabulary,
        *,
        embedding_dim: int = 100,
        window: int = 5,
        output_layer: str | OutputLayer = "hierarchical_softmax",
        negatives: int = 5,
        noise_exponent: float = 0.75,
        subsample: float = 1e-3,
        seed: int | None = None,
        **kwargs: Any,
    ) -> None:
        """Makes the weights and compiles with defaults.

        Args:
            vocabulary: `corpus.vocabulary`.
            embedding_dim: the length of a word's vector.
            window: the most words on each side. Each position draws its reach from 1 to this.
            output_layer: `"hierarchical_softmax"`, `"negative_sampling"`, `"softmax"` or a layer.
            negatives: noise words for each target, under negative sampling.
            noise_exponent: they are drawn in proportion to count ** noise_exponent.
            subsample: words above this share of the text are thinned out. 0 keeps all.
            seed: fixes the first weights and every random draw.
        """
        window = check_integer("window", window, 1, WIDEST_WINDOW)
        subsample = check_number("subsample", subsample, 0, 1)
        super().__init__(
            vocabulary,
            embedding_dim=embedding_dim,
            output_layer=output_layer,
            negatives=negatives,
            noise_exponent=noise_exponent,
            seed=seed,
            **kwargs,
        )
        self.window, self.subsample = window, subsample
        self.embedding = self.make_embedding(1 / self.embedding_dim)
        self.finish(self.embedding_dim)

    def call(self, ids: Tensor) -> Tensor:
        """The hidden vector `(n, embedding_dim)` of single ids `(n,)` or of contexts `(n, k)`."""
        return self.embedding(ops.expand_dims(ids, -1) if len(ids.shape) == 1 else ids)

    def default_learning_rate(self) -> float:
        return 0.025

    def choose_engine(self, settings: Settings) -> str:
        return "native"

    def make_engine(self) -> Engine:
        from keras_w2v.engines.native.engine import NativeEngine

        keep = keep_probabilities(self.vocabulary.counts, self.subsample)
        context = Context(self.window, self.window, True, self.averaged, keep)
        return NativeEngine(self.embedding, self.output_layer, context, self.settings.threads)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "window": self.window, "subsample": self.subsample}


@keras.saving.register_keras_serializable("keras_w2v")
class CBOW(Word2Vec):
    """Predicts each word from the mean of its neighbours' vectors. The faster of the two models.

    >>> from keras_w2v import Corpus
    >>> corpus = Corpus(["you say goodbye and i say hello"], min_count=1)
    >>> model = CBOW(corpus.vocabulary, embedding_dim=8)
    >>> history = model.fit(corpus.dataset(), epochs=2, verbose=0)
    >>> model.word_vectors()["hello"].shape
    (8,)
    """

    averaged = True


@keras.saving.register_keras_serializable("keras_w2v")
class SkipGram(Word2Vec):
    """Predicts each word from each of its neighbours in turn. The better model for rare words."""

    averaged = False
