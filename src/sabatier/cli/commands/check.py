"""Show how a table is understood, and list every problem in it."""

import argparse

from sabatier.cli.options import add_table_options, table_options
from sabatier.cli.output import show

EXAMPLE = 'sabatier check lab.xlsx --target "Yield (%)"'


def add_options(parser: argparse.ArgumentParser) -> None:
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from sabatier.api.checking import check

    show(check(arguments.table, **table_options(arguments)), {}, arguments)
