"""`analyze`: from a table to a page and the next batch."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from sabatier.api.advising import suggest_job
from sabatier.api.answer import Answer
from sabatier.api.checking import reading_facts
from sabatier.api.job import open_job
from sabatier.api.learning import (
    EFFECT_COLUMNS,
    ONE_VARIANT,
    describe_verdict,
    evaluate_job,
    evaluation_facts,
    explain_job,
)
from sabatier.api.options import Options, Table
from sabatier.api.sources import find_source
from sabatier.errors import NotApplicableError
from sabatier.report.files import write_report
from sabatier.report.findings import Findings
from sabatier.report.workbook import withdraw_next, write_next


def analyze(
    table: Table,
    *,
    n: int | None = None,
    candidates: Table | None = None,
    **options: Unpack[Options],
) -> Answer:
    """Check, evaluate, explain and suggest; write `report.html` and `next.xlsx` under `out`.

    Returns the next batch. `attrs` holds the `verdict`, the `effects` and both files' paths.
    """
    out = Path(options.get("out") or f"{find_source(table).title}-report").expanduser()
    options["out"] = out
    train = {"models": ["auto"], **ONE_VARIANT}
    with open_job("analyze", table, options, train=train, suggest={"n": n}) as job:
        evaluation = explanation = suggestions = None
        facts: dict[str, Any] = {"results": [], "verdict": None, "effects": [], "workbook": None}
        skipped: dict[str, str] = {}
        # First, so that a mistake in the space or the candidates is met before the long work.
        with _if_it_suits("suggestions", skipped):
            suggestions = suggest_job(job, candidates)
        with _if_it_suits("evaluation", skipped):
            evaluation = evaluate_job(job)
            facts |= evaluation_facts(evaluation)
            explanation = explain_job(job, evaluation)
            facts["effects"] = explanation.leading.effects[EFFECT_COLUMNS].to_dict("records")

        findings = Findings(
            title=job.source.title,
            credit=job.study.credit,
            dataset=job.dataset,
            evaluation=evaluation,
            explanation=explanation,
            suggestions=suggestions,
            skipped=skipped,
        )
        notes = [*skipped.values()]
        for part in (evaluation, explanation, suggestions):
            notes += part.notes if part else ()
        facts["report"] = str(write_report(findings, out).resolve())
        lines = [describe_verdict(evaluation)] if evaluation else []
        lines.append(f"Report: {facts['report']}")
        if suggestions:
            written = write_next(suggestions, out / "next.xlsx")
            notes += filter(None, [written.note])
            facts["workbook"] = str(written.path.resolve())
            lines.append(f"Next batch: {facts['workbook']}")
        else:
            withdraw_next(out / "next.xlsx")
        batch = suggestions.table if suggestions else pd.DataFrame()
        return job.answer(batch, "\n".join(lines), *notes, **reading_facts(job.dataset), **facts)


@contextmanager
def _if_it_suits(part: str, skipped: dict[str, str]) -> Iterator[None]:
    try:
        yield
    except NotApplicableError as reason:
        skipped[part] = str(reason)
