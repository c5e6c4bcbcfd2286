"""One planted table, trained and explained once for all the tests that read it."""

from functools import cache

from sabatier.evaluation.evaluate import evaluate
from sabatier.evaluation.settings import TrainSettings
from sabatier.explanation.explain import explain
from sabatier.explanation.settings import ExplainSettings
from tests.explanation.planted import planted

MODELS = ("tree", "xgboost", "logistic", "svm", "mlp", "auto")


@cache
def trained():
    dataset = planted(rows=200, pair=3.0, calcined=True)
    settings = TrainSettings(models=MODELS, splits=3, trials=4, folds=3, ablations=True)
    evaluation = evaluate(dataset, settings)
    return dataset, evaluation, explain(dataset, evaluation, ExplainSettings())
