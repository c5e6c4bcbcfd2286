"""Giving back the relevance that biases absorb, without changing any sign."""

import numpy as np

from sabatier.arrays import Floats


def signed_totals(relevances: Floats) -> tuple[Floats, Floats]:
    """Each row's sum of positive entries, and the size of its sum of negative ones."""
    return np.maximum(relevances, 0).sum(axis=1), np.maximum(-relevances, 0).sum(axis=1)


def rescale(relevances: Floats, evidence_for: Floats, evidence_against: Floats) -> Floats:
    """Scale each sign's relevances to its evidence (Semnani et al., Eq. 9 and 10).

    A row then sums to its score, `evidence_for - evidence_against`. If its inputs all point one
    way, they share the score; if that way is not the score's, the biases alone decided the row
    and its inputs get nothing.
    """
    positive, negative = signed_totals(relevances)
    score = evidence_for - evidence_against
    evidence_for = np.where(negative > 0, evidence_for, np.maximum(score, 0))
    evidence_against = np.where(positive > 0, evidence_against, np.maximum(-score, 0))
    helps = relevances > 0
    totals = np.where(helps, positive[:, None], negative[:, None])
    evidence = np.where(helps, evidence_for[:, None], evidence_against[:, None])
    return relevances / np.where(totals > 0, totals, 1) * evidence


def rescale_to_score(relevances: Floats, score: Floats) -> Floats:
    """Make each row sum to its score, scaling one sign by ρ and the other by 1/ρ.

    This replaces Eq. 16 and 17, whose logarithms can be negative and then flip every sign.
    A row that sums to its score already is left as it is.
    """
    positive, negative = signed_totals(relevances)
    # The two totals keep their product and differ by the score. This root does not cancel.
    larger = (np.abs(score) + np.sqrt(score**2 + 4 * positive * negative)) / 2
    smaller = positive * negative / np.where(larger > 0, larger, 1)
    hit = score > 0
    return rescale(relevances, np.where(hit, larger, smaller), np.where(hit, smaller, larger))
