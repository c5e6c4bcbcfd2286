"""From several models' held-out opinions to one calibrated chance, and the cut that calls a hit."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from sabatier.arrays import Bools, Floats

_PULL_TOGETHER = 1.0
_PULL_TO_ZERO = 0.02
_LEAST_WEIGHT = 1e-3  # Even where nothing was learned, the rows keep an order.


class Calibration:
    """Logistic regression whose weights are positive, and alike unless the rows say otherwise."""

    def __init__(self, opinions: Floats, hits: Bools) -> None:
        self._centre, self._scale = opinions.mean(axis=0), opinions.std(axis=0) + 1e-9
        standard = (opinions - self._centre) / self._scale
        # Platt's targets stop short of 0 and 1, so that a few rows cannot make a model certain.
        targets = np.where(hits, 1 - 1 / (hits.sum() + 2), 1 / ((~hits).sum() + 2))

        def loss(terms: Floats) -> tuple[float, Floats]:
            weights = terms[1:]
            logits = terms[0] + standard @ weights
            pull = _PULL_TOGETHER * (weights - weights.mean()) + _PULL_TO_ZERO * weights.sum()
            errors = expit(logits) - targets
            value = np.logaddexp(0, logits).sum() - logits @ targets + weights @ pull / 2
            return value, np.append(errors.sum(), errors @ standard + pull)

        bounds = [(None, None), *[(_LEAST_WEIGHT, None)] * opinions.shape[1]]
        self._terms = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x

    def chances(self, opinions: Floats) -> Floats:
        return expit(self._terms[0] + (opinions - self._centre) / self._scale @ self._terms[1:])


def best_threshold(chances: Floats) -> float:
    """The cut with the highest expected F1, which for calibrated chances is half of that F1.

    It rests on all the chances, and so is steadier than a cut fitted to a few dozen hits.
    """
    falling = np.sort(chances)[::-1]
    return float(np.max(falling.cumsum() / (falling.sum() + np.arange(1, len(falling) + 1))))
