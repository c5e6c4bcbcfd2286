import numpy as np
import pytest

from sabatier.errors import InputError
from sabatier.sisso_search.settings import SissoSettings
from sabatier.sisso_search.validation import cross_validate
from tests.sisso_search.cases import random_table

SETTINGS = SissoSettings(keep=20)
TABLE = random_table(60)
NOISE = np.random.default_rng(1).normal(0, 0.1, 60)


def validate(target, table=TABLE, settings=SETTINGS, **options):
    return cross_validate(table.to_numpy(), target, list(table), settings, **options)


@pytest.mark.parametrize(
    ("formula", "choice"),
    [("2 * a", (0, 1)), ("a * b - 3 * c / d", (1, 2)), ("5 * a * b / (c + d)", (2, 1))],
)
def test_the_planted_size_is_chosen(formula, choice):
    chosen = validate(TABLE.eval(formula) + NOISE).chosen
    assert (chosen.rung, chosen.dimension) == choice
    assert chosen.rmse == pytest.approx(0.1, rel=0.3)


def test_fitting_noise_shows_as_no_better_than_a_constant():
    found = validate(NOISE)
    assert found.errors[-1].rmse > found.constant_rmse


def test_the_order_of_rows_and_columns_does_not_matter():
    target = TABLE.a * TABLE.b + NOISE
    assert validate(target) == validate(target[::-1], TABLE.iloc[::-1, ::-1])


def test_repeats_in_a_group_do_not_leak():
    rows = np.arange(60) % 10
    table, target = TABLE.iloc[rows], NOISE[rows]
    leaky, grouped = validate(target, table), validate(target, table, groups=rows)
    assert leaky.errors[-1].rmse < 0.3 * leaky.constant_rmse
    assert grouped.errors[-1].rmse > grouped.constant_rmse


def test_a_held_out_row_where_the_formula_is_undefined_is_counted():
    table = TABLE.assign(a=[-1, *TABLE.a[1:]])
    only = SissoSettings(rung=1, dimensions=1, operators="log")
    error = validate(np.log(table.a.abs()), table, only).errors[-1]
    assert error.undefined == 1
    assert np.isfinite(error.rmse)


@pytest.mark.parametrize("folds", [1, 61])
def test_impossible_folds_are_refused(folds):
    with pytest.raises(InputError, match=f"cannot make {folds} folds of 60"):
        validate(NOISE, folds=folds)
