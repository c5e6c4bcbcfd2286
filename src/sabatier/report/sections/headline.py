"""The verdict in a sentence, and the table in four numbers."""

from dataclasses import dataclass

from sabatier.data.dataset import Dataset, Status
from sabatier.evaluation.results import Grade
from sabatier.report.blocks import Fact
from sabatier.report.findings import Findings
from sabatier.report.words import counted, hit_rule, number

_LABELS = {
    Grade.GOOD: "Verdict: good",
    Grade.WEAK: "Verdict: weak",
    Grade.NONE: "Verdict: no pattern found",
}


@dataclass(frozen=True)
class Headline:
    grade: str
    label: str
    sentence: str
    facts: list[Fact]


def headline(findings: Findings) -> Headline:
    facts = _facts(findings.dataset)
    if findings.evaluation and (verdict := findings.evaluation.verdict):
        return Headline(verdict.grade.value, _LABELS[verdict.grade], verdict.reason, facts)
    why = findings.skipped.get("evaluation", "No model was checked against shuffled results.")
    return Headline("unjudged", "No verdict yet", why, facts)


def _facts(dataset: Dataset) -> list[Fact]:
    measured, goal = dataset.measured, dataset.goal
    catalysts = len(set(measured.catalysts.names))
    facts = [
        Fact("Measured", f"{len(measured):,}", f"results for {counted(catalysts, 'catalyst')}")
    ]
    if len(measured):
        facts.append(Fact("Hits", f"{goal.hits(measured.values).sum():,}", hit_rule(measured)))
    if len(measured) and not goal.yes_no:
        best = goal.score(measured.values).argmax()
        facts.append(
            Fact("Best so far", number(measured.values[best]), measured.catalysts.names[best])
        )
    pending, failed = (dataset.having(s).sum() for s in (Status.PENDING, Status.FAILED))
    if pending:
        facts.append(Fact("Pending", f"{pending:,}", "with no result yet"))
    if failed:
        facts.append(Fact("Failed", f"{failed:,}", "left out of the models"))
    return facts
