"""Relevance propagation through a neuralised RBF SVM (Semnani et al., section 2.6.3).

The network of Eq. 12 has a neuron for each pair of a hit's and a miss's support vector. Its
pooling shares (Eq. 13 and 14) factorise into one share for each vector, so no pair is ever formed.
"""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from sabatier.arrays import Floats
from sabatier.explanation.rescaling import rescale_to_score
from sabatier.models.classifiers.structures import KernelMachine

_KERNEL_ENTRIES_AT_ONCE = 2_000_000


def explain_svm(machine: KernelMachine, inputs: Floats) -> tuple[Floats, Floats]:
    """Relevances, rows by inputs, and the score g of Eq. 11 that they explain."""
    step = max(1, _KERNEL_ENTRIES_AT_ONCE // len(machine.support_vectors))
    parts = [propagate(machine, inputs[row : row + step]) for row in range(0, len(inputs), step)]
    relevances, scores = (np.concatenate(part) for part in zip(*parts, strict=True))
    return rescale_to_score(relevances, scores), scores


def propagate(machine: KernelMachine, inputs: Floats) -> tuple[Floats, Floats]:
    """Eq. 11 to 15: the relevances before rescaling, and g.

    Each pair's neuron passes on its pooling share of its own activation. A share of g, divided
    by an activation near zero in Eq. 15, would have any size and either sign.
    """
    evidence_for, pull_for = _pool(machine, inputs, +1)
    evidence_against, pull_against = _pool(machine, inputs, -1)
    relevances = 2 * machine.gamma * inputs * (pull_for - pull_against)
    return relevances, evidence_for - evidence_against


def _pool(machine: KernelMachine, inputs: Floats, side: int) -> tuple[Floats, Floats]:
    """One class's log evidence, and the share-weighted way from each input to its vectors."""
    own = side * machine.duals > 0
    vectors = machine.support_vectors[own]
    distances = cdist(inputs, vectors, "sqeuclidean")
    terms = np.log(side * machine.duals[own]) - machine.gamma * distances
    evidence = logsumexp(terms, axis=1)
    # Eq. 11 drops the intercept. Counted for the class it favours, it keeps g the same classifier.
    if side * machine.intercept > 0:
        evidence = np.logaddexp(evidence, np.log(side * machine.intercept))
    shares = np.exp(terms - evidence[:, None])
    return evidence, shares @ vectors - shares.sum(axis=1, keepdims=True) * inputs
