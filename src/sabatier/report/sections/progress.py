"""Where the search stands: the best so far, and the trade-offs between targets."""

from itertools import combinations, islice

import numpy as np

from sabatier.data.goal import Goal
from sabatier.report.blocks import Figure, Figures, Section, Text
from sabatier.report.figures.plots import pareto, running
from sabatier.report.findings import Findings
from sabatier.report.words import counted, number

_MOST_PARETO_PLOTS = 6


def progress(findings: Findings) -> Section | None:
    measured, goal = findings.dataset.measured, findings.dataset.goal
    if len(measured) < 2:
        return None
    values, hits = measured.values, goal.hits(measured.values)
    if goal.yes_no:
        svg = running(None, hits.cumsum(dtype=float), hits, ("Hits", "Hits so far"))
        text = f"{counted(int(hits.sum()), 'hit')} in {counted(len(values), 'measurement')}."
    else:
        scores = goal.score(values)
        records = np.diff(np.maximum.accumulate(scores), prepend=-np.inf) > 0
        holders = np.maximum.accumulate(np.where(records, np.arange(len(values)), 0))
        svg = running(values, values[holders], hits, (goal.column, "Best so far"))
        best = holders[-1]
        text = (
            f"The best result, {number(values[best])} for {measured.catalysts.experiments[best]}, "
            f"is measurement {best + 1:,} of {len(values):,}."
        )
    caption = "This is the course of the search if the rows are in the order they were measured."
    figure = Figure("progress", svg, "Results in order", caption, wide=True)
    return Section("progress", "Progress so far", [Text(text), Figures([figure])])


def trade_offs(findings: Findings) -> Section | None:
    if findings.suggestions is None or findings.suggestions.pareto.empty:
        return None
    table, figures = findings.suggestions.pareto, []
    couples = islice(combinations(findings.dataset.goals, 2), _MOST_PARETO_PLOTS)
    for index, (x, y) in enumerate(couples, 1):
        points = table.assign(x=table[x.column], y=table[y.column])
        svg, caption = pareto(points, (x.column, y.column)), f"Best is {_best(x)}, with {_best(y)}."
        figures.append(Figure(f"pareto-{index}", svg, f"{y.column} against {x.column}", caption))
    text = (
        "No measured catalyst beats one of the best trade-offs on every target at once. The next "
        "batch is drawn where it is expected to land."
    )
    return Section("trade-offs", "Trade-offs", [Text(text), Figures(figures)])


def _best(goal: Goal) -> str:
    if goal.aim is not None:
        return f"{goal.column} near {number(goal.aim)}"
    return f"{'low' if goal.minimize else 'high'} {goal.column}"
