"""Fit a GP's hyperparameters by the closed-form gradient of its marginal likelihood.

Rasmussen and Williams (2006), Eq. 5.8 and 5.9. Every hyperparameter is a logarithm with a normal
prior. At these sizes automatic differentiation costs far more than the algebra does.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import Bounds, minimize

from sabatier.arrays import Floats

MIN_NOISE = 1e-4
_LARGEST_LOG = 20.0
_REFUSED = 1e9

Pullback = Callable[[Floats], Floats]
"""Maps the symmetric gradient in a Gram matrix to the gradient in the hyperparameters."""


@dataclass(frozen=True)
class Prior:
    """Independent normals on logarithms, and lower bounds."""

    mean: Floats
    std: Floats
    lowest: Floats


class Covariance(Protocol):
    """A kernel on fixed rows."""

    prior: Prior

    def gram(self, logs: Floats) -> tuple[Floats, Pullback]: ...


@dataclass(frozen=True)
class Hyperparameters:
    logs: Floats
    noise: float
    """A variance, on the scale of standardised results."""
    constant: float


def maximise_evidence(
    covariance: Covariance, y: Floats, noise_prior: tuple[float, float], tolerance: float
) -> Hyperparameters:
    """The most probable hyperparameters for standardised results `y`."""
    prior = covariance.prior
    mean, std = np.append(prior.mean, noise_prior[0]), np.append(prior.std, noise_prior[1])
    lowest = np.append(prior.lowest, np.log(MIN_NOISE))

    # Steps in units of each prior's width leave the search better conditioned.
    def loss(steps: Floats) -> tuple[float, Floats]:
        logs, penalty = mean + std * steps, float(steps @ steps) / 2
        with suppress(np.linalg.LinAlgError):
            if logs.max() < _LARGEST_LOG:
                value, gradient, _ = negative_log_evidence(covariance, logs, y)
                return value + penalty, gradient * std + steps
        return _REFUSED + penalty, steps

    # Given upper bounds too, L-BFGS-B would take its first step to a corner of the box.
    bounds = Bounds((lowest - mean) / std, np.inf)
    options = {"ftol": tolerance, "maxiter": 200}
    found = minimize(loss, 0 * mean, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    logs = mean + std * found.x
    constant = negative_log_evidence(covariance, logs, y)[2]
    return Hyperparameters(logs[:-1], float(np.exp(logs[-1])), constant)


def negative_log_evidence(
    covariance: Covariance, logs: Floats, y: Floats
) -> tuple[float, Floats, float]:
    """Its value, its gradient, and the best constant mean. The last of `logs` is the noise."""
    gram, pullback = covariance.gram(logs[:-1])
    noise = np.exp(logs[-1])
    inverse, log_determinant = invert(gram + noise * np.eye(len(y)))
    totals = inverse.sum(axis=0)
    constant = float(totals @ y / totals.sum())
    weights = inverse @ (y - constant)
    slope = (inverse - np.outer(weights, weights)) / 2
    value = (weights @ (y - constant) + log_determinant) / 2
    return float(value), np.append(pullback(slope), noise * np.trace(slope)), constant


def invert(matrix: Floats) -> tuple[Floats, float]:
    """The inverse of a positive definite matrix, and the logarithm of its determinant."""
    factor, failed = lapack.dpotrf(matrix.T, lower=True)
    if failed:
        raise np.linalg.LinAlgError("The covariance is not positive definite.")
    root, _ = lapack.dtrtri(factor, lower=True)
    return root.T @ root, 2 * float(np.log(factor.diagonal()).sum())
