"""From several models' held-out opinions to one calibrated chance, and the cut that calls a hit."""

import numpy as np
from scipy.optimize import OptimizeResult, minimize
from scipy.special import entr, expit

from sabatier.arrays import Bools, Floats, Ints

_PULL_TOGETHER = 1.0
_PULL_TO_ZERO = 0.02
_GAIN_BY_LUCK = 2.0  # In deviance, for a few related opinions.
_LEAST_WEIGHT = 1e-3  # Even where nothing was learned, the rows keep an order.


class Calibration:
    """Logistic regression whose weights are positive, and alike unless the rows say otherwise."""

    def __init__(self, opinions: Floats, hits: Bools, groups: Ints) -> None:
        self._centre, self._scale = opinions.mean(axis=0), opinions.std(axis=0) + 1e-9
        standard = (opinions - self._centre) / self._scale
        # Platt's targets stop short of 0 and 1, so that a few rows cannot make a model certain.
        targets = np.where(hits, 1 - 1 / (hits.sum() + 2), 1 / ((~hits).sum() + 2))
        counts = 1 / np.bincount(groups)[groups]  # Replicates are one piece of evidence.
        first = _regress(standard, targets, counts, _PULL_TO_ZERO)
        # Empirical Bayes: take off the share of the slope that luck alone would have given.
        rate = np.average(targets, weights=counts)
        gain = 2 * (counts.sum() * (entr(rate) + entr(1 - rate)) - first.fun)
        real = max(1 - _GAIN_BY_LUCK / max(gain, _GAIN_BY_LUCK), 1e-3)
        slope = max(first.x[1:].sum(), 0.1)
        self._terms = _regress(standard, targets, counts, 1 / (real * slope**2)).x

    def chances(self, opinions: Floats) -> Floats:
        return expit(self._terms[0] + (opinions - self._centre) / self._scale @ self._terms[1:])


def _regress(opinions: Floats, targets: Floats, counts: Floats, to_zero: float) -> OptimizeResult:
    """The intercept, and then the weights."""

    def loss(terms: Floats) -> tuple[float, Floats]:
        weights = terms[1:]
        logits = terms[0] + opinions @ weights
        pull = _PULL_TOGETHER * (weights - weights.mean()) + to_zero * weights.sum()
        errors = counts * (expit(logits) - targets)
        value = counts @ (np.logaddexp(0, logits) - logits * targets) + weights @ pull / 2
        return value, np.append(errors.sum(), errors @ opinions + pull)

    bounds = [(None, None), *[(_LEAST_WEIGHT, None)] * opinions.shape[1]]
    return minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds)


def best_threshold(chances: Floats) -> float:
    """The cut with the highest expected F1, which for calibrated chances is half of that F1.

    It rests on all the chances, and so is steadier than a cut fitted to a few dozen hits.
    """
    falling = np.sort(chances)[::-1]
    return float(np.max(falling.cumsum() / (falling.sum() + np.arange(1, len(falling) + 1))))
