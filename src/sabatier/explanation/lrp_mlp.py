"""Layer-wise relevance propagation through a ReLU network (Semnani et al., section 2.6.2)."""

from collections.abc import Sequence

import numpy as np

from sabatier.arrays import Floats
from sabatier.explanation.rescaling import rescale, signed_totals

GAMMA = 0.2
_EPSILON = 1e-9

Layer = tuple[Floats, Floats]
"""Weights, inputs by outputs, and a bias for each output."""


def gamma_rule(inputs: Floats, layer: Layer, relevances: Floats, gamma: float = GAMMA) -> Floats:
    """Pass a layer's relevances down to its inputs: Eq. 4 with ρ(w) = w + γ·max(0, w).

    The rule favours positive contributions. A negative input, such as a standardised descriptor,
    makes those through its negative weights, so there ρ(w) = w + γ·min(0, w).
    """
    weights, bias = layer
    above, below = np.maximum(inputs, 0), np.minimum(inputs, 0)
    for_above = weights + gamma * np.maximum(weights, 0)
    for_below = weights + gamma * np.minimum(weights, 0)
    totals = above @ for_above + below @ for_below + bias + gamma * np.maximum(bias, 0)
    # Only a neuron that fired holds relevance, and its total is positive.
    shares = relevances / (np.maximum(totals, 0) + _EPSILON)
    return above * (shares @ for_above.T) + below * (shares @ for_below.T)


def explain_network(layers: Sequence[Layer], inputs: Floats) -> tuple[Floats, Floats]:
    """Relevances, rows by inputs, and the log-odds of a hit that they explain.

    The last layer has one output: the neuron η of Eq. 8.
    """
    *hidden, (last_weights, last_bias) = layers
    activations = [inputs]
    for weights, bias in hidden:
        activations.append(np.maximum(activations[-1] @ weights + bias, 0))
    relevances = activations.pop() * last_weights[:, 0]
    contributions = np.column_stack([relevances, np.full(len(inputs), last_bias[0])])
    for layer in reversed(hidden):
        relevances = gamma_rule(activations.pop(), layer, relevances)
    return rescale(relevances, *signed_totals(contributions)), contributions.sum(axis=1)
