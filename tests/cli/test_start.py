import shlex
import sys

import pytest

import sabatier
from sabatier.cli.main import COMMANDS, build_parser, command_module
from tests.processes import run

HEAVY = {"torch", "mlflow", "sklearn", "numba", "matplotlib", "optuna"}


def modules_loaded(code, folder):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    return set(run(sys.executable, "-c", script, cwd=folder).stdout.splitlines()[-1].split())


def test_importing_and_help_load_no_numerical_library(tmp_path):
    code = "import sabatier.cli.main as cli; cli.build_parser().format_help()"
    assert not modules_loaded(code, tmp_path) & {*HEAVY, "numpy", "pandas"}


def test_check_loads_no_model_library(lab):
    code = "import sabatier; sabatier.check('lab.csv', target='yield')"
    assert not modules_loaded(code, lab) & HEAVY


def test_importing_turns_the_dependencies_telemetry_off(tmp_path):
    code = """
import os
for name in ("MLFLOW_DISABLE_TELEMETRY", "DVC_NO_ANALYTICS", "PYTEST_CURRENT_TEST", "CI"):
    os.environ.pop(name, None)
import sabatier, dvc.analytics, mlflow.telemetry.utils
print(dvc.analytics.is_enabled(), mlflow.telemetry.utils.is_telemetry_disabled())
"""
    assert run(sys.executable, "-c", code, cwd=tmp_path).stdout.split() == ["False", "True"]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example_that_parses(name, capsys):
    module = command_module(name)
    assert build_parser().parse_args(shlex.split(module.EXAMPLE)[1:]).run is module.run
    with pytest.raises(SystemExit):
        build_parser().parse_args([name, "--help"])
    assert module.EXAMPLE in capsys.readouterr().out


@pytest.mark.parametrize("name", sabatier.__all__)
def test_each_public_name_is_what_it_says(name):
    assert getattr(sabatier, name).__name__ == name
