"""Optuna's search for the hyperparameters with the best F1 in the inner cross-validation."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import optuna

from sabatier.evaluation.metrics import f1
from sabatier.models.classifiers.base import EVEN, Classifier, Fold, Parameters

_RIVALS_NEEDED = 3
_FOLDS_NEEDED = 2


@dataclass(frozen=True)
class Trial:
    parameters: Parameters
    fold_scores: tuple[float, ...]
    """The F1 of each fold that was run."""
    pruned: bool

    @property
    def value(self) -> float:
        return float(np.mean(self.fold_scores)) if self.fold_scores else 0.0


def search(
    classifier: type[Classifier], folds: Sequence[Fold], trials: int, seed: int
) -> list[Trial]:
    """Every trial, in order. A set of parameters that comes up again is not run again."""
    done: list[Trial] = []
    with _quiet():
        sampler = optuna.samplers.TPESampler(seed=seed)
        study = optuna.create_study(direction="maximize", sampler=sampler)
        for _ in range(trials):
            asked = study.ask(dict(classifier.space))
            trial = next((old for old in done if old.parameters == asked.params), None)
            done.append(trial or _run(classifier, folds, asked.params, seed, done))
            # The sampler learns more from a pruned trial's partial mean than from its absence.
            study.tell(asked, done[-1].value)
    return done


def best(trials: Sequence[Trial]) -> Trial:
    return max((trial for trial in trials if not trial.pruned), key=lambda trial: trial.value)


def _run(
    classifier: type[Classifier],
    folds: Sequence[Fold],
    parameters: Parameters,
    seed: int,
    earlier: Sequence[Trial],
) -> Trial:
    """Stop once the trial has fallen behind the median of the completed ones, on two folds."""
    rivals = np.cumsum([t.fold_scores for t in earlier if not t.pruned] or [()], axis=1)
    scores: list[float] = []
    for fold, chances in zip(folds, classifier.validate(folds, parameters, seed), strict=False):
        scores.append(f1(fold.held_hits, chances > EVEN))
        judged = len(rivals) >= _RIVALS_NEEDED and _FOLDS_NEEDED <= len(scores) < len(folds)
        if judged and sum(scores) < np.median(rivals[:, len(scores) - 1]):
            return Trial(parameters, tuple(scores), pruned=True)
    return Trial(parameters, tuple(scores), pruned=False)


@contextmanager
def _quiet() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)
