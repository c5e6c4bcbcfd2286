"""One planted table, trained and explained once for all the tests that read it."""

from functools import cache

from sabatier.evaluate.evaluation import evaluate
from sabatier.evaluate.settings import TrainSettings
from sabatier.explain.explanation import explain
from sabatier.explain.settings import ExplainSettings
from tests.explain.planted import planted

MODELS = ("tree", "xgboost", "logistic", "svm", "mlp", "auto")


@cache
def trained():
    dataset = planted(rows=200, pair=3.0, calcined=True)
    settings = TrainSettings(models=MODELS, splits=3, trials=4, folds=3, ablations=True)
    evaluation = evaluate(dataset, settings)
    return dataset, evaluation, explain(dataset, evaluation, ExplainSettings())
