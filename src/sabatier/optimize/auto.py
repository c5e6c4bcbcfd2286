"""The default strategy."""

import numpy as np

from sabatier.arrays import Floats, Ints
from sabatier.models.surrogates.element_gp import ElementProcess
from sabatier.models.surrogates.problem import Problem

_SHORTLIST = 300


class Auto:
    model = "a Gaussian process on the element kernel"

    def __init__(self, problem: Problem, seed: int) -> None:
        self._process = ElementProcess(problem, seed)
        self.features = tuple(problem.names)

    def predict(self, x: Floats) -> tuple[Floats, Floats]:
        mean, std = self._process.predict(x)
        return mean, np.hypot(std, self._process.noise)

    def score(self, x: Floats) -> Floats:
        return np.add(*self._process.predict(x))

    def pick(self, x: Floats, count: int, pending: Floats) -> Ints:
        shortlist = np.argsort(-self.score(x), kind="stable")[: _SHORTLIST + count]
        rows = np.vstack([x[shortlist], pending])
        mean, covariance = self._process.predict(rows)[0], self._process.covariance(rows)
        taken = list(range(len(shortlist), len(rows)))
        for turn in range(len(pending) + count):
            if turn == len(taken):
                worth = mean + np.sqrt(covariance.diagonal().clip(0))
                worth[taken] = -np.inf
                taken.append(int(worth.argmax()))
            shared = covariance[taken[turn]]
            covariance = covariance - np.outer(shared, shared) / (
                shared[taken[turn]] + self._process.noise**2
            )
        return shortlist[taken[len(pending) :]]
