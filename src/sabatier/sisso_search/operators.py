"""Everything about an operator, in one row of one table."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

import numpy as np

from sabatier.arrays import Floats


class Binding(IntEnum):
    """How tightly a printed expression holds together."""

    ANY = 0
    SUM = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


class UnitRule(Enum):
    ALIKE = auto()
    """The operands share a unit, which the result keeps."""
    PURE = auto()
    """The operand has no dimension, nor has the result."""
    POWERS = auto()
    """The result's unit is the product of the operands' units, each to its power."""


@dataclass(frozen=True)
class Notation:
    template: str
    needs: tuple[Binding, ...] = (Binding.ANY, Binding.ANY)
    """An operand that binds less tightly than this goes in brackets."""
    binding: Binding = Binding.ATOM


@dataclass(frozen=True)
class Operator:
    symbol: str
    sissopp: str
    """Its name in SISSO++'s `opset`."""
    apply: Callable[..., Floats]
    text: Notation
    latex: Notation
    unit_rule: UnitRule
    powers: tuple[float, ...] = (1,)
    """One entry an operand."""
    commutes: bool = True
    not_on: tuple[str, ...] = ()
    """It is never applied directly to the result of these."""

    @property
    def binary(self) -> bool:
        return len(self.powers) == 2


def _sum(symbol: str, sissopp: str, apply: Callable[..., Floats]) -> Operator:
    # The right operand keeps its brackets, so that the text rounds as the search did.
    notation = Notation(f"%s {symbol} %s", (Binding.SUM, Binding.PRODUCT), Binding.SUM)
    return Operator(
        symbol, sissopp, apply, notation, notation, UnitRule.ALIKE, (1, 1), commutes=symbol == "+"
    )


def _power(exponent: int, sissopp: str, apply: Callable[..., Floats], *not_on: str) -> Operator:
    text = Notation(f"%s**{exponent}", (Binding.ATOM,), Binding.POWER)
    latex = Notation(f"%s^{{{exponent}}}", (Binding.ATOM,), Binding.POWER)
    return Operator(
        f"^{exponent}", sissopp, apply, text, latex, UnitRule.POWERS, (exponent,), not_on=not_on
    )


def _function(name: str, apply: Callable[..., Floats], latex: str, *not_on: str) -> Operator:
    typeset = Notation(rf"\{latex}\left(%s\right)", binding=Binding.POWER)
    return Operator(
        name, name, apply, Notation(f"{name}(%s)"), typeset, UnitRule.PURE, not_on=not_on
    )


def _root(name: str, apply: Callable[..., Floats], latex: str, degree: int) -> Operator:
    text, typeset = Notation(f"{name}(%s)"), Notation(latex, binding=Binding.POWER)
    return Operator(
        name, name, apply, text, typeset, UnitRule.POWERS, (1 / degree,), not_on=(f"^{degree}",)
    )


_EXPONENTIAL = ("exp", "exp-", "log")

OPERATORS = (
    _sum("+", "add", np.add),
    _sum("-", "sub", np.subtract),
    Operator(
        "*",
        "mult",
        np.multiply,
        Notation("%s * %s", (Binding.PRODUCT, Binding.POWER), Binding.PRODUCT),
        Notation(r"%s \cdot %s", (Binding.PRODUCT, Binding.PRODUCT), Binding.PRODUCT),
        UnitRule.POWERS,
        (1, 1),
    ),
    Operator(
        "/",
        "div",
        np.divide,
        Notation("%s / %s", (Binding.PRODUCT, Binding.POWER), Binding.PRODUCT),
        Notation(r"\frac{%s}{%s}", binding=Binding.POWER),
        UnitRule.POWERS,
        (1, -1),
        commutes=False,
    ),
    Operator(
        "|-|",
        "abs_diff",
        lambda a, b: np.abs(a - b),
        Notation("abs(%s - %s)", (Binding.SUM, Binding.PRODUCT)),
        Notation(r"\left|%s - %s\right|", (Binding.SUM, Binding.PRODUCT)),
        UnitRule.ALIKE,
        (1, 1),
    ),
    Operator(
        "abs", "abs", np.abs, Notation("abs(%s)"), Notation(r"\left|%s\right|"), UnitRule.POWERS
    ),
    _function("exp", np.exp, "exp", *_EXPONENTIAL),
    Operator(
        "exp-",
        "neg_exp",
        lambda a: np.exp(-a),
        Notation("exp(-%s)", (Binding.POWER,)),
        Notation(r"\exp\left(-%s\right)", (Binding.PRODUCT,), Binding.POWER),
        UnitRule.PURE,
        not_on=_EXPONENTIAL,
    ),
    _function("log", np.log, "ln", *_EXPONENTIAL),
    _function("sin", np.sin, "sin"),
    _function("cos", np.cos, "cos"),
    _power(-1, "inv", np.reciprocal),
    _power(2, "sq", np.square, "sqrt"),
    _power(3, "cb", lambda a: a * a * a, "cbrt"),
    _power(6, "six_pow", lambda a: np.square(a * a * a)),
    _root("sqrt", np.sqrt, r"\sqrt{%s}", 2),
    _root("cbrt", np.cbrt, r"\sqrt[3]{%s}", 3),
)
CODES = {operator.symbol: code for code, operator in enumerate(OPERATORS)}
BY_SYMBOL = {operator.symbol: operator for operator in OPERATORS}
