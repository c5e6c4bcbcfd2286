"""Named samples, ready for a search."""

from dataclasses import dataclass

from sabatier.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class SissoTable:
    samples: tuple[str, ...]
    headers: tuple[str, ...]
    """Of the features, with their units."""
    values: Floats
    target_header: str
    target: Floats
    groups: Ints | None = None
    """Rows with the same number stay in one fold."""
