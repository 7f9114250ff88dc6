"""Checks that give every bad argument the same kind of error: its name, its value, the remedy."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any


def check_integer(name: str, value: Any, minimum: int = 1, maximum: int | None = None) -> int:
    """Returns `value` as an int, if it is a whole number within the bounds."""
    wanted = f"of at least {minimum}" if maximum is None else f"from {minimum} to {maximum:,}"
    message = f"{name}={value!r} is not usable. Pass a whole number {wanted}."
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(message)
    if int(value) < minimum or (maximum is not None and int(value) > maximum):
        raise ValueError(message)
    return int(value)


def check_number(name: str, value: Any, minimum: float = 0.0, maximum: float = math.inf) -> float:
    """Returns `value` as a float, if it is finite and within the bounds."""
    wanted = f"of at least {minimum:g}" if maximum == math.inf else f"from {minimum} to {maximum}"
    message = f"{name}={value!r} is not usable. Pass a finite number {wanted}."
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(message)
    if not (math.isfinite(value) and minimum <= float(value) <= maximum):
        raise ValueError(message)
    return float(value)


def check_choice(name: str, value: Any, choices: Collection[str]) -> str:
    """Returns `value`, if it is one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(repr(choice) for choice in choices)
        raise ValueError(f"{name}={value!r} is not known. Pass one of {listed}.")
    return value
