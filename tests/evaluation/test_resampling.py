import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sabatier.evaluation.resampling import resample

FLAGS = np.array([True, True, True, False])


def test_a_synthetic_row_has_the_flags_its_parents_share_and_lies_between_them():
    inputs = np.vstack([[1, 1, 0, 0], [1, 0, 1, 1], np.zeros((20, 4))])
    rows, hits = resample(inputs, np.arange(22) < 2, FLAGS, 0)
    synthetic = rows[hits & (rows[:, 3] > 0) & (rows[:, 3] < 1)]
    assert (hits.sum(), len(hits), len(synthetic)) == (12, 24, 10)
    assert (synthetic[:, :3] == [1, 0, 0]).all()


@given(st.integers(1, 30), st.integers(1, 30))
def test_any_two_classes_end_up_balanced(hit_count, miss_count):
    hits = np.arange(hit_count + miss_count) < hit_count
    inputs = np.random.default_rng(0).integers(2, size=(len(hits), 4)).astype(float)
    before = inputs.copy()
    _, balanced = resample(inputs, hits, FLAGS, 0)
    assert balanced.sum() == (~balanced).sum() >= min(hit_count, miss_count)
    np.testing.assert_array_equal(inputs, before)


@given(st.integers(2, 12), st.integers(25, 60), st.integers(0, 2**32 - 1))
def test_hits_are_kept_or_bred_from_hits_and_misses_are_never_made_up(hit_count, miss_count, seed):
    rng, hits = np.random.default_rng(seed), np.arange(hit_count + miss_count) < hit_count
    inputs = np.column_stack([rng.integers(2, size=(len(hits), 3)), rng.random(len(hits))])
    rows, labels = resample(inputs, hits, FLAGS, seed)
    known = inputs[hits]
    assert labels.sum() == int(0.6 * miss_count)
    assert set(map(tuple, known)) <= set(map(tuple, rows[labels]))
    assert set(map(tuple, rows[~labels])) <= set(map(tuple, inputs[~hits]))
    shared = {tuple(np.minimum(one, other)[:3]) for one in known for other in known}
    assert set(map(tuple, rows[labels, :3])) <= shared
    assert known[:, 3].min() <= rows[labels, 3].min() <= rows[labels, 3].max() <= known[:, 3].max()
    np.testing.assert_array_equal(rows, resample(inputs, hits, FLAGS, seed)[0])


@pytest.mark.parametrize(("hit_count", "each"), [(20, 20), (16, 16), (35, 21)])
def test_smote_serves_the_rarer_class_and_only_below_its_ratio(hit_count, each):
    inputs = np.random.default_rng(0).random((40, 4))
    _, labels = resample(inputs, np.arange(40) < hit_count, np.zeros(4, bool), 0)
    assert np.bincount(labels).tolist() == [each, each]
