"""What every verb takes."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypedDict

import pandas as pd

Table = pd.DataFrame | str | PathLike[str]
"""A DataFrame, a file, or the name of a study or of a catalogue entry."""


class Options(TypedDict, total=False):
    """The command line's shared options, as keywords."""

    target: str
    minimize: bool
    aim: float
    threshold: float
    ignore: Sequence[str]
    roles: Mapping[str, str]
    sheet: str
    columns: Sequence[str]
    decimal: str
    space: Mapping[str, Any] | str | PathLike[str]
    seed: int
    jobs: int
    scheduler: str
    out: str | PathLike[str]
