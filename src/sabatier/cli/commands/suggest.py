"""Choose the next batch of experiments."""

import argparse

from sabatier.cli.options import add_batch_options, add_table_options, table_options
from sabatier.cli.output import show

EXAMPLE = 'sabatier suggest lab.xlsx --target "Yield (%)" -n 8 --out week-2'


def add_options(parser: argparse.ArgumentParser) -> None:
    add_table_options(parser)
    add_batch_options(parser)
    parser.add_argument(
        "--strategy", metavar="S", help="auto (default), random, or SELECTOR:SURROGATE:ACQUISITION"
    )


def run(arguments: argparse.Namespace) -> None:
    from sabatier.api.advising import suggest

    answer = suggest(
        arguments.table,
        n=arguments.n,
        candidates=arguments.candidates,
        strategy=arguments.strategy,
        **table_options(arguments),
    )
    show(answer, {"suggestions": answer}, arguments)
