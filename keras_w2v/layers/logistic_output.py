"""Output layers that ask a few yes-or-no questions in place of one softmax."""

from typing import Any, Self

from keras import ops
from numpy.typing import ArrayLike

from keras_w2v.layers.ids import Tensor, take_rows
from keras_w2v.layers.output_layer import OutputLayer
from keras_w2v.vocabulary.counts import check_counts, pack_counts, unpack_counts


class LogisticOutput(OutputLayer):
    """loss = -sum(log sigmoid(sign * dot(hidden, kernel[row]))) over a target's candidates.

    A subclass makes `self.kernel` and says, in `candidates`, which rows and signs a target has.
    """

    kernel: Any

    def __init__(self, counts: ArrayLike, **kwargs: Any) -> None:
        counts = check_counts(counts)
        super().__init__(len(counts), **kwargs)
        self.counts = counts

    def candidates(self, targets: Tensor, seed: Tensor = None) -> tuple[Tensor, Tensor]:
        """Returns rows and their signs (1, -1, or 0 for padding), each `(..., candidates)`."""
        raise NotImplementedError(f"{type(self).__name__} must define candidates(targets, seed).")

    @staticmethod
    def logistic_losses(scores: Tensor, signs: Tensor) -> Tensor:
        """Sums the loss of scores `(..., candidates)` over the last axis."""
        return ops.sum(ops.softplus(-signs * ops.cast(scores, "float32")) * ops.abs(signs), axis=-1)

    def target_losses(self, hidden: Tensor, targets: Tensor) -> Tensor:
        rows, signs = self.candidates(targets)
        vectors = take_rows(self.kernel, rows)
        scores = ops.sum(vectors * ops.cast(hidden, vectors.dtype)[..., None, :], axis=-1)
        return self.logistic_losses(scores, signs)

    def get_config(self) -> dict[str, Any]:
        config = {**super().get_config(), "counts": pack_counts(self.counts)}
        del config["vocabulary_size"]
        return config

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**{**config, "counts": unpack_counts(config["counts"])})
