"""A decision tree whose growth is limited (Table 5 of Semnani et al.)."""

from collections.abc import Mapping
from typing import ClassVar

from optuna.distributions import BaseDistribution, IntDistribution

from sabatier.models.classifiers.tree import Tree


class PrePrunedTree(Tree):
    space: ClassVar[Mapping[str, BaseDistribution]] = {
        "max_depth": IntDistribution(1, 10),
        "min_samples_split": IntDistribution(2, 20),
        "min_samples_leaf": IntDistribution(1, 20),
    }
