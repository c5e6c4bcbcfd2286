"""What a search returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sabatier.arrays import Floats
from sabatier.sisso_search.formula import Formula, as_latex, as_text, evaluate


@dataclass(frozen=True)
class SissoModel:
    """A constant plus a weighted sum of terms."""

    names: tuple[str, ...]
    """Of all the columns searched, in the caller's order."""
    terms: tuple[Formula, ...]
    coefficients: tuple[float, ...]
    intercept: float
    rmse: float
    """On the rows it was fitted to, as is `max_error`."""
    max_error: float

    @property
    def dimension(self) -> int:
        return len(self.terms)

    @property
    def columns(self) -> tuple[int, ...]:
        """The positions of the primary features that it uses, ascending."""
        return tuple(sorted({s for term in self.terms for s in term if not isinstance(s, str)}))

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(self.names[column] for column in self.columns)

    @property
    def descriptors(self) -> tuple[str, ...]:
        return tuple(as_text(term, self.names) for term in self.terms)

    def transform(self, values: Floats) -> Floats:
        """Rows by terms. `values` has all the columns searched."""
        values = np.asarray(values, dtype=float)
        described = np.empty((len(values), self.dimension))
        for position, term in enumerate(self.terms):
            described[:, position] = evaluate(term, values)
        return described

    def predict(self, values: Floats) -> Floats:
        """Not finite on a row where a term is undefined."""
        with np.errstate(all="ignore"):
            return (self.transform(values) * self.coefficients).sum(axis=1) + self.intercept

    def text(self, digits: int = 6) -> str:
        terms = [f" * ({descriptor})" for descriptor in self.descriptors]
        return self._sum(terms, lambda number: f"{number:.{digits}g}")

    def latex(self, digits: int = 4) -> str:
        def number(value: float) -> str:
            mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
            return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa

        bodies = [(as_latex(term, self.names), term[-1] in ("+", "-")) for term in self.terms]
        terms = [rf"\,\left({body}\right)" if is_sum else rf"\,{body}" for body, is_sum in bodies]
        return self._sum(terms, number)

    def _sum(self, terms: Sequence[str], number: Callable[[float], str]) -> str:
        parts = list(zip(self.coefficients, terms, strict=True))
        if self.intercept or not parts:
            parts.append((self.intercept, ""))
        (weight, term), *rest = parts
        signed = (f" {'-' if c < 0 else '+'} {number(abs(c))}{t}" for c, t in rest)
        return number(weight) + term + "".join(signed)


@dataclass(frozen=True)
class SissoResult:
    models: tuple[SissoModel, ...]
    """The best with one term, with two, and so on. A note says why if it stops short."""
    constant: SissoModel
    """The model with no terms."""
    runners_up: tuple[SissoModel, ...] = ()
    """By number of terms, then by error, when the setting `models` is above 1."""
    subspace: tuple[Formula, ...] = ()
    """What screening kept, in order."""
    expressions: int = 0
    """How many were screened for each term."""
    notes: tuple[str, ...] = ()

    @property
    def best(self) -> SissoModel:
        """The longest model found: the constant, if nothing in the table varies."""
        return self.models[-1] if self.models else self.constant
