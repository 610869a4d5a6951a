"""A builder's DR, given outright or by what is worn."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.sheets.draft import Draft
from rollkeeper.systems.fallout2d20.importing.builders.values import key_of, listed, name_of
from rollkeeper.systems.fallout2d20.importing.foundry.export import dig, whole
from rollkeeper.systems.fallout2d20.importing.terms import dr_rows, limbs
from rollkeeper.systems.fallout2d20.importing.totals import count_as_totals
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS, Anatomy, Location
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType

_DR_KEYS = {
    DamageType.PHYSICAL: ("drphysical", "physdr", "physical"),
    DamageType.ENERGY: ("drenergy", "endr", "energy"),
    DamageType.RADIATION: ("drradiation", "raddr", "radiation"),
    DamageType.POISON: ("drpoison", "poisdr", "poison"),
}
_IMMUNE = -1
# In the order of `LOCATIONS`.
_PARTS = ("head", "torso", "armleft", "armright", "legleft", "legright")


def read_dr(fields: Json, inventory: list[Any], anatomy: Anatomy, draft: Draft) -> None:
    """An NPC's DR is given. A player's is that of the best thing worn at each location."""
    overall = {keys[1]: fields.pop(keys[1]) for keys in _DR_KEYS.values() if keys[1] in fields}
    given = listed(fields.pop("dr", None), draft) + [overall] * any(overall.values())
    dr = {place: Counter[DamageType]() for place in LOCATIONS[anatomy]}
    immune: dict[DamageType, set[Location]] = {}
    plated = _read_power_armor(inventory, anatomy, draft)
    worn = (entry for entry in inventory if apparel_in(entry) and entry.get("equipped"))
    idle = (entry for entry in worn if not _is_plate(entry, draft) and (given or not _protects(entry, draft)))
    draft.remarks.warn_of(draft.where, "These are worn, but add no DR, and were left out", map(name_of, idle))
    for row in given or _worn(inventory, draft):
        if not isinstance(row, dict):
            draft.remarks.unread(draft.where, row)
            continue
        covered = _covered(
            row.get("location") or row.get("locations") or ["all"] * bool(given), anatomy, draft
        )
        # Power armor takes the place of what is worn under it.
        covered -= set() if given else plated
        for kind, amount in _amounts(row, draft):
            if amount == _IMMUNE:
                immune.setdefault(kind, set()).update(covered)
            for place in covered if amount > 0 else ():
                dr[place][kind] = dr[place][kind] + amount if given else max(dr[place][kind], amount)
    everywhere = [kind for kind, places in immune.items() if len(places) == len(dr)]
    partial = [kind.value for kind in immune if kind not in everywhere]
    draft.remarks.warn_of(draft.where, "An immunity at only some locations was left out", partial)
    draft.extend("immunities", everywhere)
    draft.extend("dr", dr_rows(dr))
    count_as_totals(dr_rows(dr) if given else (), draft)


def _protects(entry: Json, draft: Draft) -> bool:
    details = apparel_in(entry) or {}
    places = details.get("location") or details.get("locations")
    return bool(places and any(_amounts(details, draft)))


def _is_plate(entry: object, draft: Draft) -> bool:
    return draft.words.has_perks and whole(dig(entry, "powerArmorDetails.hp")) is not None


def _read_power_armor(inventory: list[Any], anatomy: Anatomy, draft: Draft) -> set[Location]:
    pieces: dict[Location, Json] = {}
    for entry in (entry for entry in inventory if _is_plate(entry, draft) and entry.get("equipped")):
        details = entry["powerArmorDetails"]
        healths = map(whole, (entry.get("currentHp"), entry.get("maxHp"), details["hp"]))
        hp = max(0, next(health for health in healths if health is not None))
        dr = {str(kind): n for kind, n in _amounts(details, draft) if kind is not DamageType.POISON and n > 0}
        for place in _covered(entry.get("equippedLocation") or details.get("location"), anatomy, draft):
            pieces.setdefault(place, {"location": place, "hp": hp, **dr})
    if pieces:
        draft.values["sheet", "powerArmor"] = {
            "pieces": [pieces[p] for p in LOCATIONS[anatomy] if p in pieces]
        }
    return set(pieces)


def _covered(words: object, anatomy: Anatomy, draft: Draft) -> set[Location]:
    own = LOCATIONS[anatomy]
    known = {part: [place] for part, place in zip(_PARTS, own, strict=True)} | {"all": list(own)}
    found = {
        name_of(word): known.get(key_of(word)) or limbs(name_of(word), anatomy)
        for word in listed(words, draft)
    }
    unknown = [word for word, places in found.items() if not places]
    draft.remarks.warn_of(
        draft.where, "DR was left out at these locations, which were not understood", unknown
    )
    return {place for places in found.values() for place in places}


def _amounts(row: Json, draft: Draft) -> Iterator[tuple[DamageType, int]]:
    draft.remarks.count(len(row))
    for name, written in row.items():
        for kind in (kind for kind, keys in _DR_KEYS.items() if written and key_of(name) in keys):
            if (amount := _IMMUNE if key_of(written) == "immune" else whole(written)) is None:
                draft.remarks.warn(
                    draft.where, f"The {kind} DR {shown(written)} is no number, and was left out."
                )
            else:
                yield kind, amount


def apparel_in(entry: object) -> Json | None:
    details = (dig(entry, f"{kind}Details") for kind in ("armor", "powerArmor", "clothing"))
    return next((found for found in details if isinstance(found, dict)), None)


def _worn(inventory: list[Any], draft: Draft) -> Iterator[Json]:
    for entry in inventory:
        if (details := apparel_in(entry)) and entry.get("equipped"):
            if (entry.get("powerArmorDetails") and not _is_plate(entry, draft)) or entry.get("installedMods"):
                message = (
                    f"{shown(name_of(entry))} gives its plain DR. Its mods and rules are left to the GM."
                )
                draft.remarks.warn(draft.where, message)
            side = entry.get("equippedLocation") if "location" in details else None
            yield details | ({"location": side} if side else {})
