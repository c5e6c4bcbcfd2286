import numpy as np
import pint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sabatier.sisso_search.operators import BY_SYMBOL
from sabatier.sisso_search.units import split_header, split_headers, unit_exponents
from tests.sisso_search.cases import Case, fortran_case, random_table


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("E_ads (eV)", ("E_ads", "eV")),
        (" STY  [mg h-1 gcat-1] ", ("STY", "mg h-1 gcat-1")),
        ("d[Å]", ("d", "Å")),
        ("rate (mol/(g h))", ("rate", "mol/(g h)")),
        ("r(A) (nm)", ("r(A)", "nm")),
        ("T50(NO)", ("T50(NO)", None)),
        ("(Ebind)2/Ec", ("(Ebind)2/Ec", None)),
        ("x ()", ("x ()", None)),
    ],
)
def test_headers(header, expected):
    assert split_header(header) == expected


def test_headers_that_differ_only_in_brackets_stay_apart():
    assert split_headers(["FE (CO)", "FE (Eth)", "T (K)"])[0] == ("FE (CO)", "FE (Eth)", "T")


def alike(first, second):
    return np.allclose(*unit_exponents([first, second])[0])


@pytest.mark.parametrize(
    "pair",
    [
        ("N", "kg m/s2"),
        ("m²/g", "m^2 g−1"),
        ("J/mol K", "J/(mol·K)"),
        ("mL/min/g", "cm3 (min g)-1"),
        ("1/h", "h⁻¹"),
        ("Å", "AA"),
        ("°C", "C"),
        ("℃", "degC"),
        ("µmol", "umol"),
        ("mol/mol", "-"),
        ("wt%", "wt.%"),
        ("mol/gcat", "mol gcat**-1"),
    ],
)
def test_spellings_of_one_unit(pair):
    assert alike(*pair)


@pytest.mark.parametrize(
    "pair",
    [("eV", "kJ/mol"), ("nm", "Å"), ("°C", "K"), ("%", "-"), ("wt%", "mol%"), ("eV_IP", "eV")],
)
def test_unlike_units(pair):
    assert not alike(*pair)


def test_notes_name_unknown_units_and_those_that_could_be_converted():
    unknown, sizes = unit_exponents(["nm", "Å", "mol/gcat", None])[1]
    assert unknown.endswith(": gcat.")
    assert sizes.startswith("Columns in nm and Å are never added")


pieces = ["m", "eV", "°", "C", "%", "dB", "nan", "pi", "_", " ", "(", ")", "[", "]", "/", "*", "^"]
headers = st.text() | st.lists(st.sampled_from([*pieces, "-", "9", "1", "0", "."])).map("".join)


@settings(max_examples=400)
@given(headers)
@pytest.mark.filterwarnings("error")
def test_any_header_gives_a_name_and_a_usable_unit(text):
    for header in (text, f"x ({text})"):
        name, unit = split_header(header)
        assert header.strip().startswith(name)
        assert unit is None or np.isfinite(unit_exponents([unit])[0]).all()


def test_pint_accepts_every_kept_expression():
    registry = pint.UnitRegistry()
    table = random_table(columns=5).set_axis(["a (m)", "b (m)", "c (s)", "d (kg)", "e (-)"], axis=1)
    operators = "+ - * / |-| exp log sin sqrt ^2"
    case = Case.of(table, np.sin(table.sum(axis=1)), operators=operators, keep=300, dimensions=2)
    columns = [registry.Quantity(1.1 + i, unit.strip("-")) for i, unit in enumerate(case.units)]
    for formula in case.search().subspace:
        stack = []
        for step in formula:
            if isinstance(step, int):
                stack.append(columns[step])
            else:
                arity = len(BY_SYMBOL[step].powers)
                with np.errstate(all="ignore"):  # Raises DimensionalityError if the units clash.
                    stack[-arity:] = [BY_SYMBOL[step].apply(*stack[-arity:])]


def test_the_check_can_be_turned_off():
    checked = fortran_case("units_exp_log").search().best
    unchecked = fortran_case("units_exp_log", check_units=False).search().best
    assert "exp(d" not in checked.text()
    assert unchecked.rmse < checked.rmse


def test_a_column_without_a_unit_is_free_but_does_not_launder_units():
    table = random_table(columns=3).set_axis(["a (m)", "b (s)", "c"], axis=1)
    a, b, c = table.to_numpy().T
    assert Case.of(table, (a + c) * np.exp(c), dimensions=1).search().best.rmse < 1e-12
    for target in (a + c + b, a * c + b, np.exp(a * c)):
        assert Case.of(table, target, dimensions=1).search().best.rmse > 1e-3
