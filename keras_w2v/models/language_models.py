"""The two neural language models that the word2vec paper compares itself with."""

import math
from typing import Any

import keras
import numpy as np
from keras import ops

from keras_w2v.arguments import check_choice, check_integer
from keras_w2v.engines.graph.encoders import Encoder, HistoryEncoder, PreviousWordsEncoder
from keras_w2v.engines.work import Batch, Examples, Step
from keras_w2v.layers import FullSoftmax, HierarchicalSoftmax, OutputLayer
from keras_w2v.layers.context_embedding import MOST_DIMENSIONS
from keras_w2v.layers.ids import Tensor
from keras_w2v.layers.recurrence import CELLS, Recurrence
from keras_w2v.models.feed import checked_batch
from keras_w2v.models.keras_internals import Logs
from keras_w2v.models.word_model import WordModel
from keras_w2v.vocabulary import Vocabulary

_FIRST_BOUND = 0.1
_LONGEST_WINDOW = 100


class _Likelihood(OutputLayer):
    """Another layer's exact negative log-likelihood, whatever loss that layer trains with."""

    def __init__(self, layer: OutputLayer) -> None:
        super().__init__(layer.vocabulary_size)
        self.layer = layer

    def log_probabilities(self, hidden: Tensor) -> Tensor:
        return self.layer.log_probabilities(hidden)


class LanguageModel(WordModel):
    """Predicts every word of a sentence from those before it. Nothing is subsampled."""

    def __init__(self, vocabulary: Vocabulary, *, hidden_dim: int | None, **kwargs: Any) -> None:
        super().__init__(vocabulary, first_bound=_FIRST_BOUND, **kwargs)
        hidden_dim = self.embedding_dim if hidden_dim is None else hidden_dim
        self.hidden_dim = check_integer("hidden_dim", hidden_dim, 1, MOST_DIMENSIONS)

    def default_learning_rate(self) -> float:
        return 0.05

    def _vectors(self, ids: Tensor) -> Tensor:
        """`(n, k, embedding_dim)`, with zeros for padding."""
        return self.embedding(ops.expand_dims(ids, -1))

    @property
    def _loss_is_likelihood(self) -> bool:
        return isinstance(self.output_layer, HierarchicalSoftmax | FullSoftmax)

    def loss_logs(self, loss: float) -> Logs:
        if not self._loss_is_likelihood:
            return {"loss": loss}
        return {"loss": loss, "perplexity": math.exp(min(loss, 700))}

    def perplexity(self, x: Any, y: Any = None) -> float:
        """exp of the mean negative log-probability of the words. It takes what `evaluate` takes.

        Under negative sampling it has to score the whole vocabulary for each word, which is slow.
        """
        if self._loss_is_likelihood:
            return math.exp(self.evaluate(x, y, verbose=0))
        feed = self._feed(x, y, None, None, shuffle=False)
        feed.begin(0)
        with self.devices.scope():
            engine = self.make_engine(_Likelihood(self.output_layer))
            totals = [engine.run(self.checked(next(feed)), Step(0)) for _ in range(feed.steps)]
        loss, words = np.sum(totals, axis=0)
        return math.exp(loss / words)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "hidden_dim": self.hidden_dim}


@keras.saving.register_keras_serializable("keras_w2v")
class NNLM(LanguageModel):
    """hidden = tanh(W concatenate(the last `window` words' vectors) + b), after Bengio et al.

    Explicit inputs are `(n, window)` ids, padded on the left with -1. `hidden_dim` is by default
    `embedding_dim`. The other arguments are those of `CBOW`.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        *,
        embedding_dim: int = 100,
        window: int = 5,
        hidden_dim: int | None = None,
        output_layer: str | OutputLayer = "hierarchical_softmax",
        negatives: int = 5,
        noise_exponent: float = 0.75,
        seed: int | None = None,
        **kwargs: Any,
    ) -> None:
        window = check_integer("window", window, 1, _LONGEST_WINDOW)
        super().__init__(
            vocabulary,
            embedding_dim=embedding_dim,
            hidden_dim=hidden_dim,
            output_layer=output_layer,
            negatives=negatives,
            noise_exponent=noise_exponent,
            seed=seed,
            **kwargs,
        )
        self.window = window
        first = keras.initializers.GlorotUniform(self.seed % 2**30 + 1)
        self.hidden_layer = keras.layers.Dense(
            self.hidden_dim,
            "tanh",
            kernel_initializer=first,
            dtype=self.dtype_policy,
            name="hidden",
        )
        self.hidden_layer.build((None, window * self.embedding_dim))
        self.finish(self.hidden_dim)

    def _hidden_of(self, vectors: Tensor) -> Tensor:
        joined = ops.reshape(vectors, (-1, self.window * self.embedding_dim))
        return ops.reshape(self.hidden_layer(joined), (*ops.shape(vectors)[:-2], self.hidden_dim))

    def call(self, ids: Tensor) -> Tensor:
        """The hidden vector `(n, hidden_dim)` after the last `window` ids of `(n, k)`."""
        ids = ops.expand_dims(ids, -1) if len(ids.shape) == 1 else ids
        padded = ops.pad(ops.cast(ids, "int32") + 1, [[0, 0], [self.window, 0]]) - 1
        return self._hidden_of(self._vectors(padded[:, -self.window :]))

    def checked(self, data: Any) -> Batch:
        batch = checked_batch(data, self.vocabulary)
        if isinstance(batch, Examples) and batch.inputs.shape[1] != self.window:
            raise ValueError(
                f"inputs has shape {batch.inputs.shape}, but window={self.window}. Pass that many "
                "ids before each target, padded on the left with -1."
            )
        return batch

    def make_encoder(self) -> Encoder:
        return PreviousWordsEncoder(self.window, self._hidden_of, self.hidden_layer)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "window": self.window}


@keras.saving.register_keras_serializable("keras_w2v")
class RNNLM(LanguageModel):
    """hidden = cell(the last word's vector, the hidden state before), after Mikolov et al.

    The state runs through a whole sentence and is reset at its end. `cell` is `"rnn"`, `"gru"` or
    `"lstm"`. Explicit inputs are `(n, k)` ids, padded on the left with -1. `hidden_dim` is by
    default `embedding_dim`. The other arguments are those of `CBOW`.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        *,
        embedding_dim: int = 100,
        hidden_dim: int | None = None,
        cell: str = "rnn",
        output_layer: str | OutputLayer = "hierarchical_softmax",
        negatives: int = 5,
        noise_exponent: float = 0.75,
        seed: int | None = None,
        **kwargs: Any,
    ) -> None:
        cell = check_choice("cell", cell, CELLS)
        super().__init__(
            vocabulary,
            embedding_dim=embedding_dim,
            hidden_dim=hidden_dim,
            output_layer=output_layer,
            negatives=negatives,
            noise_exponent=noise_exponent,
            seed=seed,
            **kwargs,
        )
        self.cell = cell
        self.recurrence = Recurrence(
            cell, self.hidden_dim, self.seed % 2**30 + 1, dtype=self.dtype_policy, name="recurrence"
        )
        self.recurrence.build((None, None, self.embedding_dim))
        self.finish(self.hidden_dim)

    def call(self, ids: Tensor) -> Tensor:
        """The hidden vector `(n, hidden_dim)` after the histories `(n, k)`."""
        ids = ops.cast(ops.expand_dims(ids, -1) if len(ids.shape) == 1 else ids, "int32")
        return self.recurrence.last(self._vectors(ids), ids)

    def make_encoder(self) -> Encoder:
        return HistoryEncoder(self.recurrence)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "cell": self.cell}
