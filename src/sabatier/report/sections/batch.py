"""What to make next."""

import math
from typing import Any

from sabatier.data.goal import Goal
from sabatier.optimize.advice.results import Suggestions
from sabatier.optimize.calibration import COVERAGE
from sabatier.report.blocks import Fact, Notes, Pick, Picks, Section, Text
from sabatier.report.findings import Findings
from sabatier.report.words import chance, counted, number, percent

_TITLE = "What to make next"
_TOO_MANY_TO_SPELL = 10**12


def next_batch(findings: Findings) -> Section | None:
    suggestions = findings.suggestions
    if suggestions is None:
        why = findings.skipped.get("suggestions")
        return Section("next", _TITLE, [Text(why)]) if why else None
    goal = findings.dataset.goal
    picks = [_pick(row, goal, suggestions.targets) for row in suggestions.table.to_dict("records")]
    lead = Text(_lead(suggestions, goal))
    return Section("next", _TITLE, [lead, Picks(picks), Notes(suggestions.notes)])


def _lead(suggestions: Suggestions, goal: Goal) -> str:
    pool = counted(suggestions.candidates, "candidate")
    if suggestions.candidates >= _TOO_MANY_TO_SPELL:
        pool = "more than a trillion candidates"
    text = f"{counted(len(suggestions.table), 'experiment')}, chosen from {pool}."
    if suggestions.table["mean"].notna().any() and not goal.yes_no:
        text += f" Each range should hold the result {percent(COVERAGE)} of the time."
    return text


def _pick(row: dict[Any, Any], goal: Goal, targets: tuple[str, ...]) -> Pick:
    facts = []
    for index, target in enumerate(targets):
        prefix = f"{target} " if index else ""
        mean, low, high = (row[prefix + column] for column in ("mean", "low", "high"))
        if math.isfinite(mean) and (index or not goal.yes_no):
            facts.append(Fact(target, number(mean), f"{number(low)} to {number(high)}"))
    if math.isfinite(row["p_hit"]):
        facts.append(Fact("Chance of a hit", chance(row["p_hit"])))
    tags = [row["kind"]]
    if facts and row["untested"]:
        tags.append(f"never tested: {row['untested']}")
    elif facts and row["far"]:
        tags.append("unlike anything measured")
    return Pick(row["name"], row["conditions"], tags, row["reason"], facts)
