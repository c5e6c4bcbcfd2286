import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

from sabatier.evaluation.metrics import METRICS, interval, precision_at, score


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 10)), min_size=2, max_size=30))
def test_scores_are_scikit_learns(rows):
    hits, tenths = map(np.array, zip(*rows, strict=True))
    assume(0 < hits.sum() < len(hits))
    calls = tenths > 5
    ours = score(hits, tenths / 10, calls)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        hits, calls, average="binary", zero_division=0
    )
    assert tuple(ours) == METRICS
    assert [ours[name] for name in ("precision", "recall", "f1", "roc_auc")] == pytest.approx(
        [precision, recall, f1, metrics.roc_auc_score(hits, tenths)]
    )


def test_ties_share_the_last_places():
    chances = np.array([0.9, 0.9, 0.9, 0.5, 0.5, 0.5, 0.5, 0.1])
    assert precision_at(5, np.array([1, 1, 0, 1, 0, 0, 0, 1], bool), chances) == 2.5 / 5


def test_scores_that_need_a_hit_are_missing_without_one():
    scores = score(np.zeros(3, bool), np.array([0.1, 0.2, 0.9]), np.array([False, False, True]))
    missing = {name for name, value in scores.items() if np.isnan(value)}
    assert missing == {"recall", "f1", "average_precision", "roc_auc"}


def test_intervals_hold_although_splits_overlap():
    rng = np.random.default_rng(0)
    covered = 0
    for _ in range(200):
        correct = rng.random(200) < 0.7
        accuracies = rng.permuted(np.tile(correct, (100, 1)), axis=1)[:, :40].mean(axis=1)
        low, high = interval(accuracies, 0.2)
        covered += low < 0.7 < high
    assert 180 <= covered < 200
