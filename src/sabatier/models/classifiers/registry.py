"""The models by name. Nothing heavy is imported until one is used."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sabatier.models.classifiers.base import Classifier
    from sabatier.models.classifiers.model import SelfTuning

AUTO = "auto"
MODELS = {
    "tree": "sabatier.models.classifiers.tree:Tree",
    "tree-prepruned": "sabatier.models.classifiers.tree_prepruned:PrePrunedTree",
    "tree-postpruned": "sabatier.models.classifiers.tree_postpruned:PostPrunedTree",
    "forest": "sabatier.models.classifiers.forest:Forest",
    "xgboost": "sabatier.models.classifiers.boosting:Boosting",
    "logistic": "sabatier.models.classifiers.logistic:Logistic",
    "svm": "sabatier.models.classifiers.svm:Svm",
    "mlp": "sabatier.models.classifiers.mlp:Mlp",
    AUTO: "sabatier.models.classifiers.auto:Auto",
}


def model_class(name: str) -> "type[Classifier] | type[SelfTuning]":
    return resolve_name(MODELS[name])
