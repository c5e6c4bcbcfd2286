"""Training and test rows, by the rule of Semnani et al., with every group kept whole."""

import numpy as np
from sklearn.model_selection import train_test_split

from sabatier.arrays import Bools, Floats, Ints
from sabatier.models.classifiers.folds import hit_shares

_SEED_STEP = 1234  # The authors'.
_GROUPS_FOR_TWO_STRATA = 10


def split_seed(seed: int, split: int) -> int:
    return (seed + _SEED_STEP * split) % 2**32


def held_out_rows(
    hits: Bools, groups: Ints, share: float, seed: int, *, stratified: bool = True
) -> Bools:
    """Split each class on its own. Where every row is its own group, this is the authors' split."""
    shares, places = hit_shares(hits, groups)
    strata = _strata(shares) if stratified else np.zeros(len(shares), int)
    held = np.zeros(len(shares), bool)
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        if len(members) > 1:
            held[train_test_split(members, test_size=share, random_state=seed)[1]] = True
    return held[places]


def _strata(shares: Floats) -> Ints:
    """The groups with no hits, with few, with many, and with nothing else."""
    mixed = shares[(shares > 0) & (shares < 1)]
    many = np.median(mixed) if len(mixed) >= _GROUPS_FOR_TWO_STRATA else 0
    return (shares > 0).astype(int) + (shares > many) + (shares == 1)
