"""The Pareto front: results that nothing else beats on every target."""

import numpy as np
import pandas as pd

from sabatier.arrays import Bools, Floats
from sabatier.data.dataset import Dataset
from sabatier.data.goal import Goal


def goal_scores(goals: tuple[Goal, ...], results: Floats) -> Floats:
    return np.column_stack([goal.score(own) for goal, own in zip(goals, results.T, strict=True)])


def on_front(scores: Floats) -> Bools:
    alive = np.ones(len(scores), dtype=bool)
    for row in np.argsort(-scores.sum(axis=1)):
        if alive[row]:
            alive &= ~((scores <= scores[row]).all(axis=1) & (scores < scores[row]).any(axis=1))
    return alive


def predicted_results(goals: tuple[Goal, ...], picks: pd.DataFrame) -> Floats:
    return picks[["mean", *(f"{goal.column} mean" for goal in goals[1:])]].to_numpy(float)


def pareto_table(dataset: Dataset, picks: pd.DataFrame) -> pd.DataFrame:
    """The data of a Pareto plot; empty for a single target."""
    goals, table = dataset.goals, dataset.measured
    if len(goals) < 2:
        return pd.DataFrame()
    table = table.take(np.isfinite(table.results).all(axis=1))
    kinds = np.where(on_front(goal_scores(goals, table.results)), "front", "measured")
    results = np.vstack([table.results, predicted_results(goals, picks)])
    columns = {goal.column: own for goal, own in zip(goals, results.T, strict=True)}
    names = [*table.catalysts.names, *picks["name"]]
    frame = pd.DataFrame({"name": names, **columns, "kind": [*kinds, *["suggested"] * len(picks)]})
    return frame.dropna().reset_index(drop=True)
