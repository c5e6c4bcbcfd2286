"""An element that was never tested is read as a mixture of the tested ones most like it."""

import numpy as np

from sabatier.arrays import Floats
from sabatier.data.catalysts import Catalysts, Feature, align
from sabatier.data.elements import PROPERTIES, element_table
from sabatier.data.properties import member_properties


def tested_features(catalysts: Catalysts) -> tuple[Feature, ...]:
    """Without the members that no row has."""
    used = (catalysts.values != 0).any(axis=0)
    features = tuple(f for f, on in zip(catalysts.features, used, strict=True) if on or not f.block)
    return features or catalysts.features


def with_stand_ins(catalysts: Catalysts, tested: tuple[Feature, ...]) -> Catalysts:
    """The catalysts over the `tested` features. Each row is treated on its own."""
    _, both = align(Catalysts((), tested, np.empty((0, len(tested)))), catalysts)
    values = both.values[:, : len(tested)].copy()
    for column, feature in enumerate(both.features[len(tested) :], len(tested)):
        peers = [place for place, peer in enumerate(tested) if peer.block == feature.block]
        if feature.block and peers:
            shares = _shares(feature, [tested[place] for place in peers])
            values[:, peers] += np.outer(both.values[:, column], shares)
    return Catalysts(catalysts.names, tested, values)


def _shares(feature: Feature, peers: list[Feature]) -> Floats:
    """By the inverse fourth power of the distance in properties; evenly if there are none."""
    scale = element_table()[list(PROPERTIES)].std().to_numpy()
    offsets = (member_properties(peers) - member_properties([feature])) / scale
    closeness = np.nan_to_num(((offsets**2).sum(axis=1) + 0.01) ** -2)
    return closeness / closeness.sum() if closeness.any() else np.full(len(peers), 1 / len(peers))
