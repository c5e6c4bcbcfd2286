from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sabatier.sisso_search import cost
from sabatier.sisso_search.engine import subsets
from sabatier.sisso_search.search import search
from sabatier.sisso_search.settings import SissoSettings
from tests.sisso_search.cases import Case, fortran_case, random_table


def least_squares(values, target, intercept):
    design = np.column_stack([values, np.ones((len(values), int(intercept)))])
    return np.sqrt(np.mean((target - design @ np.linalg.lstsq(design, target)[0]) ** 2))


@given(st.integers(0, 10**6), st.integers(1, 6), st.sampled_from([0, 1e6, 1e12]), st.booleans())
def test_the_ranking_is_that_of_brute_force(seed, terms, offset, intercept):
    rng = np.random.default_rng(seed)
    # On a coarse grid, so that adding the offset changes nothing else.
    values = np.round((rng.normal(size=(15, 8)) + 2 * rng.normal(size=(15, 1))) * 1024) / 1024
    target = values @ rng.normal(size=8) + rng.normal(size=15)
    scales = rng.choice([1e-12, 1, 1e12], 8)
    given = np.where(scales == 1, values + offset * intercept, values * scales)
    chosen = SissoSettings(rung=0, dimensions=terms, models=4, intercept=intercept)
    found = search(given, target, "abcdefgh", chosen)
    errors = {
        subset: least_squares(values[:, subset], target, intercept)
        for subset in combinations(range(8), terms)
    }
    ranked = [found.best, *(m for m in found.runners_up if m.dimension == terms)]
    expected, tolerance = sorted(errors.values())[:4], 1e-9 + offset * 2e-15
    assert [errors[m.columns] for m in ranked] == pytest.approx(expected, abs=tolerance)
    assert [model.rmse for model in ranked] == pytest.approx(expected, abs=tolerance)


def test_dependent_terms_are_never_combined():
    table = random_table(columns=2)
    table["c"] = table.a + table.b
    found = Case.of(table, np.sin(table.a * table.b), rung=0).search()
    assert found.best.dimension == 2
    assert "too few independent expressions for 3 terms" in found.notes[0]


def test_splitting_into_tasks_changes_nothing(monkeypatch):
    case = fortran_case("rung1", dimensions=4, keep=8, models=5)
    whole = case.search()
    monkeypatch.setattr(subsets, "_SUBSETS_A_TASK", 50)
    assert case.search(threads=3) == whole


def test_exchanges_find_the_best_long_formula_and_say_that_they_were_used(monkeypatch):
    case = fortran_case("rung2_dim3", dimensions=6, keep=10)
    exhaustive = case.search()
    monkeypatch.setattr(cost, "MAX_EXHAUSTIVE_SUBSETS", 0)
    exchanged = case.search()
    assert exchanged.models == exhaustive.models
    assert exchanged == case.search(threads=2)
    assert not exhaustive.notes
    assert "too many subsets to try them all" in exchanged.notes[0]
