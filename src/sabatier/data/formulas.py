"""Chemical formulas, parsed by periodictable."""

from functools import cache

import periodictable
from pyparsing import ParseBaseException


@cache
def atoms(material: str) -> dict[str, float]:
    """The count of each element in a formula; empty for a material that is no formula."""
    try:
        counts = periodictable.formula(material).atoms
    except (ValueError, KeyError, ParseBaseException):
        return {}
    return {atom.symbol: float(count) for atom, count in counts.items()}
