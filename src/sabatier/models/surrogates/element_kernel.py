"""A kernel that knows which catalysts share elements, and which elements are alike."""

from itertools import combinations

import numpy as np

from sabatier.arrays import Floats
from sabatier.data.elements import PROPERTIES, element_table
from sabatier.data.properties import member_properties
from sabatier.models.surrogates.evidence import Prior, Pullback, squared_distances
from sabatier.models.surrogates.problem import Problem


class ElementKernel:
    """A learned sum of shared members, similar members, settings, and their products."""

    def __init__(self, problem: Problem) -> None:
        self._unit = problem.unit
        blocks = np.array([feature.block for feature in problem.features])
        self._numeric = blocks == ""
        scale = element_table()[list(PROPERTIES)].std().to_numpy()
        properties = member_properties(problem.features) / scale
        self._blocks = []
        for block in np.unique(blocks[~self._numeric]):
            columns = np.flatnonzero(blocks == block)
            alike = np.exp(-squared_distances(properties[columns], properties[columns]) / 4)
            same = np.eye(len(columns))
            size = (problem.x[:, columns] ** 2).sum(axis=1).mean() or 1.0
            self._blocks.append(
                (columns, (same + np.where(np.isnan(alike), same, alike)) / 2 / size)
            )
        self._terms = self.terms(problem.x, problem.x)
        ones = np.ones(len(self._terms))
        self.prior = Prior(-np.log(len(ones)) * ones, 1.5 * ones, -10 * ones)

    def terms(self, a: Floats, b: Floats) -> Floats:
        terms = [a[:, columns] @ alike @ b[:, columns].T for columns, alike in self._blocks]
        terms += [one * other for one, other in combinations(terms, 2)]
        distances = squared_distances(self._unit(a), self._unit(b)) / a.shape[1]
        return np.array([*terms, np.exp(-2 * distances), np.exp(-8 * distances)])

    def gram(self, logs: Floats) -> tuple[Floats, Pullback]:
        weights = np.exp(logs)
        return np.tensordot(
            weights, self._terms, 1
        ), lambda slope: weights * np.tensordot(self._terms, slope)

    def between(self, logs: Floats, a: Floats, b: Floats) -> Floats:
        return np.tensordot(np.exp(logs), self.terms(a, b), 1)

    def variances(self, logs: Floats, x: Floats) -> Floats:
        parts = np.array_split(x, len(x) // 64 + 1)
        return np.concatenate([self.between(logs, part, part).diagonal() for part in parts])
