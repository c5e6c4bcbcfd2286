"""What `auto` knows of a catalyst: its members, its settings, and its members' properties."""

from dataclasses import dataclass

import numpy as np

from sabatier.arrays import Floats, Ints
from sabatier.data.catalysts import Catalysts, Feature
from sabatier.data.elements import PROPERTIES
from sabatier.data.properties import member_properties, with_mean_properties
from sabatier.data.roles import Role
from sabatier.models.classifiers.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Described:
    """Rows of catalysts, with no value missing."""

    members: dict[str, tuple[Feature, ...]]
    """Of each block, those that were never tested included."""
    amounts: dict[str, Floats]
    """For each block, rows by members."""
    numbers: Floats
    """Settings, descriptors and properties, standardised."""
    columns: Floats
    """The tested members and the numbers, each scaled to its range in the training rows."""

    def __len__(self) -> int:
        return len(self.columns)

    def take(self, rows: Ints | slice) -> "Described":
        amounts = {block: own[rows] for block, own in self.amounts.items()}
        return Described(self.members, amounts, self.numbers[rows], self.columns[rows])


class Describer:
    """Learns its scales from the training rows, and then treats each row on its own."""

    def __init__(self, training: Catalysts) -> None:
        tested = (training.values != 0).any(axis=0)
        self.features = tuple(
            f for f, used in zip(training.features, tested, strict=True) if used or not f.block
        )
        """Without the members that no training row has."""
        extended = _with_properties(training.with_features(self.features))
        self._blocks = extended.blocks
        self._scaling = Scaling.learn(extended)
        inputs = self._scaling.inputs(extended)
        self._low, spans = inputs.min(axis=0), np.ptp(inputs, axis=0)
        self._varied = spans > 0
        self._spans = spans[self._varied]
        self._numeric = self._varied & np.array([not f.block for f in extended.features], bool)

    def __call__(self, catalysts: Catalysts) -> Described:
        inputs = self._scaling.inputs(_with_properties(catalysts))
        members, amounts = {}, {}
        for block, (first, *_) in self._blocks.items():
            own = catalysts.blocks.get(block, np.empty(0, int))
            members[block] = tuple(catalysts.features[column] for column in own)
            amounts[block] = self._scaling.like(first, catalysts.values[:, own])
        columns = (inputs - self._low)[:, self._varied] / self._spans
        return Described(members, amounts, inputs[:, self._numeric], columns)


def _with_properties(catalysts: Catalysts) -> Catalysts:
    """Add each block's mean properties, and their extremes: one poison can spoil a catalyst."""
    averaged, given = with_mean_properties(catalysts), len(catalysts.features)
    names, added = averaged.feature_names[given:], [averaged.values[:, given:]]
    for block, columns in catalysts.blocks.items():
        properties = member_properties([catalysts.features[column] for column in columns])
        if np.isfinite(properties).any():
            present = np.where(catalysts.values[:, columns] != 0, 1.0, np.nan)
            for end, pick in (("lowest", np.fmin), ("highest", np.fmax)):
                names += [f"{block} {end} {name}" for name in PROPERTIES]
                added += [pick.reduce(present * own, axis=1)[:, None] for own in properties.T]
    # Single precision hides the rounding of a mean, which a tree would otherwise split on.
    values = np.hstack([catalysts.values, np.hstack(added).astype(np.float32)])
    # The member keeps them apart from a user's own column of the same name.
    derived = (Feature(name, Role.DESCRIPTOR, member="derived") for name in names)
    return Catalysts(catalysts.names, (*catalysts.features, *derived), values)
