"""The components of a design space: slots, loadings and totals, stated or as in the table."""

from collections.abc import Sequence

import numpy as np

from sabatier.arrays import Floats
from sabatier.data.catalysts import COMPONENTS, Feature
from sabatier.data.layout import Amounts
from sabatier.data.roles import Role
from sabatier.data.space.levels import FEW_LEVELS, round_step, stated_levels, tidy, tried_levels
from sabatier.data.space.members import Draft, is_empty
from sabatier.data.space.mixture import EqualShares, Mixture
from sabatier.data.space.settings import MAX_SLOTS, Range
from sabatier.errors import InputError, LimitError

_DEFAULT_SLOTS = 3
_ROWS_FOR_A_RULE = 5
"""What holds in fewer catalysts than this may be chance."""
_ROUNDING = 0.021
"""How far a total may be off through rounding: three times 0.33 is 1."""
_MAX_CHOICES = 20_000


def component_factor(draft: Draft, meaning: Amounts) -> Mixture | EqualShares | None:
    settings, has_loadings = draft.settings, meaning is Amounts.LOADINGS
    added = settings.add.get("elements", ())
    own = [feature for feature in draft.tried.features if feature.block == COMPONENTS]
    if not (own or settings.elements or added):
        return None
    others = {feature.member for feature in draft.tried.features if feature.block != COMPONENTS}
    others |= {*(settings.supports or ())}
    required = [name for name in settings.required or () if name not in others]
    features = draft.members(Role.COMPONENT, COMPONENTS, settings.elements, [*added, *required])
    if not features:
        raise InputError("The design space has no components left. List some under `elements`.")
    amounts = np.unique(draft.values(own), axis=0)
    if settings.required is None and settings.elements is None and len(amounts) >= _ROWS_FOR_A_RULE:
        required = [
            f.member for f, held in zip(own, (amounts > 0).all(axis=0), strict=True) if held
        ]
    if has_loadings or settings.loadings is not None:
        return _with_loadings(draft, features, required, amounts, has_loadings)
    if settings.total is not None:
        raise InputError("The design space has a `total` but no `loadings`. State those too.")
    if settings.repeats and meaning is Amounts.FLAGS:
        raise InputError("A table of yes/no columns cannot hold `repeats`. Take that key out.")
    slots = _slots(draft, amounts.sum(axis=1))
    repeats = bool((amounts > 1).any()) if settings.repeats is None else settings.repeats
    levels = [np.arange(1.0, (max(slots) if repeats else 1) + 1)] * len(features)
    return Mixture(features, _optional(features, levels, required), slots, counted=True)


def _with_loadings(
    draft: Draft,
    features: tuple[Feature, ...],
    required: list[str],
    amounts: Floats,
    has_loadings: bool,
) -> Mixture | EqualShares:
    settings = draft.settings
    if settings.repeats:
        raise InputError(
            "`repeats` has no meaning beside loadings. Offer a higher loading instead."
        )
    slots = _slots(draft, (amounts > 0).sum(axis=1))
    known = amounts[amounts.any(axis=1)]
    known = known if has_loadings else known[:0]
    total = _total(draft, known.sum(axis=1))
    fixed = total[0] if total and total[0] == total[1] else None
    if settings.loadings == "equal" or (settings.loadings is None and fixed and _are_even(known)):
        flags = _optional(features, [np.ones(1)] * len(features), required)
        return EqualShares(
            Mixture(features, flags, slots), _shares(known, fixed or 1.0, max(slots))
        )
    levels = _loadings(draft, features, known, fixed)
    if sum(map(len, levels)) > _MAX_CHOICES:
        raise LimitError(
            f"The design space has {sum(map(len, levels)):,} pairs of component and loading; the "
            f"limit is {_MAX_CHOICES:,}. Raise the `step` of `loadings`, or list fewer `elements`."
        )
    return Mixture(features, _optional(features, levels, required), slots, total=total)


def _optional(
    features: Sequence[Feature], levels: Sequence[Floats], required: list[str]
) -> tuple[Floats, ...]:
    return tuple(
        own[own > 0] if feature.member in required else np.append(0.0, own[own > 0])
        for feature, own in zip(features, levels, strict=True)
    )


def _slots(draft: Draft, tried: Floats) -> tuple[int, ...]:
    stated = draft.settings.slots
    if isinstance(stated, Range):
        stated = tuple(range(max(int(stated.min), 0), min(int(stated.max), MAX_SLOTS + 1) + 1))
    if stated is not None:
        slots = {stated} if isinstance(stated, int) else set(stated)
    elif len(tried):
        slots = set(range(int(tried.min()), int(tried.max()) + 1))
    else:
        slots = set(range(1, _DEFAULT_SLOTS + 1))
    if not slots or max(slots) > MAX_SLOTS:
        raise LimitError(f"A catalyst can have 0 to {MAX_SLOTS} components. Set `slots` to fit.")
    if any(map(is_empty, draft.settings.elements or ())):
        slots = set(range(max(slots) + 1))
    return tuple(sorted(slots))


def _total(draft: Draft, totals: Floats) -> tuple[float, float] | None:
    settings = draft.settings
    if isinstance(settings.total, Range):
        return settings.total.min, settings.total.max
    if settings.total is not None:
        return settings.total, settings.total
    if len(totals) < 2:
        return None
    usual = float(f"{np.median(totals):.3g}")
    if np.mean(np.abs(totals - usual) <= _ROUNDING * usual) >= 0.95:
        usual = next(t for t in (1.0, 100.0, usual) if abs(t - usual) <= _ROUNDING * t)
        return usual, usual
    if settings.loadings is None and settings.slots is None:
        return 0.0, float(totals.max())
    return None


def _are_even(known: Floats) -> bool:
    held = np.where(known > 0, known, np.nan)
    if not len(held):
        return False
    even = np.nanmin(held, axis=1) >= (1 - 2 * _ROUNDING) * np.nanmax(held, axis=1)
    return bool(even.mean() >= 0.95)


def _shares(known: Floats, total: float, most: int) -> Floats:
    """Rounded as the table rounds them, or its 0.33 each would pass for a new catalyst."""
    shares = np.array([0.0] + [float(f"{total / count:.4g}") for count in range(1, most + 1)])
    for row in known:
        count = int((row > 0).sum())
        if count <= most and np.allclose(row[row > 0], total / count, rtol=_ROUNDING):
            shares[count] = np.median(known[(known > 0).sum(axis=1) == count].max(axis=1))
    return shares


def _loadings(
    draft: Draft, features: tuple[Feature, ...], known: Floats, total: float | None
) -> list[Floats]:
    stated = draft.settings.loadings
    if stated is not None and not isinstance(stated, dict):
        return [_stated(stated, "loadings")] * len(features)
    stated = stated or {}
    if unknown := set(stated) - {feature.member for feature in features}:
        raise InputError(
            f"`loadings` names {', '.join(sorted(unknown))}, which the design space does not "
            "offer. List it under `elements`, or take it out."
        )
    common = _common_levels(known[known > 0], total)
    levels = []
    for feature, own in zip(features, draft.values(features).T, strict=True):
        if feature.member in stated:
            levels.append(_stated(stated[feature.member], f"loadings: {feature.member}"))
        elif len(common):
            levels.append(_own_levels(own[own > 0], common, total))
        else:
            raise InputError(f"No loading is known for {feature.member}. State it in `loadings`.")
    return levels


def _stated(stated: float | str | Sequence[float] | Range, key: str) -> Floats:
    levels = stated_levels(stated, key)
    if levels[0] < 0 or levels[-1] == 0:
        raise InputError(f"`{key}` needs an amount above 0, and none below.")
    return levels


def _common_levels(amounts: Floats, total: float | None) -> Floats:
    if total is None or 0 < len(tidy(amounts)) <= FEW_LEVELS:
        return tried_levels(amounts)
    return tidy(np.append(np.arange(0, total, round_step(total))[1:], total))


def _own_levels(own: Floats, common: Floats, total: float | None) -> Floats:
    """Within what this member was tried at, since 20% is usual for nickel but not for platinum."""
    if not len(own):
        return common
    if total is None and len(tidy(own)) > FEW_LEVELS:
        return tried_levels(own)
    if total is None:
        inside = common[(common >= own.min()) & (common <= own.max())]
        return tidy(np.append(own, inside) if np.isin(tidy(own), common).all() else own)
    # To reach a fixed total, a member has to be free to take up what the others leave.
    return common[: np.searchsorted(common, own.max() * (1 - 1e-9)) + 1]
