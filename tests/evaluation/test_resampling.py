import numpy as np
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
