import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.mathtext import MathTextParser

from sabatier.sisso_search.formula import as_latex, as_text, evaluate
from sabatier.sisso_search.model import SissoModel
from sabatier.sisso_search.operators import OPERATORS

NAMES = ("E_ads", "host radius", "class", "exp", "50% Ni/Al")
formulas = st.recursive(
    st.tuples(st.integers(0, len(NAMES) - 1)),
    lambda inner: st.builds(
        lambda operator, a, b: (*a, *(b if operator.binary else ()), operator.symbol),
        st.sampled_from(OPERATORS),
        inner,
        inner,
    ),
    max_leaves=8,
)


@settings(max_examples=200)
@given(formulas)
def test_the_text_is_python_for_the_same_values(formula):
    values = np.random.default_rng(0).uniform(0.5, 2, (6, len(NAMES)))
    text = as_text(formula, NAMES)
    for column, name in enumerate(NAMES):
        text = text.replace(f"`{name}`" if column else name, f"values[:, {column}]")
    with np.errstate(all="ignore"):
        printed = eval(text, {**vars(np), "values": values})
    np.testing.assert_allclose(printed, evaluate(formula, values), rtol=1e-6)


@given(formulas)
def test_the_latex_typesets(formula):
    assert MathTextParser("path").parse(f"${as_latex(formula, NAMES)}$").width > 0


def test_a_model_prints_as_text_and_latex():
    terms = ((0, "^2", 1, "/"), (0, 1, 2, "-", "-"))
    model = SissoModel(NAMES, terms, (-1.5e-7, -2.0), 0.25, 0, 0)
    assert model.text() == (
        "-1.5e-07 * (E_ads**2 / `host radius`) - 2 * (E_ads - (`host radius` - `class`)) + 0.25"
    )
    assert model.latex() == (
        r"-1.5 \times 10^{-7}\,\frac{\mathrm{E\_ads}^{2}}{\mathrm{host\ radius}} - 2\,\left("
        r"\mathrm{E\_ads} - \left(\mathrm{host\ radius} - \mathrm{class}\right)\right) + 0.25"
    )
    table = pd.DataFrame([[1.0, 2, 3, 4, 5]], columns=NAMES)
    assert table.eval(model.text()).to_numpy() == pytest.approx(model.predict(table.to_numpy()))
