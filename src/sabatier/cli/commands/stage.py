"""Run one stage of a study. `dvc repro` calls this."""

import argparse

EXAMPLE = "sabatier stage train segregation"
STAGES = (
    "configure",
    "prepare",
    "train",
    "explain",
    "generate",
    "select",
    "optimize",
    "suggest",
    "report",
)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("stage", choices=STAGES, metavar="STAGE", help=", ".join(STAGES))
    parser.add_argument("study", metavar="STUDY", help="a name under `studies` in params.yaml")


def run(arguments: argparse.Namespace) -> None:
    from sabatier.pipeline.stages import run_stage
    from sabatier.pipeline.workspace import Workspace

    run_stage(Workspace.here(), arguments.stage, arguments.study)
