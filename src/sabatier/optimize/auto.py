"""The default strategy: a nearly greedy batch from a GP on the catalyst kernel."""

from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np
from scipy.stats import yeojohnson, yeojohnson_normmax

from sabatier.arrays import Floats, Ints
from sabatier.models.surrogates.base import spread
from sabatier.models.surrogates.element_gp import ElementProcess
from sabatier.models.surrogates.problem import Problem

_EXPLORATION = 0.75
"""In standard deviations. More pays off only in campaigns longer than laboratories run."""
_TWIN_POWER = 8
"""A pick loses a standard deviation times this power of its correlation with an earlier one."""
_STRONGEST_POWER = 3.0
_SHORTLIST = 300
_MOST_NAMED = 6


class Auto:
    def __init__(self, problem: Problem, seed: int) -> None:
        self._problem, self._seed = problem, seed

    @property
    def model(self) -> str:
        trees = ", and extra trees on its errors" if self._chooser.trees else ""
        return f"a Gaussian process on the catalyst kernel{trees}"

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(islice(self._chooser.shares, _MOST_NAMED))

    def predict(self, x: Floats) -> tuple[Floats, Floats]:
        mean, std = self._predictor.predict(x)
        return mean, np.hypot(std, self._predictor.noise)

    def score(self, x: Floats) -> Floats:
        mean, std = self._chooser.predict(x)
        return mean + _EXPLORATION * std

    def pick(self, x: Floats, count: int, pending: Floats) -> Ints:
        """Each pick and pending row is taken as measured before the next is chosen."""
        process = self._chooser
        shortlist = np.argsort(-self.score(x), kind="stable")[: _SHORTLIST + count]
        rows = np.vstack([x[shortlist], pending])
        (mean, std), covariance = process.predict(rows), process.covariance(rows)
        twinship = (covariance / np.outer(std, std)).clip(0, 1) ** _TWIN_POWER
        taken = list(range(len(shortlist), len(rows)))
        for turn in range(len(pending) + count):
            if turn == len(taken):
                left = np.sqrt(covariance.diagonal().clip(0))
                worth = mean + _EXPLORATION * left - std * twinship[taken].max(axis=0, initial=0)
                worth[taken] = -np.inf
                taken.append(int(worth.argmax()))
            shared = covariance[taken[turn]]
            covariance = covariance - np.outer(shared, shared) / (
                shared[taken[turn]] + process.noise**2
            )
        return shortlist[taken[len(pending) :]]

    @cached_property
    def _predictor(self) -> ElementProcess:
        """Blind to the candidates, so that none sways the prediction for another."""
        return ElementProcess(replace(self._problem, pool=self._problem.pool[:0]), self._seed)

    @cached_property
    def _chooser(self) -> ElementProcess:
        """With a long tail of poor results drawn in: how badly a catalyst fails matters little."""
        y = self._problem.y
        y = (y - np.median(y)) / spread(y)
        power = np.clip(yeojohnson_normmax(y), 1, _STRONGEST_POWER) if y.any() else 1.0
        return ElementProcess(replace(self._problem, y=yeojohnson(y, power)), self._seed)
