from dataclasses import replace

import numpy as np
import pytest

from sabatier.explanation.pairs import find_pairs
from tests.explanation.planted import columns, dataset_of, planted, random_catalysts


def found(dataset):
    pairs = find_pairs(dataset, seed=1)
    return {(p.first, p.second): np.sign(p.synergy) for p in pairs.itertuples()}


@pytest.mark.parametrize("synergy", [3.0, -3.0])
def test_a_planted_pair_comes_back_with_its_sign_and_size(synergy):
    dataset = planted(pair=synergy)
    (pair,) = find_pairs(dataset, seed=1).itertuples()
    x = columns(dataset.catalysts)
    assert (pair.first, pair.second) == ("Fe", "Na")
    assert pair.synergy == pytest.approx(synergy, abs=1)
    assert pair.count == (x["Na"] * x["Fe"]).sum()
    assert pair.together == pytest.approx(dataset.values[x["Na"] * x["Fe"] > 0].mean())


def test_raising_a_result_that_should_be_low_hurts():
    assert found(planted(pair=3.0, minimize=True)) == {("Fe", "Na"): -1}


@pytest.mark.parametrize("minimize", [False, True])
def test_a_pair_is_found_from_yes_and_no(minimize):
    graded = planted(rows=400, pair=6.0)
    hits = graded.goal.hits(graded.values)
    dataset = dataset_of(graded.catalysts, hits ^ minimize, yes_no=True, minimize=minimize)
    assert found(dataset) == {("Fe", "Na"): 1}


@pytest.mark.parametrize("kind", ["additive", "shuffled", "skewed", "floor", "yes/no"])
def test_tables_without_pairs_rarely_report_one(kind):
    alarms = 0
    for seed in range(30):
        base = planted(rows=150, seed=seed)
        rng, x = np.random.default_rng(seed), columns(base.catalysts)
        results = {
            "additive": base.values,
            "shuffled": rng.permutation(base.values),
            "skewed": np.exp(base.values / 2),
            "floor": np.maximum(8 - 12 * x["Mn"] - 12 * x["Ni"], 1) + rng.normal(size=150),
            "yes/no": base.goal.hits(base.values),
        }[kind]
        alarms += bool(found(dataset_of(base.catalysts, results, yes_no=kind == "yes/no")))
    assert alarms <= 4


def test_many_runs_of_a_catalyst_count_once():
    once = planted(rows=100)
    repeated = once.take(np.repeat(np.arange(100), 20))
    assert found(repeated) == found(once) == {}


def test_the_order_of_rows_and_columns_does_not_matter():
    dataset = planted(pair=3.0)
    turned = dataset.take(np.arange(len(dataset))[::-1])
    turned = replace(
        turned, catalysts=turned.catalysts.with_features(dataset.catalysts.features[::-1])
    )
    assert find_pairs(turned, 1).equals(find_pairs(dataset, 1))


def test_tiny_and_constant_tables_have_no_pairs():
    catalysts = random_catalysts(100, np.random.default_rng(0))
    assert found(dataset_of(catalysts, np.ones(100))) == {}
    assert found(planted(rows=12)) == {}
