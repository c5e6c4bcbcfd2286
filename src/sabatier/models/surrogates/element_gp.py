"""A GP on the element kernel."""

import torch
from gpytorch.kernels import Kernel

from sabatier.arrays import Floats
from sabatier.models.surrogates.base import spread
from sabatier.models.surrogates.element_kernel import ElementKernel
from sabatier.models.surrogates.evidence import maximise_evidence
from sabatier.models.surrogates.problem import Problem
from sabatier.models.surrogates.process import CONDITIONED_ROWS, FITTED_ROWS, Process, at_most

_NOISE_PRIOR = (-3.0, 1.5)
_TOLERANCE = 1e-4


class ElementProcess:
    def __init__(self, problem: Problem, seed: int) -> None:
        self._centre, self._scale = problem.y.mean(), spread(problem.y)
        y = (problem.y - self._centre) / self._scale
        rows = at_most(FITTED_ROWS, y, seed)
        kernel = ElementKernel(problem.take(rows))
        fitted = maximise_evidence(kernel, y[rows], _NOISE_PRIOR, _TOLERANCE)
        rows = at_most(CONDITIONED_ROWS, y, seed)
        self.process = Process(problem.x[rows], y[rows], _Fitted(kernel, fitted.logs), fitted)
        self.noise = float(self._scale * fitted.noise**0.5)

    def predict(self, x: Floats) -> tuple[Floats, Floats]:
        mean, std = self.process.marginals(x)
        return self._centre + self._scale * mean, self._scale * std

    def covariance(self, x: Floats) -> Floats:
        return self._scale**2 * self.process.covariance(x)


class _Fitted(Kernel):
    """The fitted kernel as GPyTorch sees it. Candidates are discrete, so it needs no gradient."""

    def __init__(self, kernel: ElementKernel, logs: Floats) -> None:
        super().__init__()
        self._kernel, self._logs = kernel, logs

    def forward(
        self, x1: torch.Tensor, x2: torch.Tensor, diag: bool = False, **_: object
    ) -> torch.Tensor:
        if diag:
            return torch.from_numpy(self._kernel.variances(self._logs, x1.numpy()))
        return torch.from_numpy(self._kernel.between(self._logs, x1.numpy(), x2.numpy()))
