"""What a page is made of. The template lays these out, and escapes all but a figure's SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Notes:
    notes: Sequence[str]


@dataclass(frozen=True)
class Figure:
    name: str
    """Its file name, without the ending."""
    svg: str
    title: str
    caption: str
    wide: bool = False


@dataclass(frozen=True)
class Figures:
    figures: Sequence[Figure]
    folded: str = ""
    """If given, the figures are hidden behind this line until it is clicked."""


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    rows: Sequence[Mapping[str, str]]
    """The keys are the headings."""
    text_columns: int = 1
    """How many columns hold words. Those after them hold numbers."""


@dataclass(frozen=True)
class Fact:
    label: str
    value: str
    detail: str = ""


@dataclass(frozen=True)
class Pick:
    name: str
    conditions: str
    tags: Sequence[str]
    reason: str
    facts: Sequence[Fact]


@dataclass(frozen=True)
class Picks:
    picks: Sequence[Pick]


Block = Text | Notes | Figures | Table | Picks


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: Sequence[Block]
