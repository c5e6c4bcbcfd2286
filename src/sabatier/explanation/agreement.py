"""How far models agree on what matters, and how far features repeat one another."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from sabatier.arrays import Floats

_NEARLY_ONE = 1 - 1e-12


def agreement(absolute: Mapping[str, Floats], signed: Mapping[str, Floats]) -> pd.DataFrame:
    """Correlations between models' relevances, each given as splits by features (Fig. 11).

    `of_means` correlates the relevances averaged over splits. `within_splits` correlates them
    split by split and averages by Fisher's Z; it is lower, as one split's relevances are noisy.
    """
    rows = [
        (
            kind,
            first,
            second,
            _pearson(models[first].mean(axis=0), models[second].mean(axis=0)).item(),
            fisher_mean(_pearson(models[first], models[second])),
        )
        for kind, models in (("absolute", absolute), ("signed", signed))
        for first, second in combinations(models, 2)
    ]
    return pd.DataFrame(rows, columns=["relevance", "first", "second", "of_means", "within_splits"])


def fisher_mean(correlations: Floats) -> float:
    """The mean of correlations on the scale of Eq. 34 of Semnani et al."""
    known = np.clip(correlations[np.isfinite(correlations)], -_NEARLY_ONE, _NEARLY_ONE)
    return float(np.tanh(np.arctanh(known).mean())) if len(known) else np.nan


def _pearson(first: Floats, second: Floats) -> Floats:
    """Along the last axis; NaN where either side is constant."""
    first, second = (side - side.mean(axis=-1, keepdims=True) for side in (first, second))
    spread = np.sqrt((first**2).sum(axis=-1) * (second**2).sum(axis=-1))
    return (first * second).sum(axis=-1) / np.where(spread > 0, spread, np.nan)
