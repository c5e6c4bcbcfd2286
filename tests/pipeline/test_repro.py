import json

from tests.processes import run
from tests.workspaces import STUDY, contents, runs_in, shares_workspace, stages_run

pytestmark = shares_workspace


def test_every_stage_leaves_its_result(finished):
    results = finished / "results" / STUDY
    for stage in ("prepare", "train", "explain", "generate", "select", "optimize", "suggest"):
        assert json.loads((results / stage / "result.json").read_text())["format"] == 1
    assert "La" in (results / "report.html").read_text(encoding="utf-8")
    assert (results / "next.xlsx").is_file()


def test_a_second_repro_runs_nothing_and_logs_nothing(copied, finished):
    assert stages_run(run("dvc", "repro", cwd=copied).stdout) == []
    assert runs_in(copied / "mlruns/mlflow.db") == runs_in(finished / "mlruns/mlflow.db")


def test_an_experiment_on_the_generator_retrains_nothing(copied, finished):
    output = run("dvc", "exp", "run", "-S", "generate.draws=70", cwd=copied).stdout
    assert stages_run(output) == ["configure", "generate", "report", "publish"]
    train = f"results/{STUDY}/train"
    assert contents(copied / train) == contents(finished / train)
    before, after = (runs_in(each / "mlruns/mlflow.db") for each in (finished, copied))
    assert after == sorted([*before, ("generate", "FINISHED")])


def test_dvc_shows_the_metrics_and_the_plots(copied):
    shown = json.loads(run("dvc", "metrics", "show", "--json", cwd=copied).stdout)
    metrics = shown[""]["data"][f"results/{STUDY}/metrics.json"]["data"]
    assert metrics["roc_auc"]["logistic"] > 0.8
    run("dvc", "plots", "show", cwd=copied)
    page = (copied / "dvc_plots" / "index.html").read_text()
    assert "Held-out precision and recall" in page
    assert "Rows found of the best 5%" in page


def test_push_and_pull_carry_a_study_to_a_clone(copied, finished, tmp_path):
    remote = ("dvc", "remote", "add", "--local", "--default", "group", tmp_path / "remote")
    run(*remote, cwd=copied)
    run("dvc", "push", cwd=copied)
    run("git", "clone", copied, "clone", cwd=tmp_path)
    clone = tmp_path / "clone"
    run(*remote, cwd=clone)
    run("dvc", "pull", cwd=clone)
    run("sabatier", "publish", cwd=clone)
    assert contents(clone / "results") == contents(finished / "results")
    assert runs_in(clone / "mlruns/mlflow.db") == runs_in(finished / "mlruns/mlflow.db")
    journals = [(each / "mlruns/optuna.log").read_text() for each in (clone, finished)]
    assert journals[0].count("\n") == journals[1].count("\n") > 0
