"""Makes an MLflow experiment agree with the records. Safe to interrupt and to repeat."""

import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run, ViewType
from tqdm import tqdm

from sabatier.formats import FORMAT, require_known_format
from sabatier.tracking.records import Family, RunRecord

_FAMILY, _PUBLISHER, _FORMAT = "sabatier.key", "sabatier.publisher", "sabatier.format"
_MEMBER = "sabatier.member"  # Unlike a run's name, users do not edit it.
_OPENS_ON_RUNS = {"mlflow.experimentKind": "custom_model_development"}
_LONGEST_KEY, _LONGEST_VALUE = 240, 5000


class RunWriter:
    """Writes one study's runs. A run is marked finished last, so that status means complete."""

    def __init__(
        self, client: MlflowClient, study: str, artifacts: str | None, publisher: str
    ) -> None:
        self._client, self._publisher = client, publisher
        experiment = client.get_experiment_by_name(study)
        if experiment is None:
            tags = {_FORMAT: str(FORMAT), **_OPENS_ON_RUNS}
            self._experiment = client.create_experiment(study, artifacts, tags)
            return
        require_known_format(experiment.tags.get(_FORMAT, FORMAT), f"MLflow experiment {study}")
        self._experiment = experiment.experiment_id
        if experiment.lifecycle_stage == "deleted":
            client.restore_experiment(self._experiment)

    def publish(self, key: str, family: Family, tags: Mapping[str, object]) -> int:
        """Log what is missing of the family with this key, and return how many runs that took."""
        found = {
            run.data.tags[_MEMBER]: run
            for run in self._search(f"tags.`{_FAMILY}` = '{key}'", ViewType.ALL)
        }
        if _is_settled(found.get(family.parent.name)):
            return 0
        tags = {**tags, _FAMILY: key, _PUBLISHER: self._publisher}
        parent = found.get(family.parent.name) or self._create(family.parent, tags)
        tags["mlflow.parentRunId"] = parent.info.run_id
        missing = [child for child in family.children if not _is_settled(found.get(child.name))]
        for child in tqdm(missing, desc=family.parent.name, mininterval=1, delay=1):
            self._complete(found.get(child.name) or self._create(child, tags), child)
        self._complete(parent, family.parent)
        return len(missing) + 1

    def close_abandoned(self) -> None:
        """End this workspace's runs that a crash left open, and whose results are gone since."""
        query = f"tags.`{_PUBLISHER}` = '{self._publisher}' and attributes.status = 'RUNNING'"
        for run in list(self._search(query, ViewType.ACTIVE_ONLY)):
            self._client.set_terminated(run.info.run_id, "KILLED")

    def _search(self, query: str, view: int) -> Iterator[Run]:
        token = None
        while True:
            page = self._client.search_runs([self._experiment], query, view, page_token=token)
            yield from page
            if not (token := page.token):
                return

    def _create(self, record: RunRecord, tags: Mapping[str, object]) -> Run:
        own = {**tags, **record.tags, _MEMBER: record.name}
        texts = {key: str(value)[:_LONGEST_VALUE] for key, value in own.items()}
        return self._client.create_run(self._experiment, tags=texts, run_name=record.name)

    def _complete(self, run: Run, record: RunRecord) -> None:
        series = {name: [value] for name, value in record.metrics.items()} | dict(record.series)
        # With the run's own start as the time, a point that is logged twice is stored once.
        metrics = [
            Metric(key, float(value), run.info.start_time, step)
            for key, values in zip(safe_keys(series), series.values(), strict=True)
            for step, value in enumerate(values)
            if math.isfinite(value)
        ]
        params = [
            Param(key, str(value)[:_LONGEST_VALUE])
            for key, value in zip(safe_keys(record.params), record.params.values(), strict=True)
        ]
        self._client.log_batch(run.info.run_id, metrics, params)
        if record.write_artifacts:
            with tempfile.TemporaryDirectory() as folder:
                record.write_artifacts(Path(folder))
                self._client.log_artifacts(run.info.run_id, folder)
        self._client.set_terminated(run.info.run_id)


def safe_keys(names: Iterable[str]) -> list[str]:
    """Users' column names as distinct keys that MLflow accepts: `Yield (%)` is `Yield pct`."""
    keys: dict[str, None] = {}
    for name in names:
        words = re.sub(r"[^\w.\-]+", " ", name.replace("%", " pct "))
        stem = key = " ".join(words.split()).strip(". ")[:_LONGEST_KEY] or "unnamed"
        repeat = 1
        while key in keys:
            repeat += 1
            key = f"{stem} {repeat}"
        keys[key] = None
    return list(keys)


def _is_settled(run: Run | None) -> bool:
    """Finished, or deleted by a user, who does not want it back."""
    return run is not None and (
        run.info.status == "FINISHED" or run.info.lifecycle_stage == "deleted"
    )
