"""Times every feature through `dvc repro`, the command line and Python, with peak memory.

python -m benchmarks.interfaces [--quick]
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from benchmarks.harness import Cost, print_table, run_command
from benchmarks.lab_table import TARGET, write_candidates, write_measured

SPLITS, TRIALS, ITERATIONS = 4, 2, 5
# Each verb's keywords, and the stage that does the same work. Stages are in the order they run.
FEATURES: dict[str, tuple[dict[str, Any], str | None]] = {
    "check": ({}, "prepare"),
    "evaluate": ({"splits": SPLITS}, "train"),
    "explain": ({"splits": SPLITS}, "explain"),
    "generate": ({"splits": SPLITS}, "generate"),
    "select": ({}, "select"),
    "replay": ({"trials": TRIALS, "iterations": ITERATIONS}, "optimize"),
    "suggest": ({}, "suggest"),
    "predict": ({"candidates": "data/ideas.csv"}, None),
    "sisso": ({}, None),
    "analyze": ({}, None),
    "report": ({}, "report"),
    "publish": ({}, "publish"),
}
STAGE_ONLY = ("select", "report", "publish")
# The first call loads the libraries, as in any notebook, so the second one is timed.
_IN_PYTHON = """
import time, sabatier
sabatier.{verb}("data/warm-up.csv", **{keywords!r})
start = time.perf_counter()
sabatier.{verb}("data/lab.csv", **{keywords!r})
print(time.perf_counter() - start)
"""


def make_workspace(folder: Path, rows: int) -> None:
    run_command(["sabatier", "init", folder])
    write_measured(rows, folder / "data" / "lab.csv")
    write_measured(40, folder / "data" / "warm-up.csv")
    write_candidates(rows, folder / "data" / "ideas.csv")
    params = {
        "train": {"splits": SPLITS},
        "select": {"splits": 2},
        "optimize": {"trials": TRIALS, "iterations": ITERATIONS},
        "studies": {"lab": {"file": "data/lab.csv", "table": {"target": TARGET}}},
    }
    YAML().dump(params, folder / "params.yaml")
    run_command(["dvc", "repro", "configure"], folder)


def time_feature(verb: str, folder: Path) -> dict[str, object]:
    own, stage = FEATURES[verb]
    keywords, row = {"target": TARGET, **own}, {}
    if stage:
        row |= _columns("dvc repro", run_command(["dvc", "repro", "--single-item", stage], folder))
    if verb not in STAGE_ONLY:
        options = [word for key, value in keywords.items() for word in (f"--{key}", str(value))]
        row |= _columns(
            "command", run_command(["sabatier", verb, "data/lab.csv", *options], folder)
        )
        script = _IN_PYTHON.format(verb=verb, keywords=keywords)
        cost = run_command([sys.executable, "-c", script], folder)
        row |= _columns("Python", Cost(float(cost.output), cost.megabytes, ""))
    return row


def time_start(workspace: Path) -> list[dict[str, object]]:
    """What a command costs before it does anything, beside what it cannot be faster than."""
    python, dvc = [sys.executable, "-c", "pass"], ["dvc", "root"]
    rows: list[dict[str, object]] = []
    for command, baseline in ((["sabatier", "--help"], python), (["dvc", "repro"], dvc)):
        ours, theirs = (
            statistics.median(run_command(each, workspace).seconds for _ in range(5))
            for each in (command, baseline)
        )
        named = " ".join([Path(baseline[0]).name, *baseline[1:]])
        rows.append(
            {
                "Command": f"`{' '.join(command)}`",
                "Seconds": ours,
                "Baseline": f"`{named}`",
                "Times the baseline": ours / theirs,
            }
        )
    return rows


def _columns(interface: str, cost: Cost) -> dict[str, object]:
    return {f"{interface}, s": cost.seconds, f"{interface}, MB": cost.megabytes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="the small table only")
    for rows in (80,) if parser.parse_args().quick else (80, 600):
        with tempfile.TemporaryDirectory() as name:
            make_workspace(Path(name), rows)
            print_table(
                [{f"{rows:,} rows": verb, **time_feature(verb, Path(name))} for verb in FEATURES]
            )
            print()
            print_table(time_start(Path(name)))
            print()


if __name__ == "__main__":
    main()
