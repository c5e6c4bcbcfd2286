"""One row a feature: its relevance over the splits, and what the table says by itself."""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, mannwhitneyu

from sabatier.arrays import Bools, Floats, Ints
from sabatier.data.dataset import Dataset
from sabatier.explanation.levels import levels

FALSE_DISCOVERY_RATE = 0.1
_LEADING_SHARE = 0.25


def evidence(measured: Dataset) -> pd.DataFrame:
    """The counts and the plain comparison behind each feature that varies. No model is used."""
    catalysts = measured.catalysts
    scores, hits = measured.goal.score(measured.values), measured.goal.hits(measured.values)
    identities = np.unique(catalysts.names, return_inverse=True)[1]
    highs, lows = levels(catalysts.values)
    rows = []
    for feature, values, high, low in zip(
        catalysts.features, catalysts.values.T, highs.T, lows.T, strict=True
    ):
        if not (high.any() and low.any()):
            continue
        holders = values > 0 if feature.block else high | low
        above, below = (_catalyst_means(scores, identities, side) for side in (high, low))
        test = mannwhitneyu(above, below, method="asymptotic")
        rows.append(
            {
                "feature": feature.name,
                "role": feature.role.value,
                "block": feature.block,
                "member": feature.member,
                "dose": bool(not feature.block or values[low].any()),
                "count": len(np.unique(identities[holders])),
                "hit_share_high": hits[high].mean(),
                "hit_share_low": hits[low].mean(),
                "lean": np.sign(test.statistic - len(above) * len(below) / 2),
                "p_value": np.nan_to_num(test.pvalue, nan=1.0),
            }
        )
    return pd.DataFrame(rows)


def aggregate(
    facts: pd.DataFrame, features: list[str], signed: Floats | None, absolute: Floats
) -> pd.DataFrame:
    """Eq. 18 and 19 of Semnani et al., from relevances that are splits by features."""
    if signed is None:
        means = np.full(len(features), np.nan)
        cuts = np.quantile(absolute, 1 - _LEADING_SHARE, axis=1, keepdims=True)
        stability = ((absolute >= cuts) & (absolute > 0)).mean(axis=0)
    else:
        means = signed.mean(axis=0)
        # A split whose test rows lack the feature has no say.
        stability = (signed * means > 0).sum(axis=0) / np.maximum((signed != 0).sum(axis=0), 1)
    effects = pd.DataFrame(
        {
            "feature": features,
            "signed": means,
            "absolute": absolute.mean(axis=0),
            "stability": stability,
        }
    ).merge(facts, on="feature")
    contradicted = effects["signed"] * effects.pop("lean") <= 0
    discovered = false_discovery_control(effects.pop("p_value")) <= FALSE_DISCOVERY_RATE
    effects["borne_out"] = discovered & ~contradicted
    return effects.sort_values(["absolute", "feature"], ascending=[False, True], ignore_index=True)


def _catalyst_means(scores: Floats, identities: Ints, rows: Bools) -> Floats:
    """One score a catalyst, as its many runs are not that many pieces of evidence."""
    counts = np.bincount(identities[rows])
    return np.bincount(identities[rows], scores[rows])[counts > 0] / counts[counts > 0]
