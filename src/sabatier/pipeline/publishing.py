"""Brings MLflow, the Optuna journal and next.xlsx into line with the results."""

import json
import logging
import os
import re
import shutil
import sqlite3
import subprocess
import uuid
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

from sabatier.errors import StorageError
from sabatier.execution.code import science_digest
from sabatier.execution.files import write_text
from sabatier.formats import FORMAT
from sabatier.pipeline.results import Results
from sabatier.pipeline.workspace import Workspace
from sabatier.report.workbook import withdraw_next, write_next
from sabatier.tracking import families
from sabatier.tracking.journal import add_searches
from sabatier.tracking.local_store import LocalStore
from sabatier.tracking.mlflow_runs import RunWriter
from sabatier.tracking.model import save_model
from sabatier.tracking.records import Family, RunRecord

log = logging.getLogger(__name__)
_RUNS: dict[str, Callable[[Any], Family]] = {
    "train": families.train_runs,
    "explain": families.explain_runs,
    "generate": families.generate_runs,
    "select": families.select_runs,
    "optimize": families.optimize_runs,
    "suggest": families.suggest_runs,
}
_MLFLOW_VARIABLES = {
    # A retried request could create a run twice; a later publish is the safe retry.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    # Two lines a run, with any password that the server's address holds.
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
}
_FEWEST_ROWS_FOR_A_MODEL = 5


def publish(workspace: Workspace) -> None:
    studies = [Results(workspace.results(name)) for name in workspace.study_names]
    studies = [results for results in studies if results.has("prepare")]
    if not studies:
        raise StorageError("There are no results to publish. Run `dvc repro` or `dvc pull` first.")
    local = LocalStore(workspace.root / "mlruns")
    with workspace.lock("publish", "publishing"):
        for results in studies:
            _publish_files(results, local)
        server = os.environ.get("MLFLOW_TRACKING_URI")
        try:
            keys = _publish_runs(workspace, studies, local, server)
        except (MlflowException, sqlite3.Error) as error:
            message = (
                f"MLflow at {server or local.database} did not take the runs. The results are "
                f"kept, and `sabatier publish` will catch up. ({str(error)[:300]})"
            )
            without_passwords = re.sub(r"//[^/\s]*@", "//", message)
            raise StorageError(without_passwords) from error
        write_text(local.folder / "published.json", json.dumps({"format": FORMAT, "keys": keys}))


def _publish_files(results: Results, local: LocalStore) -> None:
    if results.has("suggest"):
        written = write_next(results.require("suggest"), results.folder / "next.xlsx")
        log.info("Next batch: %s %s", written.path, written.note or "")
    else:
        withdraw_next(results.folder / "next.xlsx")
    if results.has("train"):
        key = results.digest("prepare", "train")
        add_searches(local.journal, results.folder.name, key, results.require("train"))


def _publish_runs(
    workspace: Workspace, studies: list[Results], local: LocalStore, server: str | None
) -> list[str]:
    for variable, value in _MLFLOW_VARIABLES.items():
        os.environ.setdefault(variable, value)
    logging.getLogger("mlflow").setLevel(logging.ERROR)
    if not server:
        local.make_ready()
    client, keys = MlflowClient(server or local.uri), []
    commit, publisher = _git_commit(workspace.root), _publisher(workspace)
    for results in studies:
        name, data = results.folder.name, results.digest("prepare")
        writer = RunWriter(client, name, None if server else f"{local.artifacts}/{name}", publisher)
        tags = {"study": name, "data_hash": data, "git_commit": commit}
        added = 0
        for key, family in _families(results):
            added += writer.publish(key, family, tags | {"step": family.parent.name})
            keys.append(key)
        writer.close_abandoned()
        log.info("%s: %d new MLflow runs", name, added)
    return keys


def _families(results: Results) -> Iterator[tuple[str, Family]]:
    for stage, describe in _RUNS.items():
        if results.has(stage):
            family = describe(results.require(stage))
            settings = pd.json_normalize(results.stated_settings(stage)).iloc[0].to_dict()
            parent = replace(family.parent, params=settings)
            yield results.digest("prepare", stage), replace(family, parent=parent)
    if len(results.require("prepare").measured) >= _FEWEST_ROWS_FOR_A_MODEL:
        seed = results.settings("suggest").seed
        save = partial(save_model, dataset=results.folder / "prepare", seed=seed)
        model = RunRecord("model", params={"seed": seed}, write_artifacts=save)
        yield f"{results.digest('prepare')}-{seed}-{science_digest()}", Family(model)


def _git_commit(root: Path) -> str:
    if not shutil.which("git"):
        return "none"
    done = subprocess.run(["git", "rev-parse", "HEAD"], cwd=root, capture_output=True, text=True)
    return done.stdout.strip() if done.returncode == 0 else "none"


def _publisher(workspace: Workspace) -> str:
    """Tells this workspace's runs from colleagues' on a shared server."""
    file = workspace.scratch / "publisher"
    if not file.exists():
        write_text(file, uuid.uuid4().hex)
    return file.read_text()
