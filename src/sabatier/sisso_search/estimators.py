"""SISSO as scikit-learn estimators."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from sabatier.arrays import Bools, Floats
from sabatier.settings import DEFAULT_SEED
from sabatier.sisso_search.search import search
from sabatier.sisso_search.settings import SissoSettings
from sabatier.sisso_search.units import split_headers
from sabatier.sisso_search.validation import cross_validate

_DEFAULTS = SissoSettings()


class _Sisso(BaseEstimator):
    def __init__(
        self,
        rung: int = _DEFAULTS.rung,
        dimensions: int = _DEFAULTS.dimensions,
        *,
        keep: int = _DEFAULTS.keep,
        residuals: int = _DEFAULTS.residuals,
        operators: Sequence[str] = _DEFAULTS.operators,
        max_operators: int | None = None,
        max_leaves: int | None = None,
        max_correlation: float = _DEFAULTS.max_correlation,
        check_units: bool = _DEFAULTS.check_units,
        intercept: bool = _DEFAULTS.intercept,
        cv: int | None = None,
        random_state: int = DEFAULT_SEED,
        n_jobs: int | None = None,
    ) -> None:
        self.rung = rung
        self.dimensions = dimensions
        self.keep = keep
        self.residuals = residuals
        self.operators = operators
        self.max_operators = max_operators
        self.max_leaves = max_leaves
        self.max_correlation = max_correlation
        self.check_units = check_units
        self.intercept = intercept
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """A DataFrame's headers give the names, and the units if they read `name (unit)`."""
        # The search names the cells that are missing.
        values, target = validate_data(
            self, X, y, dtype=np.float64, y_numeric=True, ensure_all_finite=False
        )
        numbered = [f"x{column}" for column in range(self.n_features_in_)]
        names, units = split_headers(list(getattr(self, "feature_names_in_", numbered)))
        settings = SissoSettings(
            **{k: v for k, v in self.get_params().items() if k in SissoSettings.model_fields}
        )
        self.cross_validation_ = None
        if self.cv is not None:
            self.cross_validation_ = cross_validate(
                values, target, names, settings, units=units, folds=self.cv, seed=self.random_state
            )
            settings = self.cross_validation_.apply(settings)
        threads = effective_n_jobs(self.n_jobs)
        self.result_ = search(values, target, names, settings, units=units, threads=threads)
        self.model_ = self.result_.best
        self.descriptors_ = list(self.model_.descriptors)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class SissoRegressor(RegressorMixin, _Sisso):
    """Predicts with the best formula that SISSO finds.

    The parameters are those of `SissoSettings`. With `cv` folds, `rung` and `dimensions` are upper
    limits and cross-validation, seeded by `random_state`, chooses within them.

    After `fit`: `model_` (with `text()` and `latex()`), its `descriptors_`, `coef_` and
    `intercept_`; `result_`, which holds the shorter formulas and any notes; `cross_validation_`.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        super().fit(X, y)
        self.coef_, self.intercept_ = np.array(self.model_.coefficients), self.model_.intercept
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Not finite on a row where the formula is undefined."""
        check_is_fitted(self)
        return self.model_.predict(validate_data(self, X, dtype=np.float64, reset=False))


class SissoSelector(SelectorMixin, _Sisso):
    """Keeps the columns that the best formula uses, as in Nair, Foppa and Scheffler's SARBO.

    The parameters are `SissoRegressor`'s.
    """

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.model_.columns)
