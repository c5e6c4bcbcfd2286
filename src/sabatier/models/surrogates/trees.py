"""Regression trees in numba. A campaign grows thousands of small forests, and at that size
scikit-learn spends most of its time setting each tree up."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from sabatier.arrays import Floats, Ints

_LEAF = -1


@dataclass(frozen=True)
class Trees:
    """Trees by nodes. A node's children are `left` and `left + 1`."""

    column: Ints
    cut: Floats
    left: Ints
    value: Floats
    gains: Floats
    """The squared error that splits on each column removed."""

    def predict(self, x: Floats) -> Floats:
        """Trees by rows."""
        return _descend(np.ascontiguousarray(x), self.column, self.cut, self.left, self.value)


def grow(x: Floats, y: Floats, samples: Ints, rng: np.random.Generator, *, extra: bool) -> Trees:
    """Grow a full tree on each row of `samples`, which lists rows of `x`.

    Extra trees (Geurts et al., 2006) try one random cut a column, and the others try every cut.
    """
    return Trees(*_grow(np.ascontiguousarray(x.T), np.array(y, float), samples.copy(), extra, rng))


@njit(cache=True)
def _grow(
    columns: Floats, y: Floats, samples: Ints, extra: bool, rng: np.random.Generator
) -> tuple[Ints, Floats, Ints, Floats, Floats]:
    shape = (samples.shape[0], 2 * samples.shape[1])
    column, left = np.full(shape, _LEAF, np.int64), np.zeros(shape, np.int64)
    cut, value, gains = np.zeros(shape), np.zeros(shape), np.zeros(len(columns))
    starts, stops = np.zeros(shape[1], np.int64), np.zeros(shape[1], np.int64)
    centred, values = np.empty(samples.shape[1]), np.empty(samples.shape[1])
    for tree in range(shape[0]):
        node, count, stops[0] = 0, 1, samples.shape[1]
        while node < count:
            rows = samples[tree, starts[node] : stops[node]]
            value[tree, node], varies = _centre(y, rows, centred)
            if varies:
                best, at, gain = _split(columns, rows, centred, values[: len(rows)], extra, rng)
                if best != _LEAF:
                    middle = starts[node] + _partition(columns[best], rows, at)
                    column[tree, node], cut[tree, node], left[tree, node] = best, at, count
                    starts[count], stops[count] = starts[node], middle
                    starts[count + 1], stops[count + 1] = middle, stops[node]
                    gains[best] += gain
                    count += 2
            node += 1
    return column, cut, left, value, gains


@njit(cache=True)
def _centre(y: Floats, rows: Ints, centred: Floats) -> tuple[float, bool]:
    """Write the rows' results less their mean. Return the mean, and whether they differ."""
    total, varies = 0.0, False
    for row in rows:
        total += y[row]
        varies |= y[row] != y[rows[0]]
    for position, row in enumerate(rows):
        centred[position] = y[row] - total / len(rows)
    return total / len(rows), varies


@njit(cache=True)
def _split(
    columns: Floats,
    rows: Ints,
    centred: Floats,
    values: Floats,
    extra: bool,
    rng: np.random.Generator,
) -> tuple[int, float, float]:
    best, best_cut, best_gain, ties = _LEAF, 0.0, -1.0, 0
    for column in range(len(columns)):
        low, high = np.inf, -np.inf
        for position in range(len(rows)):
            value = values[position] = columns[column, rows[position]]
            low, high = min(low, value), max(high, value)
        if low == high:
            continue
        if extra:
            cut = low + (high - low) * rng.random()
            gain = _gain(values, centred, cut)
        else:
            cut, gain = _best_cut(values, centred)
        # In small nodes many columns tie, and each must have the same chance.
        if gain > best_gain + 1e-9 * abs(best_gain):
            best, best_cut, best_gain, ties = column, cut, gain, 1
        elif gain >= best_gain - 1e-9 * abs(best_gain):
            ties += 1
            if rng.random() * ties < 1:
                best, best_cut = column, cut
    return best, best_cut, best_gain


@njit(cache=True)
def _gain(values: Floats, centred: Floats, cut: float) -> float:
    size, count, total = len(values), 0, 0.0
    for position in range(size):
        below = values[position] <= cut
        count += below
        total += below * centred[position]
    return total * total * size / (count * (size - count)) if count < size else -2.0


@njit(cache=True)
def _best_cut(values: Floats, centred: Floats) -> tuple[float, float]:
    order, size = np.argsort(values, kind="mergesort"), len(values)
    cut, best, total = 0.0, -1.0, 0.0
    for count in range(1, size):
        total += centred[order[count - 1]]
        below, above = values[order[count - 1]], values[order[count]]
        gain = total * total * size / (count * (size - count))
        if below < above and gain > best:
            middle = (below + above) / 2
            cut, best = middle if middle < above else below, gain
    return cut, best


@njit(cache=True)
def _partition(values: Floats, rows: Ints, cut: float) -> int:
    middle = 0
    for position in range(len(rows)):
        if values[rows[position]] <= cut:
            rows[position], rows[middle] = rows[middle], rows[position]
            middle += 1
    return middle


@njit(cache=True)
def _descend(x: Floats, column: Ints, cut: Floats, left: Ints, value: Floats) -> Floats:
    leaves = np.empty((len(column), len(x)))
    for tree in range(len(column)):
        for row in range(len(x)):
            node = 0
            while column[tree, node] != _LEAF:
                node = left[tree, node] + (x[row, column[tree, node]] > cut[tree, node])
            leaves[tree, row] = value[tree, node]
    return leaves
