"""How time and memory follow workers, rows, candidates and splits: python -m benchmarks.scaling"""

import tempfile
from pathlib import Path

from benchmarks.harness import Cost, print_table, run_command
from benchmarks.lab_table import TARGET, write_candidates, write_measured

ROWS, CANDIDATES, SPLITS = 300, 3000, 4


def measure(
    verb: str, *options: object, rows: int = ROWS, candidates: int = 0, jobs: int = 2
) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        command = ["sabatier", verb, write_measured(rows, Path(name, "lab.csv")), *options]
        if candidates:
            command += ["--candidates", write_candidates(candidates, Path(name, "ideas.csv"))]
        return run_command([*map(str, command), "--target", TARGET, f"--jobs={jobs}"], Path(name))


def compare(job: str, change: str, before: Cost, after: Cost) -> dict[str, object]:
    return {
        "Job": job,
        "Change": change,
        "Seconds": f"{before.seconds:.1f} → {after.seconds:.1f}",
        "Time ratio": after.seconds / before.seconds,
        "MB": f"{before.megabytes:,.0f} → {after.megabytes:,.0f}",
        "Memory ratio": after.megabytes / before.megabytes,
    }


def main() -> None:
    few, many = (("evaluate", "--no-verdict", "--splits", n) for n in (SPLITS, 10 * SPLITS))
    usual, long = measure(*few), measure(*many)
    table = [
        compare(f"evaluate, {10 * SPLITS} splits", "1 → 2 workers", measure(*many, jobs=1), long),
        compare("evaluate", f"{SPLITS} → {10 * SPLITS} splits", usual, long),
    ]
    more_rows = f"{ROWS} → {10 * ROWS:,} rows"
    table.append(compare("evaluate", more_rows, usual, measure(*few, rows=10 * ROWS)))
    for verb in ("check", "suggest", "analyze"):
        table.append(compare(verb, more_rows, measure(verb), measure(verb, rows=10 * ROWS)))
    for verb in ("predict", "suggest"):
        costs = (measure(verb, candidates=count) for count in (CANDIDATES, 10 * CANDIDATES))
        table.append(compare(verb, f"{CANDIDATES:,} → {10 * CANDIDATES:,} candidates", *costs))
    print_table(table)


if __name__ == "__main__":
    main()
