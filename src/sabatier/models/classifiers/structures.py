"""What a fitted classifier shows of itself, in plain arrays over its scaled inputs."""

from dataclasses import dataclass

from sabatier.arrays import Floats


@dataclass(frozen=True, eq=False)
class Importances:
    """One weight a feature, and never a negative one. Trees' weights sum to 1."""

    values: Floats


@dataclass(frozen=True, eq=False)
class Linear:
    """The logit of a hit is `inputs @ coefficients + intercept`."""

    coefficients: Floats
    intercept: float


@dataclass(frozen=True, eq=False)
class Network:
    """Layers `a @ weights + biases` with ReLU between. The one output is the logit of a hit."""

    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]


@dataclass(frozen=True, eq=False)
class KernelMachine:
    """A hit where `duals @ exp(-gamma * |x - support_vectors|²) + intercept` is positive."""

    support_vectors: Floats
    duals: Floats
    """Positive for the hits among the support vectors."""
    gamma: float
    intercept: float


Structure = Importances | Linear | Network | KernelMachine
