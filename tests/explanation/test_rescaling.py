import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sabatier.explanation.rescaling import rescale, rescale_to_score

sizes = st.floats(1e-6, 1e3)


@given(st.lists(sizes, min_size=1), st.lists(sizes, min_size=1), st.floats(-1e3, 1e3))
def test_signs_are_kept_and_the_sum_is_the_score(positive, negative, score):
    relevances = np.array([[*positive, *(-size for size in negative)]])
    scaled = rescale_to_score(relevances, np.array([score]))
    assert np.array_equal(np.sign(scaled), np.sign(relevances))
    np.testing.assert_allclose(scaled.sum(), score, atol=1e-8)


def test_a_row_that_already_sums_to_its_score_is_unchanged():
    relevances = np.array([[2.0, -3.0, 0.5]])
    np.testing.assert_allclose(rescale_to_score(relevances, np.array([-0.5])), relevances)


def test_inputs_of_one_sign_share_the_score_or_get_nothing():
    relevances = np.array([[1.0, 3.0], [1.0, 3.0], [0.0, 0.0]])
    scaled = rescale(relevances, np.array([5.0, 1.0, 2.0]), np.array([3.0, 4.0, 1.0]))
    np.testing.assert_allclose(scaled, [[0.5, 1.5], [0, 0], [0, 0]])
