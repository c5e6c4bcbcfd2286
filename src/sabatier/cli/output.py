"""Answers on standard output, for people or as JSON."""

import argparse
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sabatier.api.answer import Answer


def show(answer: "Answer", payload: Mapping[str, object], arguments: argparse.Namespace) -> None:
    """Print the answer or, with `--json`, its facts and the payload. A table is a list of rows."""
    if not arguments.json:
        print(answer)
        return
    from pydantic_core import to_json

    document = {**answer.attrs, **payload}
    print(to_json(document, inf_nan_mode="null", fallback=_plain, ensure_ascii=True).decode())


def _plain(value: object) -> object:
    import numpy as np
    import pandas as pd

    if isinstance(value, pd.DataFrame):
        return value.to_dict("records")
    if isinstance(value, pd.Series | np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"{type(value)} has no JSON form")
