"""A table's habits in spelling catalysts: learning them, reading by them and writing in them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import fmean

from sabatier.data.chemistry.materials import NON_METALS, check_name
from sabatier.data.chemistry.names import (
    AMOUNT_FIRST,
    Recipe,
    Term,
    is_solid_solution,
    parse_name,
    split_formula,
)
from sabatier.data.formulas import SYMBOLS, formula
from sabatier.data.layout import NameStyle
from sabatier.data.text import is_nothing, number_text, plain
from sabatier.errors import InputError

FORMULA_TERM = "{member}{amount}"
_DASHED_TERM = "{member}-{amount}"


def learn_style(texts: Sequence[str]) -> NameStyle:
    recipes = {}
    for text in sorted(texts):
        with suppress(InputError):  # Slips are reported where the cells are read.
            recipes[text] = parse_name(text)
    actives = [plain(text).split("/")[0].strip() for text in recipes]
    single = [formula(r.components[0].member) for r in recipes.values() if len(r.components) == 1]
    mixed = [counts for counts in single if len(set(counts) - NON_METALS) > 1]
    split = len(mixed) > len(recipes) / 2
    oxygen = {counts.get("O", 0.0) for counts in single if len(counts) > 1}
    habits = Counter(filter(None, map(_habit, actives)))
    terms = Counter({term: count for (term, _), count in habits.most_common()[::-1] if term})
    (term, joiner), _ = (habits.most_common(1) or [(("", "-"), 0)])[0]
    fillers = [
        part for active in actives for part in active.split("-") if part and is_nothing(part)
    ]
    style = NameStyle(
        term=term or next(iter(terms), NameStyle.term),
        joiner=joiner,
        filler=fillers[0] if fillers else "",
        split_formulas=split,
        oxygen=oxygen.pop() if split and len(oxygen) == 1 else 0.0,
    )
    return replace(style, order=_usual_order([read_name(text, style) for text in recipes]))


def read_name(text: str, style: NameStyle) -> Recipe:
    if style.opaque:
        check_name(text)
        return Recipe(() if is_nothing(text) else (Term(text),))
    recipe = parse_name(text)
    alone = style.split_formulas and len(recipe.components) == 1
    terms = [
        part
        for term in recipe.components
        for part in (split_formula(term) if alone or is_solid_solution(term.member) else (term,))
    ]
    shared = [term for term in terms if (term.member, term.amount) == ("O", style.oxygen)]
    return Recipe(tuple(term for term in terms if term not in shared), recipe.supports)


def write_components(
    amounts: Mapping[str, float],
    style: NameStyle,
    loadings: bool,
    slots: int,
    spellings: Mapping[str, str],
) -> str:
    """In the table's style, or failing that in one that reads back as these amounts."""
    if style.opaque:
        return "-".join(amounts)
    rank = {member: position for position, member in enumerate(style.order)}
    members = sorted(amounts, key=lambda member: (rank.get(member, len(rank) / 2), member))
    plainest = replace(style, term="{amount} {member}", joiner=" + ", filler="", oxygen=0.0)
    for attempt in (style, replace(plainest, joiner="-", term=NameStyle.term), plainest):
        terms = [
            t for m in members for t in _terms(spellings.get(m, m), amounts[m], attempt, loadings)
        ]
        terms += [attempt.filler] * (slots - len(terms)) if attempt.filler else []
        if attempt.oxygen and terms:
            terms += _terms("O", attempt.oxygen, attempt, loadings=True)
        text = attempt.joiner.join(terms)
        if _reads_as(text, style, amounts):
            break
    return text


def _terms(member: str, amount: float, style: NameStyle, loadings: bool) -> list[str]:
    if not loadings and amount == round(amount):
        return [member] * int(amount)
    count = "" if amount == 1 and style.term == FORMULA_TERM else number_text(amount)
    return [style.term.replace("{amount}", count).replace("{member}", member)]


def _reads_as(text: str, style: NameStyle, amounts: Mapping[str, float]) -> bool:
    read: dict[str, float] = {}
    with suppress(InputError):
        for term in read_name(text, style).components:
            read[term.member] = read.get(term.member, 0.0) + term.amount
    return _rounded(read) == _rounded(amounts)


def _rounded(amounts: Mapping[str, float]) -> dict[str, str]:
    return {member: number_text(amount) for member, amount in amounts.items()}


def _habit(active: str) -> tuple[str, str] | None:
    """The form of a term, if it shows an amount, and the joiner. None if it shows neither."""
    if first := AMOUNT_FIRST.fullmatch(active):
        return "{amount}" + first["unit"] + "{member}", "-"
    if re.match(r"[A-Z][a-z]?-[\d.]+(-|$)", active):
        return _DASHED_TERM, "-"
    if formula(active) and active not in SYMBOLS:
        return FORMULA_TERM, ""
    return ("", "-") if "-" in active else None


def _usual_order(recipes: Sequence[Recipe]) -> tuple[str, ...]:
    places: dict[str, list[float]] = {}
    for recipe in recipes:
        for place, term in enumerate(recipe.components):
            places.setdefault(term.member, []).append((place + 0.5) / len(recipe.components))
    return tuple(sorted(places, key=lambda member: (fmean(places[member]), member)))
