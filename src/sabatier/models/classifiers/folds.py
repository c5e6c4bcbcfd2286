"""Parts of the training rows: stratified folds that keep each group whole, and samples."""

import numpy as np

from sabatier.arrays import Bools, Floats, Ints

_FEWEST_OF_A_CLASS = 20


def numbered(groups: Ints) -> Ints:
    """The groups numbered from 0, in order of first appearance."""
    _, first, inverse = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


def hit_shares(hits: Bools, groups: Ints) -> tuple[Floats, Ints]:
    """Each group's share of hits, in order of first appearance, and each row's place among them."""
    places = numbered(groups)
    return np.bincount(places, hits) / np.bincount(places), places


def held_out_folds(hits: Bools, groups: Ints, count: int, seed: int) -> list[Bools]:
    """The held-out rows of up to `count` folds, each of which leaves both classes to train on."""
    shares, places = hit_shares(hits, groups)
    count = max(2, min(count, int((shares > 0).sum()), int((shares < 1).sum())))
    # Dealing out the groups in order of their share gives every fold its part of the hits.
    order = np.lexsort((np.random.default_rng(seed).random(len(shares)), shares))
    fold_of_row = (np.argsort(order) % count)[places]
    folds = [fold_of_row == fold for fold in range(count)]
    return [held for held in folds if held.any() and len(np.unique(hits[~held])) == 2]


def sample_rows(hits: Bools, most: int, seed: int) -> Ints:
    """About `most` rows at random, among which a rare class is not lost."""
    rng, kept = np.random.default_rng(seed), []
    for rows in (np.flatnonzero(hits), np.flatnonzero(~hits)):
        count = max(len(rows) * most // len(hits), _FEWEST_OF_A_CLASS)
        kept.append(rng.permutation(rows)[:count])
    return np.sort(np.concatenate(kept))
