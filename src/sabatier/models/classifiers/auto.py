"""The default model for small tables."""

import numpy as np
from scipy.special import ndtr
from sklearn.ensemble import ExtraTreesRegressor

from sabatier.data.catalysts import Catalysts
from sabatier.data.properties import with_mean_properties
from sabatier.models.classifiers.model import Forecast, SelfTuning, Training
from sabatier.models.classifiers.scaling import Scaling


class Auto(SelfTuning):
    def __init__(self, training: Training, seed: int) -> None:
        described = with_mean_properties(training.catalysts)
        self._scaling, self._cut = Scaling.learn(described), training.cut
        self._trees = ExtraTreesRegressor(
            100, max_features=0.3, bootstrap=True, oob_score=True, random_state=seed
        ).fit(self._scaling.inputs(described), training.scores)
        self._error = np.std(training.scores - self._trees.oob_prediction_)

    def predict(self, catalysts: Catalysts) -> Forecast:
        scores = self._trees.predict(self._scaling.inputs(with_mean_properties(catalysts)))
        chances = ndtr((scores - self._cut) / self._error)
        return Forecast(chances, chances > 0.3, scores)
