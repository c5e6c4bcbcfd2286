"""A decision tree cut back by minimal cost-complexity pruning (Table 6 of Semnani et al.)."""

from collections.abc import Mapping
from typing import ClassVar

from optuna.distributions import BaseDistribution, FloatDistribution

from sabatier.models.classifiers.tree import Tree
from sabatier.models.classifiers.tree_prepruned import PrePrunedTree


class PostPrunedTree(Tree):
    """The authors pick the pruning strength on the test rows. Here the search picks it."""

    space: ClassVar[Mapping[str, BaseDistribution]] = {
        **PrePrunedTree.space,
        "ccp_alpha": FloatDistribution(1e-4, 3e-2, log=True),
    }
