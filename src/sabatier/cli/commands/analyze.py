"""Check, evaluate, explain and suggest: write report.html and next.xlsx."""

import argparse

from sabatier.cli.options import add_batch_options, add_table_options, table_options
from sabatier.cli.output import show

EXAMPLE = 'sabatier analyze lab.xlsx --target "Yield (%)" -n 8'


def add_options(parser: argparse.ArgumentParser) -> None:
    add_table_options(parser)
    add_batch_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from sabatier.api.analysing import analyze

    answer = analyze(
        arguments.table, n=arguments.n, candidates=arguments.candidates, **table_options(arguments)
    )
    show(answer, {"suggestions": answer}, arguments)
