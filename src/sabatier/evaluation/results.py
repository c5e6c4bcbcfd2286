"""What an evaluation returns."""

import json
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import pandas as pd

from sabatier.arrays import Ints
from sabatier.errors import InputError
from sabatier.evaluation.variants import Variant


class Grade(StrEnum):
    GOOD = "good"
    WEAK = "weak"
    NONE = "none"


@dataclass(frozen=True)
class Verdict:
    grade: Grade
    reason: str
    """One sentence for the chemist."""
    model: str
    """The model that was judged."""
    roc_auc: float
    p_value: float
    shuffled_roc_auc: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Every table has the columns `model` and `variant`, and those named under it."""

    seed: int
    summary: pd.DataFrame
    """resampling, metric, mean, std, and the 95% interval of the mean: low, high."""
    scores: pd.DataFrame
    """split, resampling, and a column for each metric."""
    predictions: pd.DataFrame
    """split, and for each test row: row (its place in `dataset.measured`), hit, chance, call, and
    predicted and predicted_std (the expected result in the target's units, or with an aim its
    distance from it; NaN from a model that learns only hit or miss)."""
    chosen: pd.DataFrame
    """split, parameters (JSON), inner_f1 (NaN if not tuned)."""
    trials: pd.DataFrame
    """split, number, state (Optuna's COMPLETE or PRUNED), value, fold_scores, parameters (JSON)."""
    distributions: dict[str, dict[str, str]]
    """For each tuned model and parameter, the text for Optuna's `json_to_distribution`."""
    verdict: Verdict | None
    notes: tuple[str, ...]

    @property
    def models(self) -> list[str]:
        return list(self.chosen["model"].unique())

    @property
    def splits(self) -> int:
        return int(self.chosen["split"].max()) + 1

    def variants(self, model: str) -> list[Variant]:
        """The variants in which a model was trained, the main one first."""
        trained = set(self.chosen.loc[self.chosen["model"] == model, "variant"])
        return [variant for variant in Variant if variant in trained]

    def test_rows(self, model: str, variant: Variant, split: int) -> Ints:
        """Places in `dataset.measured`."""
        return _of(self.predictions, model, variant, split)["row"].to_numpy()

    def parameters(self, model: str, variant: Variant, split: int) -> dict[str, Any]:
        return json.loads(_of(self.chosen, model, variant, split)["parameters"].item())

    def held_out(self, model: str) -> pd.DataFrame:
        """Each row's mean `predictions` over the splits that tested it; `tests` counts them."""
        table = self.predictions[self.predictions["model"] == model]
        rows = table[table["variant"] == self.variants(model)[0]].groupby("row")
        means = rows[["hit", "chance", "call", "predicted", "predicted_std"]].mean()
        return means.assign(tests=rows.size()).reset_index()


def _of(table: pd.DataFrame, model: str, variant: Variant, split: int) -> pd.DataFrame:
    rows = table[table["split"] == split]
    rows = rows[(rows["model"] == model) & (rows["variant"] == variant)]
    if rows.empty:
        raise InputError(
            f"{model} was not trained as '{variant}' on split {split}. "
            "Add it to the models of the train settings, or ask for one that is there."
        )
    return rows
