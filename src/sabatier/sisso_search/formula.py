"""One term of a model: its values, its text and its LaTeX."""

import keyword
import unicodedata
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from sabatier.arrays import Floats
from sabatier.sisso_search.operators import BY_SYMBOL, Binding, Notation, Operator

Formula = tuple[int | str, ...]
"""In postfix order: a number is a column, a string an operator. `(0, 1, "/")` is x0 / x1."""

_Value = TypeVar("_Value")
_Printed = tuple[str, Binding]
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "_%#${} &"}
    | {"\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim "}
)


def evaluate(formula: Formula, values: Floats) -> Floats:
    """The term on each row; NaN or infinite where it is undefined."""
    with np.errstate(all="ignore"):
        return _fold(formula, lambda column: values[:, column], lambda op, args: op.apply(*args))


def as_text(formula: Formula, names: Sequence[str]) -> str:
    """A Python expression with NumPy's function names, as pandas' `eval` reads it."""
    return _fold(
        formula,
        lambda column: (_quoted(names[column]), Binding.ATOM),
        lambda operator, operands: _print(operator.text, operands, "(%s)"),
    )[0]


def as_latex(formula: Formula, names: Sequence[str]) -> str:
    return _fold(
        formula,
        lambda column: (latex_name(names[column]), Binding.ATOM),
        lambda operator, operands: _print(operator.latex, operands, r"\left(%s\right)"),
    )[0]


def latex_name(name: str) -> str:
    return rf"\mathrm{{{' '.join(name.split()).translate(_LATEX_ESCAPES)}}}"


def _fold(
    formula: Formula,
    leaf: Callable[[int], _Value],
    branch: Callable[[Operator, list[_Value]], _Value],
) -> _Value:
    stack: list[_Value] = []
    for step in formula:
        if isinstance(step, str):
            operator = BY_SYMBOL[step]
            arity = len(operator.powers)
            stack[-arity:] = [branch(operator, stack[-arity:])]
        else:
            stack.append(leaf(step))
    return stack[0]


def _print(notation: Notation, operands: list[_Printed], brackets: str) -> _Printed:
    parts = tuple(
        text if binding >= needed else brackets % text
        for (text, binding), needed in zip(operands, notation.needs, strict=False)
    )
    return notation.template % parts, notation.binding


def _quoted(name: str) -> str:
    plain = name.isidentifier() and unicodedata.is_normalized("NFKC", name)
    if plain and not keyword.iskeyword(name) and name not in BY_SYMBOL:
        return name
    return "`" + name.replace("`", "``") + "`"
