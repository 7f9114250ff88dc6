"""Stopping a run that is ruining its vectors."""

import math

from keras_w2v.engines.work import Totals

_WORSE_THAN_CHANCE = 1.25
_FEWEST_EXAMPLES = 1000  # below which a high mean loss may be bad luck
_HOPELESS = 50  # times the chance loss, which no luck explains


def check_soundness(totals: Totals, chance_loss: float, rate: float) -> None:
    """Raises if a step's loss is not finite, or is well above that of untrained weights."""
    loss = totals.loss / max(totals.examples, 1)
    limit = chance_loss * (_WORSE_THAN_CHANCE if totals.examples >= _FEWEST_EXAMPLES else _HOPELESS)
    if not math.isfinite(loss) or loss > limit:
        raise FloatingPointError(
            f"Training diverged at learning_rate={rate:g}: the loss rose to {loss:.3g}, which is "
            "worse than guessing. Make a new model and compile it with a lower learning_rate."
        )
