"""BoTorch's default GP: an RBF kernel with the priors of Hvarfner et al. (2024)."""

import numpy as np
import torch
from gpytorch.constraints import GreaterThan
from gpytorch.kernels import RBFKernel
from scipy.spatial.distance import cdist

from sabatier.arrays import Floats
from sabatier.models.kernel.evidence import (
    Prior,
    Pullback,
    maximise_evidence,
)
from sabatier.models.surrogates.base import spread
from sabatier.models.surrogates.problem import Problem
from sabatier.models.surrogates.process import CONDITIONED_ROWS, FITTED_ROWS, Process, at_most

# BoTorch seeks the mode of log-normal densities. For the logarithm, that is a normal prior whose
# mean is lower by its variance.
_NOISE_PRIOR = (-4.0 - 1.0, 1.0)
_LENGTH_VARIANCE = 3.0
_SHORTEST_LENGTH = 0.025
_TOLERANCE = 1e-7


class RadialBasis:
    def __init__(self, x: Floats, lengths: int) -> None:
        self._x = x
        mean = np.sqrt(2) + np.log(x.shape[1]) / 2 - _LENGTH_VARIANCE
        ones = np.ones(lengths)
        self.prior = Prior(
            mean * ones, np.sqrt(_LENGTH_VARIANCE) * ones, np.log(_SHORTEST_LENGTH) * ones
        )

    def gram(self, logs: Floats) -> tuple[Floats, Pullback]:
        scaled = self._x / np.exp(logs)
        # Left alone, distant pairs underflow into denormal numbers, which are slow.
        gram = np.exp(-np.minimum(cdist(scaled, scaled, "sqeuclidean"), 200) / 2)

        def pullback(slope: Floats) -> Floats:
            return _weighted_differences(slope * gram, scaled).reshape(len(logs), -1).sum(axis=1)

        return gram, pullback


class GaussianProcess:
    """One length scale for each feature."""

    shared_length = False

    def __init__(self, problem: Problem, seed: int) -> None:
        self._unit = problem.unit
        self._centre, self._scale = problem.y.mean(), spread(problem.y)
        x, y = problem.unit(problem.x), (problem.y - self._centre) / self._scale
        lengths = 1 if self.shared_length else x.shape[1]
        rows = at_most(FITTED_ROWS, y, seed)
        fitted = maximise_evidence(RadialBasis(x[rows], lengths), y[rows], _NOISE_PRIOR, _TOLERANCE)
        kernel = RBFKernel(
            ard_num_dims=None if self.shared_length else lengths,
            lengthscale_constraint=GreaterThan(0, transform=None),
        ).double()
        kernel.lengthscale = torch.from_numpy(np.exp(fitted.logs))
        rows = at_most(CONDITIONED_ROWS, y, seed)
        self.process = Process(x[rows], y[rows], kernel, fitted)
        self.noise = float(self._scale * np.sqrt(fitted.noise))

    def predict(self, x: Floats) -> tuple[Floats, Floats]:
        mean, std = self.process.marginals(self._unit(x))
        return self._centre + self._scale * mean, self._scale * std


class SharedLengthProcess(GaussianProcess):
    """One length scale for all features."""

    shared_length = True


def _weighted_differences(weights: Floats, x: Floats) -> Floats:
    """For each column, the sum over pairs of rows of weight × squared difference."""
    return 2 * (weights.sum(axis=1) @ (x * x) - (x * (weights @ x)).sum(axis=0))
