"""The target word against a few noise words."""

from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import ArrayLike

from keras_w2v.arguments import check_integer, check_number
from keras_w2v.layers.ids import Shape, Tensor, take_rows
from keras_w2v.layers.logistic_output import LogisticOutput
from keras_w2v.layers.random_bits import random_bits
from keras_w2v.vocabulary.sampling import NoiseTable

MOST_NEGATIVES = 1000


@keras.saving.register_keras_serializable("keras_w2v")
class NegativeSampling(LogisticOutput):
    """Tells the target word from `negatives` words drawn in proportion to count ** exponent.

    loss = -log sigmoid(dot(hidden, target)) - sum(log sigmoid(-dot(hidden, noise word)))

    Unlike word2vec.c it keeps a noise word that happens to be the target. That way a score tends
    to log(p(word) / noise(word)) plus a constant, which is what `log_probabilities` relies on.
    """

    def __init__(
        self,
        counts: ArrayLike,
        negatives: int = 5,
        *,
        noise_exponent: float = 0.75,
        seed: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(counts, **kwargs)
        self.negatives = check_integer("negatives", negatives, 1, MOST_NEGATIVES)
        self.noise_exponent = check_number("noise_exponent", noise_exponent, -10, 10)
        self.noise = NoiseTable(self.counts, self.noise_exponent)
        self.seed = seed
        self.seed_generator = keras.random.SeedGenerator(seed)

    def build(self, hidden_shape: Shape) -> None:
        self.kernel = self.add_rows(self.vocabulary_size, hidden_shape)

    def candidates(self, targets: Tensor, seed: Tensor = None) -> tuple[Tensor, Tensor]:
        if seed is None:
            seed = keras.random.randint((), 0, 2**31 - 1, seed=self.seed_generator)
        slots = random_bits(seed, targets, self.negatives, stream=0) % self.vocabulary_size
        chances = (
            ops.cast(random_bits(seed, targets, self.negatives, stream=1) // 128, "float32") / 2**24
        )
        is_kept = chances < take_rows(self.noise.accept, slots)
        noise = ops.where(is_kept, slots, take_rows(self.noise.alias, slots))
        rows = ops.concatenate([targets[..., None], noise], axis=-1)
        signs = np.array([1] + [-1] * self.negatives, np.float32)
        return rows, ops.ones_like(rows, "float32") * signs

    def log_probabilities(self, hidden: Tensor) -> Tensor:
        log_noise = np.log(np.maximum(self.noise.probabilities, 1e-30)).astype(np.float32)
        return ops.log_softmax(self.scores(hidden, self.kernel) + log_noise)

    def get_config(self) -> dict[str, Any]:
        own = {
            "negatives": self.negatives,
            "noise_exponent": self.noise_exponent,
            "seed": self.seed,
        }
        return {**super().get_config(), **own}
