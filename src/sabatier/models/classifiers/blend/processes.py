"""Two Gaussian processes on one kernel: one learns the result, the other hit or miss.

Equation numbers are those of Rasmussen and Williams, Gaussian Processes for Machine Learning.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr

from sabatier.arrays import Bools, Floats, Ints
from sabatier.models.classifiers.folds import sample_rows
from sabatier.models.kernel.catalyst_kernel import CatalystKernel
from sabatier.models.kernel.description import Described
from sabatier.models.kernel.evidence import invert, maximise_evidence

_ROWS_FOR_THE_KERNEL = 400
_NOISE_PRIOR = (-2.0, 1.5)
_PRIOR_WIDTH = 1.0
_TOLERANCE = 1e-4
_OFFSET_VARIANCE = 2.0
_STEEPNESS = 1.5
_SWEEPS = 12
_DAMPING = 0.3


@dataclass(frozen=True, eq=False)
class Beliefs:
    mean: Floats
    """Of the standardised result."""
    std: Floats
    """Noise included."""
    probit: Floats
    """The classifier's chance of a hit, as a normal deviate."""


class Processes:
    def __init__(self, known: Described, y: Floats, hits: Bools, groups: Ints, seed: int) -> None:
        rows = sample_rows(hits, _ROWS_FOR_THE_KERNEL, seed)
        self._known = known
        self._kernel = CatalystKernel(known.take(rows), y[rows], groups[rows], _PRIOR_WIDTH)
        self._fitted = maximise_evidence(self._kernel, y[rows], _NOISE_PRIOR, _TOLERANCE)
        gram = self._kernel.among(self._fitted.logs, known, groups)
        noise = np.full(len(hits), self._fitted.noise)
        self._regression = Posterior(gram, y - self._fitted.constant, noise)
        # The probit's noise is 1, so the less noisy the results, the steeper the classifier.
        self._steepness = _STEEPNESS / (self._fitted.noise + 0.15)
        self._classifier = propagate_expectations(self._latent(gram), hits)
        self.held_out = self._beliefs(
            self._regression.leaving_out(groups), self._classifier.leaving_out(groups)
        )
        """For each training row, what the other groups say of it."""

    def predict(self, rows: Described) -> Beliefs:
        cross = self._kernel.between(self._fitted.logs, rows, self._known)
        own = self._kernel.variances(self._fitted.logs, rows)
        latent = self._classifier.at(self._latent(cross), self._latent(own))
        return self._beliefs(self._regression.at(cross, own), latent)

    def _latent(self, covariance: Floats) -> Floats:
        return self._steepness * covariance + _OFFSET_VARIANCE

    def _beliefs(self, result: tuple[Floats, Floats], latent: tuple[Floats, Floats]) -> Beliefs:
        std = np.sqrt(result[1] + self._fitted.noise)
        return Beliefs(self._fitted.constant + result[0], std, latent[0] / np.sqrt(1 + latent[1]))


class Posterior:
    """A process given observations that each have their own noise. Gives means and variances."""

    def __init__(self, gram: Floats, observed: Floats, noise: Floats) -> None:
        self._observed, self._noise = observed, noise
        self._inverse, _ = invert(gram + np.diag(noise))
        self._weights = self._inverse @ observed

    def at(self, cross: Floats, own: Floats) -> tuple[Floats, Floats]:
        explained = ((cross @ self._inverse) * cross).sum(axis=1)
        return cross @ self._weights, np.maximum(own - explained, 0)

    def leaving_out(self, groups: Ints) -> tuple[Floats, Floats]:
        """At each observed row, as if its group had not been seen (Eq. 5.12, by blocks)."""
        spread = 1 / self._inverse.diagonal()
        surprise = spread * self._weights
        for group in np.flatnonzero(np.bincount(groups) > 1):
            rows = np.flatnonzero(groups == group)
            block = np.linalg.inv(self._inverse[np.ix_(rows, rows)])
            surprise[rows], spread[rows] = block @ self._weights[rows], block.diagonal()
        return self._observed - surprise, np.maximum(spread - self._noise, 1e-9)


def propagate_expectations(gram: Floats, hits: Bools) -> Posterior:
    """Probit classification by expectation propagation, all sites at once (Eq. 3.58 and 3.59)."""
    signs, alone = np.where(hits, 1.0, -1.0), np.arange(len(hits))
    precision, pull = np.zeros(len(hits)), np.zeros(len(hits))
    mean, variance = np.zeros(len(hits)), gram.diagonal()
    for _ in range(_SWEEPS):
        width = np.sqrt(1 + variance)
        z = signs * mean / width
        hazard = np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
        tilted_mean = mean + signs * variance * hazard / width
        tilted_variance = variance - (variance / width) ** 2 * hazard * (z + hazard)
        new_precision = np.maximum(1 / tilted_variance - 1 / variance, 1e-6)
        new_pull = tilted_mean / tilted_variance - mean / variance
        precision = _DAMPING * precision + (1 - _DAMPING) * new_precision
        pull = _DAMPING * pull + (1 - _DAMPING) * new_pull
        posterior = Posterior(gram, pull / precision, 1 / precision)
        mean, variance = posterior.leaving_out(alone)
    return posterior
