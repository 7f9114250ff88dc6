"""What every model of words has: a vocabulary, an embedding and an output layer."""

import math
import random
from collections.abc import Iterable
from typing import Any, Self

import keras
import numpy as np
from keras import ops

from keras_w2v.arguments import check_choice, check_integer
from keras_w2v.engines.graph.encoders import Encoder
from keras_w2v.engines.graph.engine import GraphEngine
from keras_w2v.engines.work import Batch, Engine, Examples
from keras_w2v.layers import (
    ContextEmbedding,
    FullSoftmax,
    HierarchicalSoftmax,
    NegativeSampling,
    OutputLayer,
    SubwordEmbedding,
)
from keras_w2v.layers.context_embedding import MOST_DIMENSIONS
from keras_w2v.layers.negative_sampling import MOST_NEGATIVES
from keras_w2v.models import transfer
from keras_w2v.models.saving import FORMAT_VERSION, SavableModel, check_format_version
from keras_w2v.models.trainer import Settings
from keras_w2v.vectors import WordVectors
from keras_w2v.vectors.ngram_vectors import NgramVectors
from keras_w2v.vocabulary import Vocabulary, Word
from keras_w2v.vocabulary.counts import pack_counts, unpack_counts

OUTPUT_LAYERS = ("hierarchical_softmax", "negative_sampling", "softmax")


class WordModel(SavableModel):
    """A subclass writes `call`, from ids to the hidden vector, and ends `__init__` with `finish`.

    The attribute names `embedding` and `output_layer` are part of the file format.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        *,
        embedding_dim: int,
        output_layer: str | OutputLayer,
        negatives: int,
        noise_exponent: float,
        seed: int | None,
        first_bound: float,
        subwords: tuple[int, int] | None = None,
        **kwargs: Any,
    ) -> None:
        if not isinstance(vocabulary, Vocabulary):
            raise TypeError(
                f"vocabulary={vocabulary!r:.60} is no Vocabulary. Pass corpus.vocabulary."
            )
        super().__init__(**kwargs)
        self.vocabulary = vocabulary
        self.embedding_dim = check_integer("embedding_dim", embedding_dim, 1, MOST_DIMENSIONS)
        self.negatives = check_integer("negatives", negatives, 1, MOST_NEGATIVES)
        self.noise_exponent = noise_exponent
        # Python's generator is the one that `keras.utils.set_random_seed` and Keras's layers use.
        seed = random.getrandbits(31) if seed is None else check_integer("seed", seed, 0, 2**63 - 1)
        (self.seed,) = self.devices.cluster.chiefs(seed)
        self.frozen_ids = np.zeros(0, np.int32)
        self.add_output_vectors = False
        self.embedding = self._make_embedding(first_bound, subwords)
        self._output_name = output_layer if isinstance(output_layer, str) else None
        self.output_layer = self._make_output_layer(output_layer)

    def _make_output_layer(self, choice: str | OutputLayer) -> OutputLayer:
        counts = self.vocabulary.counts
        if isinstance(choice, OutputLayer):
            if choice.vocabulary_size != len(counts):
                raise ValueError(
                    f"output_layer predicts {choice.vocabulary_size} words, but the vocabulary has "
                    f"{len(counts)}. Make the layer from this vocabulary."
                )
            return choice
        shared = {
            "dtype": self.dtype_policy,
            "name": check_choice("output_layer", choice, OUTPUT_LAYERS),
        }
        if choice == "negative_sampling":
            exponent, seed = self.noise_exponent, self.seed % 2**31
            return NegativeSampling(
                counts, self.negatives, noise_exponent=exponent, seed=seed, **shared
            )
        if choice == "softmax":
            return FullSoftmax(len(counts), **shared)
        return HierarchicalSoftmax(counts, order=self.vocabulary.alphabetical_ids, **shared)

    def _make_embedding(self, bound: float, subwords: tuple[int, int] | None) -> ContextEmbedding:
        initializer = keras.initializers.RandomUniform(-bound, bound, seed=self.seed % 2**31)
        shared = {
            "embeddings_initializer": initializer,
            "dtype": self.dtype_policy,
            "name": "embedding",
        }
        if subwords is None:
            layer = ContextEmbedding(len(self.vocabulary), self.embedding_dim, **shared)
        else:
            layer = SubwordEmbedding(
                self.vocabulary, self.embedding_dim, subwords=subwords, **shared
            )
        layer.build()
        return layer

    def finish(self, hidden_dim: int) -> None:
        """Makes the last weights and compiles, so that a new model is ready to train or save."""
        if not self.output_layer.built:
            self.output_layer(
                keras.KerasTensor((None, hidden_dim)), keras.KerasTensor((None,), "int32")
            )
        built = self.output_layer.get_build_config() or {}
        shape = built.get("input_shape") or built.get("shapes_dict", {}).get("hidden_shape")
        if shape and shape[-1] != hidden_dim:
            raise ValueError(
                f"output_layer has weights for {shape[-1]} dimensions, from another model, and "
                f"this one has {hidden_dim}. Make a new layer for each model."
            )
        self.built = True
        self.compile()

    def make_encoder(self) -> Encoder:
        """How the graph engine gets from word vectors to hidden vectors."""
        raise NotImplementedError

    def native_obstacle(self, settings: Settings) -> str | None:
        """What keeps the native engine from this model, if anything does."""
        return f"train {type(self).__name__}"

    def choose_engine(self, settings: Settings) -> str:
        obstacle = self.native_obstacle(settings)
        if obstacle and settings.engine == "native":
            raise ValueError(f"engine='native' cannot {obstacle}. Pass engine='auto' or 'graph'.")
        return "graph" if obstacle or settings.engine == "graph" else "native"

    def make_engine(self, output_layer: OutputLayer | None = None) -> Engine:
        return GraphEngine(
            self.embedding,
            self.make_encoder(),
            output_layer or self.output_layer,
            optimizer=None if self.settings.is_word2vec_sgd else self.optimizer,
            frozen=self.frozen_ids,
            corpus_size=int(self.vocabulary.counts.sum()),
            jit_compile=self.settings.jit_compile,
            run_eagerly=self.run_eagerly,
        )

    def keep_probabilities(self) -> np.ndarray:
        """Each word's chance to survive subsampling."""
        return np.ones(len(self.vocabulary), np.float32)

    def chance_loss(self, batch: Batch) -> float:
        layer = self.output_layer
        if type(layer) is NegativeSampling:
            return (1 + layer.negatives) * math.log(2)
        if type(layer) is HierarchicalSoftmax:
            if isinstance(batch, Examples):
                ids, weights = batch.targets, 1.0 * (batch.targets >= 0)
            else:
                ids = batch.tokens
                weights = self.keep_probabilities()[ids] * (ids >= 0)
            turns = weights @ layer.tree.depths[ids] / weights.sum() if weights.any() else math.inf
            return turns * math.log(2)
        return math.log(layer.vocabulary_size) if type(layer) is FullSoftmax else math.inf

    def word_vectors(self) -> WordVectors:
        """A copy of the vectors as they are now, which needs no Keras."""
        matrix, ngrams = self.embedding.word_matrix(), None
        if self.add_output_vectors:
            matrix += ops.convert_to_numpy(self.output_layer.kernel)
        if isinstance(self.embedding, SubwordEmbedding):
            rows = np.array(ops.convert_to_numpy(self.embedding.ngram_embeddings))
            ngrams = NgramVectors(self.embedding.index, rows)
        words, tokenizer = self.vocabulary.words, self.vocabulary.tokenizer
        return WordVectors(words, matrix, tokenizer=tokenizer, ngrams=ngrams)

    def start_from(self, vectors: WordVectors, *, freeze: bool = False) -> int:
        """Gives each word that `vectors` knows its vector from there. Returns how many there were.

        With `freeze`, training leaves those words alone. From now on `word_vectors` gives the input
        vectors alone, so that they stay comparable with `vectors`.
        """
        ids, rows = transfer.matching_rows(vectors, self.vocabulary, self.embedding_dim)
        if freeze:
            self.freeze(self.vocabulary.decode(np.union1d(ids, self.frozen_ids)))
        transfer.set_word_vectors(self.embedding, ids, rows)
        self.add_output_vectors = False
        return len(ids)

    def freeze(self, words: Iterable[Word]) -> None:
        """Keeps the input vectors of these words, and no others, exactly as they are.

        From now on `word_vectors` gives the input vectors alone.
        """
        ids = np.unique(self.vocabulary.encode(words))
        if len(ids) and isinstance(self.embedding, SubwordEmbedding):
            raise ValueError(
                "With subwords, single words cannot be frozen: they share rows with other words. "
                "Leave subwords out, or set model.embedding.trainable = False."
            )
        self.frozen_ids = ids
        self.add_output_vectors &= not len(ids)
        self.forget_engine()

    def grow(self, vocabulary: Vocabulary) -> Self:
        """A new model for a larger vocabulary, which starts from what this one has learnt.

        Get the vocabulary from `Corpus(text, vocabulary=model.vocabulary, grow=True)`.
        """
        new_ids = transfer.new_ids(self.vocabulary, vocabulary)
        if self._output_name is None:
            raise ValueError(
                "grow needs an output layer that was chosen by name. For your own layer, make a "
                "new model and call start_from(model.word_vectors())."
            )
        config = {**self.get_config(), "vocabulary": vocabulary.get_config()}
        with self.devices.scope():
            grown = self.from_config(
                {**config, "frozen_ids": pack_counts(new_ids[self.frozen_ids])}
            )
            grown.compile_from_config(self.get_compile_config())
        for old, new in zip(self.layers, grown.layers, strict=True):
            transfer.copy_layer(old, new, new_ids)
        return grown

    def predict_words(
        self, context: Word | Iterable[Word], k: int = 10
    ) -> list[tuple[Word, float]]:
        """The `k` likeliest words given the words of `context`, as `[(word, probability), ...]`."""
        k = min(check_integer("k", k), len(self.vocabulary))
        ids = self.vocabulary.encode(
            [context] if isinstance(context, str | int | np.integer) else context
        )
        if not len(ids):
            raise ValueError("context is empty. Pass at least one word.")
        hidden = self(ids[None])
        scores, best = (
            ops.convert_to_numpy(part)[0] for part in self.output_layer.top_k(hidden, k)
        )
        return list(zip(self.vocabulary.decode(best), np.exp(scores).tolist(), strict=True))

    def get_config(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "name": self.name,
            "dtype": self.dtype_policy.name,
            "vocabulary": self.vocabulary.get_config(),
            "embedding_dim": self.embedding_dim,
            "output_layer": self._output_name or keras.layers.serialize(self.output_layer),
            "negatives": self.negatives,
            "noise_exponent": self.noise_exponent,
            "seed": self.seed,
            "frozen_ids": pack_counts(self.frozen_ids),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        config = dict(config)
        check_format_version(config.pop("format_version"))
        if not isinstance(config["output_layer"], str):
            config["output_layer"] = keras.layers.deserialize(config["output_layer"])
        frozen_ids = unpack_counts(config.pop("frozen_ids")).astype(np.int32)
        model = cls(Vocabulary.from_config(config.pop("vocabulary")), **config)
        model.frozen_ids = frozen_ids
        return model
