"""Extra trees, each grown on a sample of whole groups."""

import numpy as np

from sabatier.arrays import Floats, Ints
from sabatier.models.surrogates.trees import grow

_TREES = 150
_PARTS = 3  # The groups are dealt into parts again and again, and each tree leaves one part out.
_MOST_ROWS_A_TREE = 1500


class BaggedTrees:
    def __init__(self, x: Floats, y: Floats, groups: Ints, seed: int) -> None:
        rng, count = np.random.default_rng(seed), groups.max() + 1
        parts = min(_PARTS, count)
        dealt = [rng.permutation(count)[groups] % parts for _ in range(_TREES // parts)]
        unseen = np.array([labels == part for labels in dealt for part in range(parts)])
        size = min(_MOST_ROWS_A_TREE, int(np.median((~unseen).sum(axis=1))))
        samples = np.array([np.resize(rng.permutation(np.flatnonzero(~u)), size) for u in unseen])
        self._trees = grow(x, y, samples, rng, extra=True)
        self.held_out = np.average(self._trees.predict(x), axis=0, weights=unseen)
        """For each training row, the mean of the trees that did not see its group."""

    def predict(self, x: Floats) -> Floats:
        return self._trees.predict(x).mean(axis=0)
