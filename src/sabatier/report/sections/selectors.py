"""Feature selectors compared: Table 1 of Nair et al."""

import pandas as pd

from sabatier.report.blocks import Block, Formula, Notes, Section, Table, Text
from sabatier.report.findings import Findings
from sabatier.report.words import NAIR, counted, fixed, number, percent

_METRICS = {"r2": "R²", "mae": "MAE", "rmse": "RMSE"}
_NO_SELECTION = "none"
_MOST_FAVOURITES = 6


def selectors(findings: Findings) -> Section | None:
    selection = findings.selection
    if selection is None:
        return None
    rows = []
    for row in selection.table.sort_values("surrogate", kind="stable").to_dict("records"):
        cells = {"Model": row["surrogate"], "Selector": row["selector"]}
        for metric, heading in _METRICS.items():
            ratio = (
                "" if row["selector"] == _NO_SELECTION else f" ({fixed(row[f'{metric}_ratio'])})"
            )
            cells[heading] = (
                fixed(row[metric], 3) if metric == "r2" else number(row[metric])
            ) + ratio
        rows.append(cells)
    caption = (
        f"Means over {counted(selection.scores['split'].nunique(), 'split')}. In brackets, the "
        f"ratio to the same model on all features. As {NAIR}, Table 1."
    )
    formula = (
        f"SISSO's best formula on the whole table, with an RMSE of "
        f"{number(selection.formula_rmse)} on the rows that it was fitted to:"
    )
    table = Table(f"Errors in {selection.target} on held-out rows", caption, rows, text_columns=2)
    blocks: list[Block] = [Text(formula), Formula(f"{selection.target} = {selection.formula}")]
    blocks += [table, Notes(selection.notes), _favourites(selection.frequencies)]
    return Section("selectors", "Feature selection", blocks)


def _favourites(frequencies: pd.DataFrame) -> Table:
    selected = frequencies[frequencies["selector"] != _NO_SELECTION]
    kept = selected["feature"] + " (" + selected["share"].map(percent) + ")"
    rows = [
        {"Selector": str(selector), "Features": ", ".join(own[:_MOST_FAVOURITES])}
        for selector, own in kept.groupby(selected["selector"])
    ]
    return Table("The features kept most often", "In brackets, the share of splits.", rows, 2)
