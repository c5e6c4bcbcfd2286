"""What every surrogate offers."""

from typing import Protocol

from sabatier.arrays import Floats
from sabatier.models.surrogates.problem import Problem


class Surrogate(Protocol):
    noise: float
    """The standard deviation of a measurement around the model's value."""

    def __init__(self, problem: Problem, seed: int) -> None: ...

    def predict(self, x: Floats) -> tuple[Floats, Floats]:
        """The mean and standard deviation of each row's value, noise aside."""


def spread(y: Floats) -> float:
    """The standard deviation, or 1 where there is none to scale by."""
    return float(y.std(ddof=1)) if y.max() > y.min() else 1.0
