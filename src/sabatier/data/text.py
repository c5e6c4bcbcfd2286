"""Text as people type it: headers, marks for nothing, and numbers written out."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

NOTHING = frozenset(
    {"", "-", "--", "---", "/", "none", "no", "nil", "null", "nan", "empty", "n.a.", "n.a", "n/a"}
)
_LOOKALIKES = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\u00ad", "")
    | dict.fromkeys("⁄∕", "/")
    | {"’": "'", "º": "°", "˚": "°"}
)
_UNIT = re.compile(r"\s*(\([^()]*\)|\[[^\[\]]*\])$|\s*,\s+\S+$|\s+/\s+\S.*$|\s*%$")
_CAMEL_CASE = re.compile(r"(?<=[a-z]{3})(?=[A-Z])|(?<=[A-Za-z][a-z]{2})(?=\d)")
_WORD = re.compile(r"[^\W_]+|[%#]")
_DIGITS = 7  # Enough for a dopant at 1 ppm, and too few for the noise of 32-bit floats.


@lru_cache(maxsize=1 << 16)
def plain(text: str) -> str:
    """With ordinary digits, dashes and spaces: `Al₂O₃` is `Al2O3`."""
    return " ".join(unicodedata.normalize("NFKC", text.translate(_LOOKALIKES)).split())


def is_nothing(text: str) -> bool:
    # `NO` is a gas and `Na` is sodium.
    return text == "NA" or (plain(text).casefold() in NOTHING and text != "NO")


def without_unit(header: str) -> str:
    """`Yield` for `Yield (%)`, `Yield [%]`, `Yield / %` or `Yield, %`."""
    return _UNIT.sub("", plain(header)) or plain(header)


def words(header: str) -> list[str]:
    """In lower case: `CalcTemp_2 (°C)` is calc, temp, 2, c."""
    return _WORD.findall(_CAMEL_CASE.sub(" ", plain(header)).casefold())


def squeezed(header: str) -> str:
    """What is left of a header without its case, spaces and punctuation."""
    return "".join(words(header))


def number_text(number: float) -> str:
    """Without an exponent, which a formula cannot hold."""
    return np.format_float_positional(number + 0.0, _DIGITS, fractional=False, trim="-")
