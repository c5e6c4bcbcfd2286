"""SISSO in plain NumPy: build every expression, screen, and solve for every subset."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from sabatier.arrays import Floats

_UNARY = {"exp": np.exp, "log": np.log, "^2": np.square}
_BINARY = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}


def plain_rmse(
    values: Floats, y: Floats, operators: tuple[str, ...], keep: int, terms: int
) -> float:
    """Of the best formula of rung 2."""
    y = y - y.mean()
    with np.errstate(all="ignore"):
        first = np.vstack(list(_expressions(values.T, operators)))
        first = first[np.isfinite(first).all(axis=1)]
        subspace, residual = np.empty((0, len(y))), y
        for size in range(1, terms + 1):
            subspace = np.vstack([subspace, _screen(first, operators, residual, keep)])
            residual = _best_residual(subspace, y, size)
    return float(np.sqrt(np.mean(residual**2)))


def _expressions(known: Floats, operators: tuple[str, ...]) -> Iterator[Floats]:
    yield known
    yield from (_UNARY[symbol](known) for symbol in operators if symbol in _UNARY)
    for position, one in enumerate(known):
        for symbol in set(operators) & set(_BINARY):
            yield _BINARY[symbol](one, known[:position])
        if "/" in operators:
            yield known[:position] / one


def _screen(known: Floats, operators: tuple[str, ...], residual: Floats, keep: int) -> Floats:
    best, scores = np.empty((0, len(residual))), np.empty(0)
    for block in _expressions(known, operators):
        block = block - block.mean(axis=1, keepdims=True)
        block /= np.sqrt(np.einsum("ij,ij->i", block, block))[:, None]
        own = np.nan_to_num(np.abs(block @ residual))
        better = own > (scores[-1] if len(scores) == keep else 0)
        best, scores = np.vstack([best, block[better]]), np.append(scores, own[better])
        order = np.argsort(-scores)[:keep]
        best, scores = best[order], scores[order]
    return best


def _best_residual(subspace: Floats, y: Floats, size: int) -> Floats:
    gram, along = subspace @ subspace.T + 1e-10 * np.eye(len(subspace)), subspace @ y
    subsets = np.fromiter(combinations(range(len(subspace)), size), (np.int32, size))
    best, residual = -1.0, y
    for part in np.array_split(subsets, len(subsets) // 100_000 + 1):
        weights = np.linalg.solve(gram[part[:, :, None], part[:, None]], along[part][..., None])
        explained = (weights[..., 0] * along[part]).sum(axis=1)
        if explained[top := explained.argmax()] > best:
            best, residual = explained[top], y - weights[top, :, 0] @ subspace[part[top]]
    return residual
