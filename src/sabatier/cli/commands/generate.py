"""Draw new catalysts by a model's relevances, and score them."""

import argparse

from sabatier.cli.options import add_splits_option, add_table_options, comma_list, table_options
from sabatier.cli.output import show

EXAMPLE = "sabatier generate segregation -n 500 --beta 80,8"


def add_options(parser: argparse.ArgumentParser) -> None:
    add_table_options(parser)
    add_splits_option(parser)
    parser.add_argument("--model", default="mlp", metavar="M", help="default: mlp")
    parser.add_argument("-n", type=int, metavar="N", help="how many to draw (default: 1000)")
    parser.add_argument(
        "--beta",
        type=_two_numbers,
        metavar="E,S",
        help="how strongly relevance sways elements and supports (default: 40,4)",
    )
    parser.add_argument("--relevance", choices=["signed", "absolute"], help="default: signed")


def run(arguments: argparse.Namespace) -> None:
    from sabatier.api.learning import generate

    answer = generate(
        arguments.table,
        model=arguments.model,
        splits=arguments.splits,
        n=arguments.n,
        beta=arguments.beta,
        relevance=arguments.relevance,
        **table_options(arguments),
    )
    show(answer, {"candidates": answer}, arguments)


def _two_numbers(text: str) -> tuple[float, float]:
    try:
        elements, supports = map(float, comma_list(text))
    except ValueError:
        raise argparse.ArgumentTypeError("give two numbers, such as 40,4") from None
    return elements, supports
