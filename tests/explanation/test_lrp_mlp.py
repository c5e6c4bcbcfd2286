from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sabatier.explanation.lrp_mlp import GAMMA, explain_network, gamma_rule

seeds = st.integers(0, 2**32 - 1)


def network(rng, sizes=(8, 16, 12, 1), bias=0.3):
    return [
        (rng.normal(size=(inputs, outputs)), bias * rng.normal(size=outputs))
        for inputs, outputs in pairwise(sizes)
    ]


def log_odds(layers, inputs):
    for weights, bias in layers[:-1]:
        inputs = np.maximum(inputs @ weights + bias, 0)
    return (inputs @ layers[-1][0] + layers[-1][1])[:, 0]


def equation_4(lower, weights, bias, upper):
    def rho(weight):
        return weight + GAMMA * max(0, weight)

    relevances = np.zeros(len(lower))
    for j in range(len(upper)):
        total = rho(bias[j]) + sum(rho(weights[k, j]) * lower[k] for k in range(len(lower)))
        for i in range(len(lower)):
            relevances[i] += rho(weights[i, j]) * lower[i] / (total + 1e-9) * upper[j]
    return relevances


def plain_explanation(layers, row):
    activations = [row]
    for weights, bias in layers[:-1]:
        activations.append(np.maximum(activations[-1] @ weights + bias, 0))
    relevances = activations[-1] * layers[-1][0][:, 0]
    terms = [*relevances, layers[-1][1][0]]
    for index in reversed(range(len(layers) - 1)):
        relevances = equation_4(activations[index], *layers[index], relevances)
    plus = sum(max(t, 0) for t in terms) / sum(max(r, 0) for r in relevances)  # Eq. 9
    minus = sum(min(t, 0) for t in terms) / sum(min(r, 0) for r in relevances)  # Eq. 10
    return [r * (plus if r > 0 else minus) for r in relevances]


@given(seeds)
def test_gamma_rule_is_equation_4(seed):
    rng = np.random.default_rng(seed)
    weights, bias = network(rng)[0]
    lower = rng.random((1, 8))
    upper = rng.normal(size=(1, 16)) * (lower @ weights + bias > 0)
    expected = equation_4(lower[0], weights, bias, upper[0])
    np.testing.assert_allclose(gamma_rule(lower, (weights, bias), upper)[0], expected, atol=1e-9)


@given(seeds)
def test_gamma_rule_conserves_without_biases_for_inputs_of_either_sign(seed):
    rng = np.random.default_rng(seed)
    layer = network(rng, bias=0)[0]
    lower = rng.normal(size=(5, 8))
    upper = np.maximum(lower @ layer[0], 0) * rng.normal(size=16)
    np.testing.assert_allclose(gamma_rule(lower, layer, upper).sum(1), upper.sum(1), atol=1e-6)


def test_whole_network_matches_the_plain_version():
    rng = np.random.default_rng(0)
    layers, inputs = network(rng), rng.random((30, 8))
    relevances, _ = explain_network(layers, inputs)
    mixed = (relevances > 0).any(axis=1) & (relevances < 0).any(axis=1)
    assert mixed.sum() > 20
    expected = [plain_explanation(layers, row) for row in inputs[mixed]]
    np.testing.assert_allclose(relevances[mixed], expected, atol=1e-8)


@given(seeds)
def test_relevances_sum_to_the_log_odds(seed):
    rng = np.random.default_rng(seed)
    layers, inputs = network(rng), rng.normal(size=(50, 8))
    relevances, scores = explain_network(layers, inputs)
    np.testing.assert_allclose(scores, log_odds(layers, inputs), atol=1e-9)
    explained = relevances.any(axis=1)
    assert explained.sum() > 30
    np.testing.assert_allclose(relevances.sum(axis=1)[explained], scores[explained], atol=1e-9)


def test_a_row_alone_and_among_50_gets_the_same_relevances():
    rng = np.random.default_rng(1)
    layers, inputs = network(rng), (rng.random((50, 8)) < 0.4).astype(float)
    together, _ = explain_network(layers, inputs)
    alone = np.vstack([explain_network(layers, row[None])[0] for row in inputs])
    np.testing.assert_allclose(alone, together, atol=1e-12)
    assert not together[inputs == 0].any()
