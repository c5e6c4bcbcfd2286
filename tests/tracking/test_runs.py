import json
import shutil
import sys
from collections import Counter

import optuna
import pandas as pd
import pytest
from mlflow import MlflowClient
from optuna.storages.journal import JournalFileBackend, JournalStorage

import sabatier
from sabatier.pipeline.publishing import publish
from sabatier.pipeline.workspace import Workspace
from sabatier.tracking.local_store import LocalStore
from tests.processes import run
from tests.workspaces import STUDY, runs_in, shares_workspace

pytestmark = shares_workspace


def logged(workspace):
    client = MlflowClient(LocalStore(workspace / "mlruns").uri)
    runs = client.search_runs([client.get_experiment_by_name(STUDY).experiment_id])
    return client, {each.info.run_name: each for each in runs}


def test_each_split_relevance_and_trial_is_a_child_run(finished):
    client, runs = logged(finished)
    kinds = Counter(each.data.tags.get("kind") for each in runs.values())
    assert kinds == {"split": 12, "relevance": 12, "trial": 8, None: 7}
    commit = run("git", "rev-parse", "HEAD~", cwd=finished).stdout.strip()
    assert {each.data.tags["git_commit"] for each in runs.values()} == {commit}
    assert len({each.data.tags["data_hash"] for each in runs.values()}) == 1

    split = next(each for each in runs.values() if each.data.tags.get("kind") == "split")
    assert split.data.tags["mlflow.parentRunId"] == runs["train"].info.run_id
    assert {"f1", "roc_auc", "average_precision"} <= split.data.metrics.keys()
    relevance = next(each for each in runs.values() if each.data.tags.get("kind") == "relevance")
    assert {"La", "SiO2", "T C"} <= relevance.data.metrics.keys()
    trial = runs["none:gp:ei · trial 000"].info.run_id
    assert [point.step for point in client.get_metric_history(trial, "best")] == [0, 1, 2, 3]


def test_every_search_is_in_the_journal(finished):
    storage = JournalStorage(JournalFileBackend(str(finished / "mlruns" / "optuna.log")))
    searches = optuna.get_all_study_summaries(storage)
    assert [search.n_trials for search in searches] == [6] * 6
    assert all("svm" in search.study_name for search in searches)


def test_a_moved_project_opens_its_runs_and_artifacts(copied, finished, tmp_path):
    moved = shutil.move(copied, tmp_path / "déplacé 100%?")
    publish(Workspace(moved))
    client, runs = logged(moved)
    assert runs_in(moved / "mlruns/mlflow.db") == runs_in(finished / "mlruns/mlflow.db")
    trial = runs["none:gp:ei · trial 000"].info
    assert trial.artifact_uri.startswith(moved.as_uri())
    client.download_artifacts(trial.run_id, "iterations.json", str(tmp_path))
    assert len(json.loads((tmp_path / "iterations.json").read_bytes())) == 4


def test_the_logged_model_predicts_as_the_command_does(finished, tmp_path, monkeypatch):
    ideas = pd.DataFrame(
        [["La", "Sr", "Ce", "BaO", 600], ["Mn", "Cu", "none", "SiO2", 550]],
        columns=["Metal 1", "Metal 2", "Metal 3", "Support", "T [°C]"],
    )
    ideas.to_csv(tmp_path / "ideas.csv", index=False)
    model = logged(finished)[1]["model"].info.artifact_uri + "/model"
    script = f"""
import mlflow.pyfunc, pandas
print(mlflow.pyfunc.load_model({model!r}).predict(pandas.read_csv("ideas.csv")).to_json())
"""
    fresh = pd.DataFrame(json.loads(run(sys.executable, "-c", script, cwd=tmp_path).stdout))
    monkeypatch.chdir(finished)
    expected = sabatier.predict(STUDY, candidates=ideas)
    assert list(fresh["name"]) == list(expected["name"])
    for column in ("mean", "std", "p_hit"):
        assert list(fresh[column]) == pytest.approx(list(expected[column]), abs=1e-6)
    assert not [f for f in (finished / "mlruns").rglob("*") if f.suffix in {".pkl", ".pickle"}]
