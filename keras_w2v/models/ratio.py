"""A metric for totals that are already on the host."""

import keras


class Ratio(keras.metrics.Metric):
    """sum(numerators) / sum(denominators), in Python floats: exact, and far cheaper than `Mean`."""

    def __init__(self, name: str) -> None:
        super().__init__(name=name)
        self.reset_state()

    def update_state(self, numerator: float, denominator: float) -> None:
        self.numerator += numerator
        self.denominator += denominator

    def result(self) -> float:
        return self.numerator / self.denominator if self.denominator else 0.0

    def reset_state(self) -> None:
        self.numerator = self.denominator = 0.0
