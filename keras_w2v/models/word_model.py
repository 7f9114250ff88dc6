"""What every model of words has: a vocabulary, an embedding, an output layer and a file format."""

import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import keras
import numpy as np
from keras import ops

from keras_w2v.arguments import check_choice, check_integer
from keras_w2v.files import PathLike, atomic_path
from keras_w2v.layers import (
    ContextEmbedding,
    FullSoftmax,
    HierarchicalSoftmax,
    NegativeSampling,
    OutputLayer,
)
from keras_w2v.layers.context_embedding import MOST_DIMENSIONS
from keras_w2v.layers.negative_sampling import MOST_NEGATIVES
from keras_w2v.models.saving import FORMAT_VERSION, check_format_version
from keras_w2v.models.trainer import Trainer
from keras_w2v.vectors import WordVectors
from keras_w2v.vocabulary import Vocabulary, Word

OUTPUT_LAYERS = ("hierarchical_softmax", "negative_sampling", "softmax")


class WordModel(Trainer):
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
        self.seed = random.getrandbits(31) if seed is None else check_integer("seed", seed, 0)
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
        return HierarchicalSoftmax(counts, **shared)

    def make_embedding(self, bound: float) -> ContextEmbedding:
        """The input rows, uniform within ±`bound`."""
        initializer = keras.initializers.RandomUniform(-bound, bound, seed=self.seed % 2**31)
        layer = ContextEmbedding(
            len(self.vocabulary),
            self.embedding_dim,
            embeddings_initializer=initializer,
            dtype=self.dtype_policy,
            name="embedding",
        )
        layer.build()
        return layer

    def finish(self, hidden_dim: int) -> None:
        """Makes the last weights and compiles, so that a new model is ready to train or save."""
        if not self.output_layer.built:
            self.output_layer(
                keras.KerasTensor((None, hidden_dim)), keras.KerasTensor((None,), "int32")
            )
        self.built = True
        self.compile()

    def word_vectors(self) -> WordVectors:
        """A copy of the vectors as they are now, which needs no Keras."""
        matrix = ops.convert_to_numpy(self.embedding.embeddings)
        return WordVectors(self.vocabulary.words, matrix, tokenizer=self.vocabulary.tokenizer)

    def context_ids(self, ids: np.ndarray) -> np.ndarray:
        """The model's input for one context."""
        return ids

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
        hidden = self(self.context_ids(ids)[None])
        scores, best = (
            ops.convert_to_numpy(part)[0] for part in self.output_layer.top_k(hidden, k)
        )
        return list(zip(self.vocabulary.decode(best), np.exp(scores).tolist(), strict=True))

    def save(self, filepath: PathLike, overwrite: bool = True, **kwargs: Any) -> None:
        """Writes a `.keras` file. An earlier file stays whole until the new one is."""
        if Path(filepath).suffix != ".keras":
            raise ValueError(
                f"{filepath} does not end in .keras. For a vector file, use "
                "model.word_vectors().save(path)."
            )
        with _draft_of(filepath, overwrite) as draft:
            super().save(draft, **kwargs)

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
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        config = dict(config)
        check_format_version(config.pop("format_version"))
        if not isinstance(config["output_layer"], str):
            config["output_layer"] = keras.layers.deserialize(config["output_layer"])
        return cls(Vocabulary.from_config(config.pop("vocabulary")), **config)


def _draft_of(path: PathLike, overwrite: bool) -> Any:
    if not overwrite and Path(path).exists():
        raise FileExistsError(f"{path} exists. Pass overwrite=True or another path.")
    return atomic_path(path)
