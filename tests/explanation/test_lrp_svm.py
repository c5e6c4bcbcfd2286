from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from sabatier.explanation import lrp_svm
from sabatier.explanation.lrp_svm import explain_svm, propagate
from sabatier.models.classifiers.structures import KernelMachine


def fitted(seed=0, gamma=0.3, penalty=1.0):
    rng = np.random.default_rng(seed)
    inputs = rng.random((90, 6))
    hits = inputs[:, 0] - inputs[:, 1] + 0.2 * rng.normal(size=90) > 0.2
    svm = SVC(gamma=gamma, C=penalty).fit(inputs[:40], hits[:40])
    machine = KernelMachine(svm.support_vectors_, svm.dual_coef_[0], gamma, svm.intercept_[0])
    return svm, machine, inputs[40:]


def plain_network(machine, x):
    """Eq. 12 to 15, with one neuron for each pair of support vectors."""
    gamma, vectors, alphas = machine.gamma, list(machine.support_vectors), list(machine.duals)
    if machine.intercept:  # A vector at x itself has a kernel value of 1.
        vectors, alphas = [*vectors, x], [*alphas, machine.intercept]
    hits = [(v, a) for v, a in zip(vectors, alphas, strict=True) if a > 0]
    misses = [(v, -a) for v, a in zip(vectors, alphas, strict=True) if a < 0]
    w = np.array([[2 * (xi - xj) for xj, _ in misses] for xi, _ in hits])
    b = [[xj @ xj - xi @ xi + np.log(ai / aj) / gamma for xj, aj in misses] for xi, ai in hits]
    a_ij = gamma * (w @ x + b)
    a_j = np.log(np.exp(a_ij).sum(axis=0))
    score = -np.log(np.exp(-a_j).sum())
    relevances = np.zeros(len(x))
    for j in range(len(misses)):
        share_j = np.exp(-a_j[j]) / np.exp(-a_j).sum()  # Eq. 13
        for i in range(len(hits)):
            r_ij = np.exp(a_ij[i, j]) / np.exp(a_ij[:, j]).sum() * share_j * a_ij[i, j]  # Eq. 14
            relevances += w[i, j] * x / (w[i, j] @ x + b[i][j]) * r_ij  # Eq. 15
    return relevances, score


@pytest.mark.parametrize("intercept", [0.0, 0.7, -0.4])
def test_factorised_rules_match_the_network_of_pairs(intercept):
    _, machine, inputs = fitted()
    machine = replace(machine, intercept=intercept)
    relevances, scores = propagate(machine, inputs[:4])
    for row, own, score in zip(inputs, relevances, scores, strict=False):
        expected, expected_score = plain_network(machine, row)
        np.testing.assert_allclose(own, expected, atol=1e-9)
        assert score == pytest.approx(expected_score)


@given(st.integers(0, 1000), st.floats(-4, 3), st.floats(-2, 2))
def test_same_class_as_the_svm_and_conserved(seed, log_gamma, log_penalty):
    svm, machine, inputs = fitted(seed, 10**log_gamma, 10**log_penalty)
    relevances, scores = explain_svm(machine, inputs)
    assert np.array_equal(scores > 0, svm.predict(inputs))
    assert np.isfinite(relevances).all()
    explained = relevances.any(axis=1)
    np.testing.assert_allclose(relevances.sum(axis=1)[explained], scores[explained], atol=1e-9)


def test_rescaling_keeps_signs_where_the_evidence_is_negative():
    _, machine, inputs = fitted(gamma=3.0, penalty=0.01)
    before, after = propagate(machine, inputs)[0], explain_svm(machine, inputs)[0]
    assert after.any(axis=1).sum() > 40
    assert (before * after >= 0).all()


def test_a_row_alone_and_among_50_gets_the_same_relevances(monkeypatch):
    _, machine, inputs = fitted()
    together, _ = explain_svm(machine, inputs)
    monkeypatch.setattr(lrp_svm, "_KERNEL_ENTRIES_AT_ONCE", 1)
    np.testing.assert_allclose(explain_svm(machine, inputs)[0], together, atol=1e-12)
    np.testing.assert_allclose(explain_svm(machine, inputs[7:8])[0][0], together[7], atol=1e-12)
