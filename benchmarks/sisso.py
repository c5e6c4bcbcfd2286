"""The SISSO engine beside plain NumPy in the same run, and the Fortran code's recorded times."""

import argparse
import json
import sys
import time

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.harness import cpu_seconds, mirror, print_table, run_command
from benchmarks.sisso_plain import plain_rmse
from sabatier.sisso_search.search import load_kernels
from tests.sisso_search.cases import FORTRAN, Case, fortran_case

_THREADS = {"large_240x26": 1, "saa": 1, "rung3": 2, "saa-co": 2}
_WITH_PLAIN = ("large_240x26", "saa")


def load(name: str) -> Case:
    if name == "saa-co":
        table = pd.read_csv(mirror() / "saa-co" / "mldset_carbmon.csv")
        return Case.of(table.select_dtypes("number").drop(columns="e_ads"), table["e_ads"])
    return fortran_case(name, mirror()) if name == "saa" else fortran_case(name)


def search_alone(name: str) -> None:
    case = load(name)
    load_kernels(case.settings)
    start = time.perf_counter()
    result = case.search(threads=_THREADS[name])
    seconds = time.perf_counter() - start
    print(json.dumps([seconds, result.best.rmse, result.expressions]))


def peak_gigaflops(dtype: type) -> float:
    matrix = np.ones((1500, 1500), dtype)
    seconds = min(cpu_seconds(lambda: matrix @ matrix.copy())[1] for _ in range(3))
    return 2 * len(matrix) ** 3 / seconds / 1e9


def measure(name: str) -> dict[str, object]:
    cost = run_command([sys.executable, "-m", "benchmarks.sisso", "--alone", name])
    seconds, rmse, expressions = json.loads(cost.output)
    row = {"Case": name, "Threads": _THREADS[name], "Expressions": f"{expressions:.2g}"}
    row |= {"Seconds": seconds, "MB": cost.megabytes, "RMSE": f"{rmse:.4g}"}
    if name in FORTRAN:
        theirs = FORTRAN[name]
        row["Fortran's RMSE"] = f"{theirs['rmse'][-1]:.4g}"
        row["Fortran"] = f"{theirs['cpu_seconds']:.0f} s, {theirs['cpu_seconds'] / seconds:.0f}×"
    if name in _WITH_PLAIN:
        case = load(name)
        values, settings = case.features.to_numpy(), case.settings
        arguments = values, case.target, settings.operators, settings.keep, settings.dimensions
        _, plain = cpu_seconds(lambda: plain_rmse(*arguments))
        row["Plain NumPy"] = f"{plain:.0f} s, {plain / seconds:.0f}×"
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alone", choices=_THREADS, help="search one case, and print its time")
    if name := parser.parse_args().alone:
        search_alone(name)
        return
    with threadpool_limits(1):
        print_table([measure(name) for name in _THREADS])
        single, double = map(peak_gigaflops, (np.float32, np.float64))
    print(f"\nBLAS on one core: {single:.0f} GFLOP/s in single precision, {double:.0f} in double.")


if __name__ == "__main__":
    main()
