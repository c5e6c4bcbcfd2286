"""One material as a user writes it: an element, a formula, or a category of its own."""

import re
from collections.abc import Iterable

from sabatier.data import limits
from sabatier.data.formulas import SYMBOLS, atoms, formula, nesting
from sabatier.errors import InputError, LimitError

GASES = frozenset(
    [
        "H2",
        "O2",
        "N2",
        "He",
        "Ar",
        "CO",
        "CO2",
        "COx",
        "CH4",
        "C2",
        "C2+",
        "C3",
        "C5+",
        "C2H2",
        "C2H4",
        "C2H6",
        "C3H6",
        "C3H8",
        "C4H6",
        "NO",
        "NO2",
        "NOx",
        "N2O",
        "NH3",
        "H2O",
        "H2S",
        "SO2",
        "MeOH",
        "EtOH",
        "CH3OH",
        "C2H5OH",
        "HCOOH",
        "DME",
    ]
)
NON_METALS = frozenset(
    ["H", "He", "B", "C", "N", "O", "F", "Ne", "P", "S", "Cl", "Ar", "Se", "Br", "Kr", "I", "Xe"]
)
_COMMON_SUPPORTS = [
    "Al2O3",
    "BaO",
    "CaO",
    "CeO2",
    "Cr2O3",
    "Fe2O3",
    "Fe3O4",
    "Ga2O3",
    "In2O3",
    "La2O3",
    "MgAl2O4",
    "MgO",
    "MnO2",
    "Nb2O5",
    "SiC",
    "SiO2",
    "SnO2",
    "SrO",
    "TiO2",
    "WO3",
    "Y2O3",
    "ZnO",
    "ZrO2",
]
# In another case these are more likely something else: a gas, activated carbon, acidity.
_NOT_TYPOS = frozenset({"CO", "HF", "AC", "ac", "AT", "at", "PA", "PO", "PM", "AM", "AS", "as"})
_BY_LOWER_CASE = {name.lower(): name for name in (*SYMBOLS, *_COMMON_SUPPORTS) if len(name) > 1}
_GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "theta": "θ"}
_PHASE = re.compile(r"([α-ω]|(?i:alpha|beta|gamma|theta))[- ]?([A-Z]\w*\d)")
_CARRIERS = re.compile(
    r"H?-?(ZSM|SBA|MCM|SAPO|SSZ|KIT)-?\d+|BEA|MOR|BN|(g-)?C3N4|(MW)?CNTs?|[Gg]raphene|[Zz]eolite.*"
)
_TOKENS = re.compile(r"(?:[A-Z][a-z]?|[0-9.()])+")
_OPEN_COUNT = re.compile(r"(?<=[A-CE-Z])[xyz](?![a-z])|(?<=[A-Z][a-z])[xyz]|(?<=\d)[-+±][xyδ]")


def material(text: str) -> str:
    """The member that this text stands for. Raises for a formula with a slip in it."""
    check_name(text)
    if phase := _PHASE.fullmatch(text):
        text = f"{_GREEK.get(phase[1].lower(), phase[1])}-{proper_case(phase[2])}"
    text = proper_case(text)
    if not atoms(text) and (slip := _slip(text)):
        raise InputError(slip)
    return text


def check_name(text: str) -> None:
    if len(text) > limits.NAME_LENGTH:
        raise LimitError(f"it is longer than the limit of {limits.NAME_LENGTH} characters")
    depths = nesting(text) or [0]
    if max(depths) > limits.NESTING:
        raise LimitError(f"its brackets nest deeper than the limit of {limits.NESTING}")
    if depths[-1] or min(depths) < 0:
        raise InputError("its brackets do not match")


def proper_case(text: str) -> str:
    """`Mn` for `MN`, and `SiO2` for `SIO2`, which would parse as sulfur, iodine and oxygen."""
    if text in _NOT_TYPOS or (formula(text) and not text.isupper()):
        return text
    return _BY_LOWER_CASE.get(text.lower(), text)


def is_solid(text: str) -> bool:
    """A compound or a trade name that catalysts are made of, and no gas or abbreviation."""
    symbols = list(atoms(text))
    compound = bool(symbols) and symbols[0] not in NON_METALS and bool(NON_METALS & set(symbols))
    return compound or bool(_CARRIERS.fullmatch(text))


def elements_of(member: str) -> set[str]:
    """Its elements apart from oxygen, or itself if it is no formula."""
    return set(atoms(member) or atoms(_OPEN_COUNT.sub("2", member)) or [member]) - {"O"}


def element_symbol(text: str) -> str:
    """The symbol in its proper case, or blank."""
    return text.capitalize() if text.capitalize() in SYMBOLS else ""


def is_material(text: str) -> bool:
    """An element or a formula, even one with an open count such as `WOx`."""
    return bool(atoms(text) or atoms(_OPEN_COUNT.sub("2", text)))


def is_alloy(text: str) -> bool:
    """Metals run together, as in `PdPtRh` or `Pt3Ni`."""
    symbols = set(formula(text))
    return (
        bool(symbols) and not symbols & (NON_METALS - {"B", "P"}) and text not in ("BP", "B", "P")
    )


def same_but_for_case(members: Iterable[str]) -> dict[str, str]:
    """`Graphene` and `graphene` are one member. `Co` and `CO`, both formulas, are two."""
    first: dict[str, str] = {}
    merged = {}
    for member in members:
        merged[member] = member if atoms(member) else first.setdefault(member.casefold(), member)
    return merged


def _slip(text: str) -> str:
    """What is wrong with text that looks like a formula and is none. Blank for a plain name."""
    if not _TOKENS.fullmatch(text) or is_material(text):
        return ""
    symbols = re.findall("[A-Z][a-z]?", text)
    if re.search(r"[A-Z][a-z]?\d*0\d$", text) and formula(re.sub(r"0(?=\d$)", "O", text)):
        return "it has a zero where the letter O may be meant"
    unknown = [symbol for symbol in symbols if symbol not in SYMBOLS]
    # A stray capital makes an acronym (NaY, CeZSM, MCF), unless counts show a formula.
    counted_oxide = re.search(r"\dO\d*$|O\d$", text) and not text.isupper()
    if unknown and (counted_oxide or any(len(symbol) == 2 for symbol in unknown)):
        acronym = len(symbols) > 2 and all(len(s) == 1 for s in symbols[:-1]) and text.isalpha()
        return "" if acronym else f"{unknown[0]} is no element"
    return ""
