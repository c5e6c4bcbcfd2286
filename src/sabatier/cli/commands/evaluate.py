"""Score classifiers on held-out catalysts, and say whether to trust them."""

import argparse

from sabatier.cli.options import add_splits_option, add_table_options, comma_list, table_options
from sabatier.cli.output import show

EXAMPLE = "sabatier evaluate segregation --models auto,forest --splits 20"


def add_options(parser: argparse.ArgumentParser) -> None:
    add_table_options(parser)
    add_splits_option(parser)
    parser.add_argument("--models", type=comma_list, metavar="a,b", help="default: all")
    parser.add_argument("--resampling", choices=["on", "off", "both"], help="default: on")
    parser.add_argument(
        "--no-verdict",
        dest="verdict",
        action="store_false",
        default=None,
        help="skip the comparison with shuffled results",
    )


def run(arguments: argparse.Namespace) -> None:
    from sabatier.api.learning import evaluate

    answer = evaluate(
        arguments.table,
        models=arguments.models,
        splits=arguments.splits,
        resampling=arguments.resampling,
        verdict=arguments.verdict,
        **table_options(arguments),
    )
    show(answer, {}, arguments)
