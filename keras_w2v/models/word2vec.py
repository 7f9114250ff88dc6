"""CBOW and skip-gram."""

from typing import Any, ClassVar

import keras
import numpy as np
from keras import ops

from keras_w2v.arguments import check_integer, check_number
from keras_w2v.engines.graph.encoders import Encoder, WindowEncoder
from keras_w2v.engines.work import Context, Engine
from keras_w2v.layers import FullSoftmax, HierarchicalSoftmax, NegativeSampling, OutputLayer
from keras_w2v.layers.ids import Tensor
from keras_w2v.models.defaults import first_bound, tuned_defaults
from keras_w2v.models.trainer import Settings
from keras_w2v.models.word_model import WordModel
from keras_w2v.vocabulary import Vocabulary
from keras_w2v.vocabulary.sampling import keep_probabilities

WIDEST_WINDOW = 1000


def _check_window(window: Any) -> tuple[int, int]:
    if not isinstance(window, tuple | list):
        return (check_integer("window", window, 1, WIDEST_WINDOW),) * 2
    if len(window) != 2 or not any(window):
        raise ValueError(f"window={window!r} is not usable. Pass (words before, words after).")
    before, after = (check_integer("window", side, 0, WIDEST_WINDOW) for side in window)
    return before, after


class Word2Vec(WordModel):
    """Predicts each word from the words around it."""

    averaged: ClassVar[bool]

    def __init__(
        self,
        vocabulary: Vocabulary,
        *,
        embedding_dim: int = 100,
        window: int | tuple[int, int] = 5,
        output_layer: str | OutputLayer = "hierarchical_softmax",
        negatives: int = 5,
        noise_exponent: float = 0.75,
        subsample: float | None = None,
        shrink_windows: bool = True,
        subwords: tuple[int, int] | None = None,
        add_output_vectors: bool | None = None,
        seed: int | None = None,
        **kwargs: Any,
    ) -> None:
        """Makes the weights and compiles with defaults.

        Args:
            vocabulary: `corpus.vocabulary`.
            embedding_dim: the length of a word's vector.
            window: the most words on each side of the predicted word, or `(before, after)`.
            output_layer: `"hierarchical_softmax"`, `"negative_sampling"`, `"softmax"` or a layer.
            negatives: noise words for each target, under negative sampling.
            noise_exponent: they are drawn in proportion to count ** noise_exponent.
            subsample: words above this share of the text are thinned out. 0 keeps all, and None
                picks a value that suits the size of the corpus.
            shrink_windows: each position draws its reach from 1 to `window`, so that near words
                weigh more. False gives fixed windows, for data without order.
            subwords: the shortest and longest character n-grams that words share, such as (3, 6).
            add_output_vectors: `word_vectors` gives the sum of each word's input and output rows.
                None does so where it measured better.
            seed: fixes the first weights and every random draw.
        """
        reach = _check_window(window)
        if subsample is not None:
            subsample = check_number("subsample", subsample, 0, 1)
        super().__init__(
            vocabulary,
            embedding_dim=embedding_dim,
            output_layer=output_layer,
            negatives=negatives,
            noise_exponent=noise_exponent,
            subwords=subwords,
            first_bound=first_bound(embedding_dim, output_layer),
            seed=seed,
            **kwargs,
        )
        if add_output_vectors and not isinstance(self.output_layer, NegativeSampling | FullSoftmax):
            raise ValueError(
                "add_output_vectors=True needs an output row for each word, which "
                f"{type(self.output_layer).__name__} lacks. Pass output_layer='negative_sampling'."
            )
        self.window = reach if isinstance(window, tuple | list) else reach[0]
        self.shrink_windows = bool(shrink_windows)
        self.subwords = None if subwords is None else self.embedding.index.sizes
        tuned = tuned_defaults(self.averaged, self.output_layer, vocabulary)
        self.subsample = tuned.subsample if subsample is None else subsample
        is_added = tuned.add_output_vectors if add_output_vectors is None else add_output_vectors
        self.add_output_vectors, self._tuned_rate = bool(is_added), tuned.learning_rate
        self.finish(self.embedding_dim)

    def call(self, ids: Tensor) -> Tensor:
        """The hidden vector `(n, embedding_dim)` of single ids `(n,)` or of contexts `(n, k)`."""
        return self.embedding(ops.expand_dims(ids, -1) if len(ids.shape) == 1 else ids)

    def default_learning_rate(self) -> float:
        return self._tuned_rate

    def keep_probabilities(self) -> np.ndarray:
        return keep_probabilities(self.vocabulary.counts, self.subsample)

    def _context(self) -> Context:
        keep = self.keep_probabilities()
        return Context(*_check_window(self.window), self.shrink_windows, self.averaged, keep)

    def make_encoder(self) -> Encoder:
        return WindowEncoder(self._context())

    def native_obstacle(self, settings: Settings) -> str | None:
        if not settings.is_word2vec_sgd:
            return "use a Keras optimizer"
        if type(self.output_layer) not in (HierarchicalSoftmax, NegativeSampling):
            return f"train the output layer {type(self.output_layer).__name__}"
        return self.devices.native_obstacle(self.embedding.embeddings)

    def make_engine(self, output_layer: OutputLayer | None = None) -> Engine:
        if self.engine == "graph":
            return super().make_engine(output_layer)
        from keras_w2v.engines.native.engine import NativeEngine
        from keras_w2v.engines.native.workers import WorkerEngine

        engine = NativeEngine(
            self.embedding,
            self.output_layer,
            self._context(),
            corpus_size=int(self.vocabulary.counts.sum()),
            frozen=self.frozen_ids,
            threads=self.settings.threads,
        )
        cluster = self.devices.cluster
        if cluster.size == 1:
            return engine
        return WorkerEngine(engine, cluster, int(self.vocabulary.counts.sum()))

    def get_config(self) -> dict[str, Any]:
        own = ("window", "subsample", "shrink_windows", "subwords", "add_output_vectors")
        return {**super().get_config(), **{name: getattr(self, name) for name in own}}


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
