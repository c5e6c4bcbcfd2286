"""Copies the searches that ran in memory into one Optuna journal."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import optuna
import pandas as pd
from optuna.distributions import BaseDistribution, json_to_distribution
from optuna.storages.journal import (
    BaseJournalBackend,
    JournalFileBackend,
    JournalFileOpenLock,
    JournalStorage,
)
from optuna.trial import FrozenTrial, TrialState
from tqdm import tqdm

from sabatier.evaluation.results import Evaluation
from sabatier.execution.files import whole_file
from sabatier.formats import FORMAT
from sabatier.tracking.families import split_name


def add_searches(journal: Path, study: str, key: str, evaluation: Evaluation) -> None:
    """Add the searches that the journal lacks: all of them or, after a crash, none."""
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    with whole_file(journal) as draft:
        if journal.exists():
            shutil.copyfile(journal, draft)
        # The default lock is a symbolic link, which Windows grants to administrators only.
        file = JournalFileBackend(str(draft), JournalFileOpenLock(str(draft)))
        buffer = _Buffer(file.read_logs(0))
        storage, stored = JournalStorage(buffer), len(buffer.logs)
        known = set(optuna.get_all_study_names(storage))
        searches = evaluation.trials.groupby(["model", "variant", "split"], sort=False)
        for (model, variant, split), trials in tqdm(searches, "searches", mininterval=1, delay=1):
            name = f"{study} · {split_name(model, variant, split)} · {key}"
            if name not in known:
                search = optuna.create_study(storage=storage, study_name=name, direction="maximize")
                search.set_user_attr("format", FORMAT)
                texts = evaluation.distributions[model]
                space = {parameter: json_to_distribution(text) for parameter, text in texts.items()}
                search.add_trials(_trials(trials, space))
        if added := buffer.logs[stored:]:
            file.append_logs(added)


class _Buffer(BaseJournalBackend):
    """A journal in memory. Optuna's own file is locked and flushed to disk for every trial."""

    def __init__(self, logs: Iterable[dict[str, Any]]) -> None:
        self.logs = list(logs)

    def read_logs(self, log_number_from: int) -> list[dict[str, Any]]:
        return self.logs[log_number_from:]

    def append_logs(self, logs: list[dict[str, Any]]) -> None:
        self.logs += logs


def _trials(table: pd.DataFrame, space: dict[str, BaseDistribution]) -> list[FrozenTrial]:
    return [
        optuna.trial.create_trial(
            state=TrialState[row.state],
            value=row.value,
            params=(parameters := json.loads(row.parameters)),
            distributions={name: space[name] for name in parameters},
            intermediate_values=dict(enumerate(row.fold_scores)),
        )
        for row in table.itertuples()
    ]
