"""A random forest, whose uncertainty is the spread of its trees."""

import numpy as np

from sabatier.arrays import Floats
from sabatier.models.surrogates.problem import Problem
from sabatier.models.surrogates.trees import grow

_TREES = 100
_ROWS_A_TREE = 2000


class Forest:
    """scikit-learn's defaults: 100 full trees on bootstrap samples, trying every feature."""

    noise = 0.0

    def __init__(self, problem: Problem, seed: int) -> None:
        rng = np.random.default_rng(seed)
        rows = len(problem.y)
        samples = rng.integers(rows, size=(_TREES, min(rows, _ROWS_A_TREE)))
        self.trees = grow(problem.x, problem.y, samples, rng, extra=False)

    def predict(self, x: Floats) -> tuple[Floats, Floats]:
        leaves = self.trees.predict(x)
        return leaves.mean(axis=0), leaves.std(axis=0)
