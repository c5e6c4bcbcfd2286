"""Which members of a block are on offer: the table's or the user's, less the forbidden."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from sabatier.arrays import Floats
from sabatier.data.catalysts import Catalysts, Feature
from sabatier.data.formulas import atoms
from sabatier.data.naming import member_feature
from sabatier.data.roles import Role
from sabatier.data.space.hazards import is_hazardous
from sabatier.data.space.settings import EMPTY_SLOT, SpaceSettings
from sabatier.errors import InputError

CHEMICAL_ROLES = (Role.COMPONENT, Role.SUPPORT, Role.PART)


@dataclass(frozen=True)
class Draft:
    """What a space is built from, and the notes that come up on the way."""

    tried: Catalysts
    columns: tuple[str, ...]
    settings: SpaceSettings
    notes: list[str] = field(default_factory=list)

    def values(self, features: Sequence[Feature]) -> Floats:
        return self.tried.with_features(features).values

    def column(self, key: str) -> str:
        """The table's spelling of a column that the settings name."""
        own = [feature.block or feature.name for feature in self.tried.features]
        known = {name.casefold(): name for name in [*self.columns, *own]}
        if key.strip().casefold() in known or not len(self.tried):
            return known.get(key.strip().casefold(), key)
        close = get_close_matches(key.casefold(), known, n=1, cutoff=0.4)
        hint = f"Did you mean {known[close[0]]!r}?" if close else "Add the column to the table."
        raise InputError(f"The design space names {key!r}, which is no column of the table. {hint}")

    def members(
        self, role: Role, block: str, stated: Sequence[str] | None, added: Sequence[str]
    ) -> tuple[Feature, ...]:
        """The block's members in alphabetical order, so that the table's order has no say."""
        own = {f.member: f for f in self.tried.features if f.block == block}
        named = [name.strip() for name in [*(stated or ()), *added] if not is_empty(name)]
        offered = {*named, *(self._safe(role, list(own.values())) if stated is None else ())}
        if role in CHEMICAL_ROLES:
            offered = {member for member in offered if not self.forbids(member)}
        if role is Role.COMPONENT and (odd := [m for m in named if not (atoms(m) or m in own)]):
            self.notes.append(f"No formula, so each is a category of its own: {', '.join(odd)}.")
        known = self.tried.features
        return tuple(member_feature(known, role, block, member) for member in sorted(offered))

    def forbids(self, member: str) -> bool:
        return not {member, *atoms(member)}.isdisjoint(self.settings.forbidden)

    def _safe(self, role: Role, features: list[Feature]) -> list[str]:
        used = self.values(features).any(axis=0)
        used |= not len(self.tried)  # before the first row, the header is all there is
        members = [feature.member for feature, own in zip(features, used, strict=True) if own]
        if role not in CHEMICAL_ROLES:
            return members
        settings = self.settings
        named = {*(settings.required or ()), *(m for more in settings.add.values() for m in more)}
        hazards = sorted(m for m in members if is_hazardous(m) and m not in named)
        if hazards:
            self.notes.append(
                f"Not offered as {features[0].block}, being radioactive or acutely toxic: "
                f"{', '.join(hazards)}. Name them in the design space to allow them."
            )
        return [member for member in members if member not in hazards]


def is_empty(name: str) -> bool:
    return name.strip().casefold() == EMPTY_SLOT
