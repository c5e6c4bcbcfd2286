"""Show what drives a hit."""

import argparse

from sabatier.cli.options import add_splits_option, add_table_options, table_options
from sabatier.cli.output import show

EXAMPLE = "sabatier explain segregation --model svm"


def add_options(parser: argparse.ArgumentParser) -> None:
    add_table_options(parser)
    add_splits_option(parser)
    parser.add_argument("--model", default="auto", metavar="M", help="default: auto")


def run(arguments: argparse.Namespace) -> None:
    from sabatier.api.learning import explain

    answer = explain(
        arguments.table, model=arguments.model, splits=arguments.splits, **table_options(arguments)
    )
    show(answer, {"effects": answer}, arguments)
