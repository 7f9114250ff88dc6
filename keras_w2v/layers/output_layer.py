"""What all output layers share."""

from typing import Any

import keras
from keras import ops

from keras_w2v.arguments import check_integer
from keras_w2v.layers.ids import Shape, Tensor, as_ids, spoil_if_outside


class OutputLayer(keras.layers.Layer):
    """Predicts a word from a hidden vector, and brings its own loss.

    `layer(hidden, targets)` takes `(..., dim)` and ids `(...)`. It returns the loss of each example
    `(...)` in float32, and adds their mean with `add_loss`. Targets of -1 and masked positions have
    a loss of zero and do not count towards the mean.

    A subclass makes its weights in `build(hidden_shape)` and writes `log_probabilities`. It may
    also write `target_losses`, where there is a cheaper way than scoring every word.
    """

    def __init__(self, vocabulary_size: int, **kwargs: Any) -> None:
        super().__init__(**{"autocast": False, **kwargs})  # half precision would round the ids
        self.vocabulary_size = check_integer("vocabulary_size", vocabulary_size, 2)

    def log_probabilities(self, hidden: Tensor) -> Tensor:
        """The log-probability of every word, `(..., vocabulary_size)`."""
        raise NotImplementedError(f"{type(self).__name__} must define log_probabilities(hidden).")

    def target_losses(self, hidden: Tensor, targets: Tensor) -> Tensor:
        """The loss of each example, for targets that are all real words."""
        scores = self.log_probabilities(hidden)
        return -ops.take_along_axis(scores, targets[..., None], axis=-1)[..., 0]

    def top_k(self, hidden: Tensor, k: int) -> tuple[Tensor, Tensor]:
        """The `k` likeliest words as `(log_probabilities, ids)`, each `(..., k)`, best first."""
        k = check_integer("k", k, 1, self.vocabulary_size)
        values, ids = ops.top_k(self.log_probabilities(hidden), k)
        return values, ids

    def call(
        self,
        hidden: Tensor,
        targets: Tensor,
        hidden_mask: Tensor = None,
        targets_mask: Tensor = None,
    ) -> Tensor:
        targets = as_ids("targets", targets, self.vocabulary_size)
        if len(targets.shape) == len(hidden.shape) and targets.shape[-1] == 1:
            targets = ops.squeeze(targets, -1)
        if len(targets.shape) != len(hidden.shape) - 1:
            raise ValueError(
                f"hidden has shape {tuple(hidden.shape)} and targets {tuple(targets.shape)}. "
                "Pass one target id for each hidden vector."
            )
        is_counted = targets >= 0
        for mask in (hidden_mask, targets_mask):
            if mask is not None:
                is_counted = ops.logical_and(is_counted, ops.reshape(mask, ops.shape(targets)))
        losses = self.target_losses(hidden, ops.clip(targets, 0, self.vocabulary_size - 1))
        losses = spoil_if_outside(ops.cast(losses, "float32"), targets, self.vocabulary_size)
        losses = ops.where(is_counted, losses, 0.0)
        self.add_loss(ops.sum(losses) / ops.maximum(ops.sum(ops.cast(is_counted, "float32")), 1.0))
        return losses

    def compute_mask(self, *_: Any, **__: Any) -> None:
        """The losses carry no mask: masked ones are zero."""

    def compute_output_spec(self, hidden: Tensor, *_: Any, **__: Any) -> keras.KerasTensor:
        return keras.KerasTensor(hidden.shape[:-1], "float32")

    def add_rows(self, count: int, hidden_shape: Shape) -> keras.Variable:
        """Makes a table of `count` output vectors, which start at zero as in word2vec."""
        shape = (count, hidden_shape[-1])
        return self.add_weight(name="kernel", shape=shape, initializer="zeros", autocast=False)

    def scores(self, hidden: Tensor, table: Tensor) -> Tensor:
        """The dot product of each hidden vector with every row, `(..., rows)` in float32."""
        hidden, table = ops.cast(hidden, self.compute_dtype), ops.cast(table, self.compute_dtype)
        return ops.cast(ops.matmul(hidden, ops.transpose(table)), "float32")

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "vocabulary_size": self.vocabulary_size}
