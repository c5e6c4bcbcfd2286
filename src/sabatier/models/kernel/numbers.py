"""The kernel's terms on numbers: a curve in each, and a product over all of them.

Both are made of exp(-|difference|), which like a tree can follow a step or a narrow peak.
"""

import numpy as np
from numba import njit

from sabatier.arrays import Floats

_CURVE_LENGTH = 3.0
_SLOPE = 0.4
"""The straight part of a curve, which carries a trend past what was measured."""


def curves(a: Floats, b: Floats) -> Floats:
    """The covariance of each column's curve, between matching rows."""
    return np.exp(-np.abs(a - b) / _CURVE_LENGTH) + _SLOPE * a * b


def between(a: Floats, b: Floats, weights: Floats, product: float, rates: Floats) -> Floats:
    """The weighted curves, plus `product` × exp(-Σ rate × |difference|), for every pair of rows."""
    across = np.ascontiguousarray(b.T)
    rising, falling = np.exp(across / _CURVE_LENGTH), np.exp(-across / _CURVE_LENGTH)
    summed, distances = _sums(np.ascontiguousarray(a), across, rising, falling, weights, rates)
    return summed + _SLOPE * (a * weights) @ across + product * np.exp(-distances.clip(max=100))


@njit(cache=True, fastmath=True)
def _sums(
    a: Floats, b: Floats, rising: Floats, falling: Floats, weights: Floats, rates: Floats
) -> tuple[Floats, Floats]:
    summed, distances = np.zeros((len(a), b.shape[1])), np.zeros((len(a), b.shape[1]))
    for row in range(len(a)):
        for column in range(len(b)):
            own, weight, rate = a[row, column], weights[column], rates[column]
            up, down = weight * np.exp(own / _CURVE_LENGTH), weight * np.exp(-own / _CURVE_LENGTH)
            for other in range(b.shape[1]):
                # exp(-|a - b|) is the lesser of exp(a - b) and exp(b - a): no exponential here.
                summed[row, other] += min(up * falling[column, other], down * rising[column, other])
                distances[row, other] += rate * abs(own - b[column, other])
    return summed, distances
