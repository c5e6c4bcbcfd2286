"""Predict the results of your own candidates."""

import argparse

from sabatier.cli.options import add_table_options, table_options
from sabatier.cli.output import show

EXAMPLE = 'sabatier predict lab.xlsx --target "Yield (%)" --candidates ideas.csv'


def add_options(parser: argparse.ArgumentParser) -> None:
    add_table_options(parser)
    parser.add_argument(
        "--candidates", required=True, metavar="FILE", help="catalysts, written as in the table"
    )


def run(arguments: argparse.Namespace) -> None:
    from sabatier.api.advising import predict

    answer = predict(arguments.table, candidates=arguments.candidates, **table_options(arguments))
    show(answer, {"predictions": answer}, arguments)
