"""What helps and what hurts, alone and in pairs."""

from typing import Any

import pandas as pd

from sabatier.data.catalysts import COMPONENTS
from sabatier.data.roles import Role
from sabatier.report.blocks import Block, Figure, Figures, Notes, Section, Table, Text
from sabatier.report.figures.charts import effect_bars
from sabatier.report.figures.periodic import NUMBERS, periodic_table
from sabatier.report.findings import Findings
from sabatier.report.words import listed, number, percent, points, slug

_MOST_BARS, _MOST_ROWS, _MOST_NAMED = 16, 10, 5
_PALEST_SCALE = 0.1
"""The full colour never stands for less, so that small effects look small."""


def effects(findings: Findings) -> Section | None:
    if findings.explanation is None:
        return None
    table = findings.explanation.leading.effects
    table = table.sort_values("signed", key=abs, ascending=False, kind="stable")
    table = table.assign(label=table["feature"].mask(table["dose"], _more_of(table)))
    elemental = table["role"].isin([Role.COMPONENT, Role.PART]) & table["member"].isin(NUMBERS)
    blocks: list[Block] = [
        Text(_summary(table)),
        Text(
            "An effect is the change in the chance of a hit, in percentage points, from having "
            "something in place of the usual alternatives, or from having more of it. It describes "
            "this table, and is no proof of a cause."
        ),
        Notes(findings.explanation.notes),
        Figures(_periodic_tables(table[elemental])),
        Figures(_others(table[~elemental], "Other effects" if elemental.any() else "Effects")),
        Table(
            "The strongest effects, beside the measurements",
            "The hit rates are counted from the table. For an amount or a setting, they compare "
            "the higher half of the rows with the lower. Stability is the share of the models, "
            "each trained on other rows, that agree on the direction.",
            [_row(row) for row in table[:_MOST_ROWS].to_dict("records")],
            text_columns=2,
        ),
    ]
    return Section("effects", "What helps and what hurts", blocks)


def pairs(findings: Findings) -> Section | None:
    explanation, goal = findings.explanation, findings.dataset.goal
    if explanation is None or not findings.dataset.catalysts.blocks:
        return None
    if explanation.pairs.empty:
        text = (
            "The measurements bear out no pair that does more, or less, than its two members' "
            "own effects add up to. A pair can only show once several catalysts hold it."
        )
        return Section("pairs", "Pairs", [Text(text)])
    shown = percent if goal.yes_no else number
    rows = [
        {
            "Pair": f"{pair['first']} + {pair['second']}",
            "Together they": "help" if pair["synergy"] > 0 else "hurt",
            "With both": shown(pair["together"]),
            "First only": shown(pair["first_alone"]),
            "Second only": shown(pair["second_alone"]),
            "Catalysts with both": str(pair["count"]),
        }
        for pair in explanation.pairs.to_dict("records")
    ]
    text = (
        "These pairs do better or worse than their members' own effects add up to, by more than "
        "luck explains among so many pairs."
    )
    caption = (
        f"The {'share of yes under' if goal.yes_no else 'mean of'} {goal.column}, as measured."
    )
    return Section("pairs", "Pairs", [Text(text), Table("", caption, rows, text_columns=2)])


def _more_of(table: pd.DataFrame) -> pd.Series:
    return ("more " + table["feature"]).mask(table["block"] == "", "higher " + table["feature"])


def _summary(table: pd.DataFrame) -> str:
    firm = table[table["borne_out"]]
    sides = {"For a hit": firm[firm["signed"] > 0], "Against": firm[firm["signed"] < 0]}
    found = [
        f"{side}: {listed(own['label'][:_MOST_NAMED])}." for side, own in sides.items() if len(own)
    ]
    return (
        " ".join(found) or "No single effect stands clear of the scatter yet: read these as hints."
    )


def _periodic_tables(elements: pd.DataFrame) -> list[Figure]:
    largest = max(_PALEST_SCALE, elements["signed"].abs().max())
    caption = (
        "Blue helps and orange hurts. A dark frame marks an effect that the measurements bear out "
        "by themselves; take the others as hints."
    )
    return [
        Figure(
            f"periodic-table-{index}-{slug(str(block))}",
            periodic_table(own, largest),
            "The elements" if block == COMPONENTS else f"The elements as {block}",
            caption,
            wide=True,
        )
        for index, (block, own) in enumerate(elements.groupby("block"), 1)
    ]


def _others(table: pd.DataFrame, title: str) -> list[Figure]:
    if table.empty:
        return []
    shown = table[:_MOST_BARS].sort_values("signed", ascending=False, kind="stable")
    caption = "A filled bar is borne out by the measurements themselves; a hollow one is a hint."
    if len(shown) < len(table):
        caption += f" These are the strongest {len(shown)} of {len(table)}."
    svg = effect_bars(shown.set_index("label")["signed"], list(shown["borne_out"]))
    return [Figure("effects", svg, title, caption)]


def _row(effect: dict[Any, Any]) -> dict[str, str]:
    return {
        "Change": effect["label"],
        "Evidence": "borne out" if effect["borne_out"] else "a hint",
        "Effect": points(effect["signed"]),
        "Hits with it": percent(effect["hit_share_high"]),
        "Hits without": percent(effect["hit_share_low"]),
        "Catalysts": f"{effect['count']:,}",
        "Stability": percent(effect["stability"]),
    }
