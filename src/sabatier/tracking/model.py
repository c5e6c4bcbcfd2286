"""A study's final model in MLflow's format: code and measurements, refitted on use. No pickle."""

import shutil
from importlib.metadata import requires
from pathlib import Path

import mlflow.pyfunc

from sabatier.execution.code import PACKAGE


def save_model(folder: Path, dataset: Path, seed: int) -> None:
    """Save as `model` in the folder. `dataset` is the folder that `prepare` wrote."""
    mlflow.pyfunc.save_model(
        str(folder / "model"),
        python_model=str(Path(__file__).with_name("model_code.py")),
        artifacts={"dataset": str(dataset)},
        model_config={"seed": seed},
        pip_requirements=[need for need in requires("sabatier") or () if "extra ==" not in need],
        code_paths=[str(PACKAGE)],
    )
    for compiled in list(folder.rglob("__pycache__")):
        shutil.rmtree(compiled)
