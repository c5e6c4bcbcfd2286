"""Make a workspace for the pipeline, or update one after an upgrade."""

import argparse
from pathlib import Path

EXAMPLE = "sabatier init my-project"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new folder, or a workspace")


def run(arguments: argparse.Namespace) -> None:
    from sabatier.pipeline.scaffold import init_workspace

    workspace = init_workspace(arguments.folder.expanduser())
    print(f"The workspace is ready. Run `dvc repro` in {workspace.root}")
