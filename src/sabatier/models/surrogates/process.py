"""A BoTorch GP whose hyperparameters were fitted beforehand."""

import numpy as np
import torch
from botorch.models import SingleTaskGP
from botorch.settings import validate_input_scaling
from gpytorch.constraints import GreaterThan
from gpytorch.kernels import Kernel
from gpytorch.likelihoods import GaussianLikelihood
from gpytorch.settings import min_variance, skip_posterior_variances

from sabatier.arrays import Floats, Ints
from sabatier.models.kernel.evidence import Hyperparameters

FITTED_ROWS = 400
CONDITIONED_ROWS = 1200
_CHUNK = 256
"""GPyTorch works out the prior between every two rows of a call, so calls are kept small."""


class Process:
    """Works on standardised results."""

    def __init__(self, x: Floats, y: Floats, kernel: Kernel, fitted: Hyperparameters) -> None:
        likelihood = GaussianLikelihood(noise_constraint=GreaterThan(0, transform=None))
        with validate_input_scaling(False):
            self.model = SingleTaskGP(
                torch.from_numpy(x),
                torch.from_numpy(y[:, None]),
                likelihood=likelihood,
                covar_module=kernel,
                outcome_transform=None,
            )
        likelihood.noise = fitted.noise
        self.model.mean_module.constant = fitted.constant
        self.model.requires_grad_(False).eval()

    def marginals(self, x: Floats) -> tuple[Floats, Floats]:
        mean, variance = np.empty(len(x)), np.empty(len(x))
        for start in range(0, len(x), _CHUNK):
            rows = slice(start, start + _CHUNK)
            with min_variance(double_value=-np.inf):
                posterior = self.model.posterior(torch.from_numpy(x[rows]))
                mean[rows] = posterior.mean.numpy().ravel()
                variance[rows] = posterior.variance.numpy().ravel()
        return mean, np.sqrt(np.maximum(variance, 1e-12))

    def means(self, x: Floats) -> Floats:
        with skip_posterior_variances():
            parts = [self.model.posterior(part).mean for part in torch.from_numpy(x).split(_CHUNK)]
        return torch.cat(parts).numpy().ravel()

    def covariance(self, x: Floats) -> Floats:
        return self.model(torch.from_numpy(x)).covariance_matrix.numpy()


def at_most(count: int, y: Floats, seed: int) -> Ints:
    """Rows for a model of cubic cost: the best third of `count`, and the rest at random."""
    if len(y) <= count:
        return np.arange(len(y))
    best, others = np.split(np.argsort(-y, kind="stable"), [count // 3])
    drawn = np.random.default_rng(seed).choice(others, count - len(best), replace=False)
    return np.sort(np.concatenate([best, drawn]))
