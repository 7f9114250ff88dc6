"""Stopping a run that is ruining its vectors."""

import math
from collections.abc import Callable

from keras_w2v.engines.work import Batch, Engine, Examples, Step, Totals

_SAMPLE_WORDS = 4096
_CLEARLY_WORSE = 1.25
_FEWEST_EXAMPLES = 1000  # below which a high mean loss may be bad luck
_HOPELESS = 50  # times the expected loss, which no luck explains


def _mean_loss(totals: Totals) -> float:
    return totals.loss / max(totals.examples, 1)


def _beginning(batch: Batch) -> Batch:
    if isinstance(batch, Examples):
        return Examples(*(part[:_SAMPLE_WORDS].copy() for part in batch))
    tokens = batch.tokens[batch.start : batch.stop][:_SAMPLE_WORDS].copy()
    return batch._replace(tokens=tokens, start=0, stop=len(tokens))


class DivergenceCheck:
    """Made before a run's first step, whose beginning it keeps as a sample.

    A high loss alone proves nothing, for a trained model can be worse than guessing on other text.
    A run has diverged if it has made the sample's loss worse than both guessing and what it was.

    Args:
        chance_loss: a batch's mean loss under untrained weights, or infinity if that is unknown.
    """

    def __init__(
        self, engine: Engine, first: Batch, step: Step, chance_loss: Callable[[Batch], float]
    ) -> None:
        self._sample, self._step = _beginning(first), Step(0, batch_size=step.batch_size)
        self._expected = chance_loss(self._sample)
        if math.isfinite(self._expected):
            before = _mean_loss(engine.run(self._sample, self._step))
            if not math.isfinite(before):
                raise FloatingPointError(
                    "The model's weights hold NaN or infinity before training. Make a new model, "
                    "or load weights from before they were spoilt."
                )
            self._expected = max(self._expected, before)

    def _is_bad(self, totals: Totals) -> bool:
        factor = _CLEARLY_WORSE if totals.examples >= _FEWEST_EXAMPLES else _HOPELESS
        return not math.isfinite(totals.loss) or _mean_loss(totals) > factor * self._expected

    def check(self, engine: Engine, totals: Totals, rate: float) -> None:
        """Raises if the step that gave `totals` has left the run diverged."""
        if math.isfinite(totals.loss):
            if not (rate and self._is_bad(totals)):
                return
            totals = engine.run(self._sample, self._step)
        if self._is_bad(totals):
            raise FloatingPointError(
                f"Training diverged: the loss rose to {_mean_loss(totals):.3g}, which is worse "
                f"than guessing. This data needs a lower rate than the {rate:g} in use. Make a "
                "new model, and compile it with a lower learning_rate."
            )
