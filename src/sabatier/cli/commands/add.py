"""Add a table or a catalogue entry to this workspace, as a study."""

import argparse

from sabatier.cli.options import add_reading_options, table_options

EXAMPLE = 'sabatier add data/lab.xlsx --target "Yield (%)" --name methanation'


def add_options(parser: argparse.ArgumentParser) -> None:
    add_reading_options(parser)
    parser.add_argument("--name", help="the study's name (default: the file's)")
    parser.add_argument("--seed", type=int, metavar="N", help="default: 567")


def run(arguments: argparse.Namespace) -> None:
    from sabatier.api.adding import add

    print(add(arguments.table, arguments.name, table_options(arguments)))
