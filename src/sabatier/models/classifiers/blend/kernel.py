"""How alike two catalysts are: a sum of simple terms, whose weights the results decide."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from sabatier.arrays import Floats, Ints
from sabatier.data.catalysts import Feature
from sabatier.data.elements import PROPERTIES, element_table
from sabatier.data.properties import member_properties
from sabatier.models.classifiers.blend.description import Described
from sabatier.models.surrogates.evidence import Prior, Pullback

_PRIOR_WIDTH = 1.5
_LOWEST_LOG = -10.0
_LEAST_SPREAD = 0.2  # Of a term's size: a property that hardly varied must not be blown up.
_BUMPS = np.arange(-5.0, 6.0)

Inner = Callable[[Floats, Floats], Floats]
"""Inner products of the rows of two matrices."""


class TrendKernel:
    """Shared and similar members, a smooth trend in each property and number, and interactions.

    Through a trend every element speaks for the others, so that a few dozen hits can show that,
    say, a low electronegativity helps.
    """

    def __init__(self, known: Described, groups: Ints) -> None:
        units, terms = [], []
        for term in _terms(known, known, _every_pair):
            size = term.diagonal().mean()
            spread = size - term.mean()
            # Every term that varies starts with the same share of the variance.
            units.append(1 / max(spread, _LEAST_SPREAD * size) if spread > 1e-9 else 0.0)
            if units[-1]:
                terms.append(units[-1] * term)
        self._units = np.array(units)
        # The last term is what the rows of a group share, and no other row can foresee.
        self._terms = np.array([*terms, np.equal.outer(groups, groups)], float)
        ones = np.ones(len(self._terms))
        self.prior = Prior(np.log(ones / len(ones)), _PRIOR_WIDTH * ones, _LOWEST_LOG * ones)

    def gram(self, logs: Floats) -> tuple[Floats, Pullback]:
        weights = np.exp(logs)
        gram = np.tensordot(weights, self._terms, 1)
        return gram, lambda slope: weights * np.tensordot(self._terms, slope)

    def among(self, logs: Floats, rows: Described, groups: Ints) -> Floats:
        return self.between(logs, rows, rows) + np.exp(logs[-1]) * np.equal.outer(groups, groups)

    def between(self, logs: Floats, a: Described, b: Described) -> Floats:
        """For rows of different groups."""
        return self._sum(logs, _terms(a, b, _every_pair))

    def variances(self, logs: Floats, rows: Described) -> Floats:
        return self._sum(logs, _terms(rows, rows, _row_by_row)) + np.exp(logs[-1])

    def _sum(self, logs: Floats, terms: Iterator[Floats]) -> Floats:
        weights = self._units.copy()
        weights[weights > 0] *= np.exp(logs[:-1])
        return sum((w * term for w, term in zip(weights, terms, strict=True)), np.zeros(()))


def _terms(a: Described, b: Described, inner: Inner) -> Iterator[Floats]:
    likenesses = []
    for block in a.amounts:
        alike, *trends = (
            inner(a.amounts[block] @ members, b.amounts[block])
            for members in _between_members(a.members[block], b.members[block])
        )
        likenesses.append(alike)
        yield from (alike, *trends)
    yield from (one * other for one, other in combinations(likenesses, 2))
    yield inner(_bumps(a.numbers), _bumps(b.numbers))
    yield np.exp(-_mean_square_distance(a.numbers, b.numbers, inner) / 2)
    distance = _mean_square_distance(a.columns, b.columns, inner)
    yield from (np.exp(-2 * distance), np.exp(-8 * distance))


@lru_cache(32)
def _between_members(a: tuple[Feature, ...], b: tuple[Feature, ...]) -> Floats:
    """How alike members are in all, and in each property. What is no formula is like itself."""
    same = np.equal.outer(*(np.array([f.member for f in side], str) for side in (a, b)))
    offsets = (member_properties(a)[:, None] - member_properties(b)) / _property_scales()
    squares = np.moveaxis(offsets**2, -1, 0)
    alike = np.fmax(np.exp(-squares.sum(axis=0) / 4), same)
    return np.array([(same + alike) / 2, *np.nan_to_num(np.exp(-squares))])


@cache
def _property_scales() -> Floats:
    return element_table()[list(PROPERTIES)].std().to_numpy()


def _bumps(numbers: Floats) -> Floats:
    """Their inner product is a sum of one Gaussian kernel a column, without a loop over pairs."""
    return np.exp(-((numbers[:, :, None] - _BUMPS) ** 2) / 2).reshape(len(numbers), -1)


def _mean_square_distance(a: Floats, b: Floats, inner: Inner) -> Floats:
    left = np.column_stack([(a * a).sum(axis=1), np.ones(len(a)), -2 * a])
    right = np.column_stack([np.ones(len(b)), (b * b).sum(axis=1), b])
    return inner(left, right) / max(a.shape[1], 1)


def _every_pair(a: Floats, b: Floats) -> Floats:
    return a @ b.T


def _row_by_row(a: Floats, b: Floats) -> Floats:
    return (a * b).sum(axis=1)
