"""Held-out predictions against the measurements, and the results that fit them worst."""

import numpy as np
import pandas as pd
from scipy.stats import median_abs_deviation

from sabatier.data.dataset import Dataset
from sabatier.evaluation.results import Grade
from sabatier.report.blocks import Figure, Figures, Section, Table, Text
from sabatier.report.figures.plots import against_measured, chances_by_outcome
from sabatier.report.findings import Findings
from sabatier.report.words import chance, counted, number, percent

_MOST_SURPRISES = 6
_SURPRISING_DEVIATIONS = 3
_SURPRISING_CHANCE = 0.1


def predictions(findings: Findings) -> Section | None:
    rows, goal = _held_out(findings), findings.dataset.goal
    if rows is None:
        return None
    hits, odd = rows["hit"].to_numpy(), rows["surprising"].to_numpy()
    caption = "Each point was predicted by models that had not seen it."
    if goal.yes_no:
        svg = chances_by_outcome(rows["chance"].to_numpy(), hits, odd)
        caption += " The further the hits lie to the right of the misses, the better."
    elif rows["predicted"].isna().all():
        labels = f"Measured {goal.column}", "Predicted chance of a hit"
        svg = against_measured(
            *rows[["value", "chance"]].to_numpy().T, hits, odd, labels, parity=False
        )
    else:
        what = goal.column if goal.aim is None else f"distance from {number(goal.aim)}"
        labels = f"Measured {what}", f"Predicted {what}"
        values = rows[["expected_of", "predicted"]].to_numpy().T
        svg = against_measured(*values, hits, odd, labels, parity=True)
        error = (rows["expected_of"] - rows["predicted"]).abs().median()
        caption += (
            f" On the dashed line they would be exact; half are within {number(error)} of it."
        )
    top = rows.nlargest(max(1, len(rows) // 10), "chance")
    text = (
        f"Of the {counted(len(top), 'result')} that the model ranked highest without having seen "
        f"them, {percent(top['hit'].mean())} were hits, against {percent(hits.mean())} of all."
    )
    figure = Figure("predicted-against-measured", svg, "Predicted against measured", caption)
    return Section("predictions", "How well it predicts", [Text(text), Figures([figure])])


def surprises(findings: Findings) -> Section | None:
    rows, measured = _held_out(findings), findings.dataset.measured
    if rows is None or not rows["surprising"].any():
        return None
    goal, lines = measured.goal, []
    for row in rows[rows["surprising"]].to_dict("records"):
        line = {
            "Catalyst": row["experiment"],
            "Did": "better than expected" if row["better"] else "worse than expected",
            "Measured": ("yes" if row["value"] else "no") if goal.yes_no else number(row["value"]),
        }
        if np.isfinite(row["predicted"]) and goal.aim is None:
            line["Predicted"] = number(row["predicted"])
        line["Predicted chance of a hit"] = chance(row["chance"])
        if measured.source_rows:
            line["Row"] = str(measured.source_rows[row["row"]])
        lines.append(line)
    text = (
        "These were measured once, and lie far from what the rest of the table suggests. Each is "
        "either a slip or chemistry that the model has yet to learn; a repeat tells which."
    )
    return Section("surprises", "Worth measuring again", [Text(text), Table("", "", lines, 2)])


def _held_out(findings: Findings) -> pd.DataFrame | None:
    """The leading model's mean prediction for each row that it was tested on, oddest first."""
    evaluation, measured = findings.evaluation, findings.dataset.measured
    if evaluation is None:
        return None
    goal, verdict = measured.goal, evaluation.verdict
    rows = evaluation.held_out(verdict.model if verdict else evaluation.models[-1])
    values = measured.values[rows["row"]]
    rows = rows.assign(
        value=values,
        expected_of=values if goal.aim is None else np.abs(values - goal.aim),
        hit=goal.hits(values, measured.values),
        experiment=np.array(measured.catalysts.experiments, dtype=object)[rows["row"]],
        name=np.array(measured.catalysts.names, dtype=object)[rows["row"]],
    )
    rows = _with_oddness(rows, measured).sort_values("oddness", ascending=False, kind="stable")
    runs = pd.Series(measured.catalysts.experiments).value_counts()
    odd = rows[(rows["oddness"] > 1) & (rows["experiment"].map(runs) == 1)]
    # A model that is no better than luck is surprised by everything.
    most = 0 if verdict and verdict.grade is Grade.NONE else _MOST_SURPRISES
    return rows.assign(surprising=rows.index.isin(odd.drop_duplicates("name").index[:most]))


def _with_oddness(rows: pd.DataFrame, measured: Dataset) -> pd.DataFrame:
    """`oddness` is above 1 for a surprising row, and `better` says which way it surprised."""
    if rows["predicted"].isna().all():
        given = rows["chance"].where(rows["hit"], 1 - rows["chance"])
        return rows.assign(oddness=_SURPRISING_CHANCE / given.clip(1e-9), better=rows["hit"])
    errors = rows["expected_of"] - rows["predicted"]
    usual = median_abs_deviation(errors, scale="normal") or np.inf
    lower_is_better = measured.goal.minimize or measured.goal.aim is not None
    oddness = errors.abs() / (_SURPRISING_DEVIATIONS * usual)
    return rows.assign(oddness=oddness, better=(errors > 0) != lower_is_better)
