"""The fields of a Fallout 2d20 sheet that mean more than their models say."""

import re
from contextlib import suppress
from dataclasses import replace

from pydantic import ValidationError

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.sheets.draft import MAX_HP, OUT_OF, Draft
from rollkeeper.sheets.pairs import Pair, split_pairs, unmarked
from rollkeeper.systems.fallout2d20.importing.ammo import load_weapons
from rollkeeper.systems.fallout2d20.importing.perks import settle_perks
from rollkeeper.systems.fallout2d20.importing.terms import COMBAT_DICE, SPECIAL, limbs, medicine_called
from rollkeeper.systems.fallout2d20.importing.totals import take_off_bonuses
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Anatomy
from rollkeeper.systems.fallout2d20.rules.character.apparel import Apparel, worn_dr
from rollkeeper.systems.fallout2d20.rules.character.skills import Skill

# Three, and one each for Educated and Tag!
_MOST_TAGS = 5


def read_melee_bonus(draft: Draft, pair: Pair, where: str) -> None:
    draft.read(replace(pair, value=COMBAT_DICE.sub(r"\1", pair.value)), where)


def read_skill(draft: Draft, pair: Pair, where: str) -> None:
    rank = unmarked(pair.value, draft.words)
    marked = rank != pair.value.strip(" ,") or unmarked(pair.label, draft.words) != pair.label
    if marked and not pair.meaning.slot.model:
        draft.extend("tags", [pair.meaning.slot.key])
    if rank:
        draft.read(replace(pair, value=rank), where)


def read_tags(draft: Draft, pair: Pair, where: str) -> None:
    """Each may come with its rank."""
    for word in filter(None, map(str.strip, re.split(r"[,;/&]| and ", pair.value))):
        ranked = split_pairs(word, draft.words).pairs
        if len(ranked) == 1 and ranked[0].meaning.slot.key in tuple(Skill):
            draft.extend("tags", [ranked[0].meaning.slot.key])
            read_skill(draft, ranked[0], where)
        else:
            draft.read(replace(pair, value=word), where)


def read_luck_points(draft: Draft, pair: Pair, where: str) -> None:
    """The 4 of `3/4` is LCK, which the sheet already has."""
    left, *most = map(str.strip, OUT_OF.split(pair.value, maxsplit=1))
    draft.read(replace(pair, value=left or pair.value), where)
    if most and most[0] != str(draft.values.get(("sheet", "lck"))):
        draft.remarks.warn(where, f"The most Luck points come from LCK, so {shown(most[0])} was left out.")


def required(draft: Draft) -> list[str]:
    creature = ("sheet", "body") in draft.values or ("sheet", "mind") in draft.values
    # Without a maximum HP, it would be worked out from the level.
    level = [] if draft.exact or MAX_HP in draft.values else ["level"]
    return [*(("body", "mind") if creature else SPECIAL), *level]


def settle(sheet: Json, draft: Draft) -> None:
    """Resolve what depends on the rest of the sheet."""
    anatomy = Anatomy(sheet.get("anatomy", Anatomy.HUMANOID))
    for row in sheet.get("dr", ()):
        if isinstance(row, dict) and isinstance(words := row.get("locations"), list):
            row["locations"] = [place for word in words for place in limbs(str(word), anatomy) or [word]]
    if "body" not in sheet:
        # A character has no Melee, which is a creature's skill, so the word means Melee Weapons.
        if "melee" in sheet and Skill.MELEE_WEAPONS not in sheet.setdefault("skills", {}):
            sheet["skills"][Skill.MELEE_WEAPONS] = sheet.pop("melee")
        for weapon in sheet.get("weapons", ()):
            if isinstance(weapon, dict) and weapon.get("skill") == Skill.MELEE:
                weapon["skill"] = Skill.MELEE_WEAPONS
    tags = [Skill.MELEE_WEAPONS if tag == Skill.MELEE else tag for tag in sheet.get("tags", ())]
    sheet["tags"] = list(dict.fromkeys(tags))
    sheet["immunities"] = list(dict.fromkeys(sheet.get("immunities", ())))
    if not draft.exact:
        _settle_items(sheet, draft)
        load_weapons(sheet, draft)
        if "level" not in sheet:
            draft.remarks.warn(draft.where, "The level is not given, and counts as 1.")
        if len(sheet["tags"]) == len(sheet.get("skills", ())) > _MOST_TAGS:
            draft.remarks.warn(draft.where, "Every skill is marked, so each is a tag skill. Check that.")
    settle_perks(sheet, draft)
    take_off_bonuses(sheet, draft)
    _show_what_is_worn(sheet, anatomy)


def _show_what_is_worn(sheet: Json, anatomy: Anatomy) -> None:
    """So that the rows of `dr` add up to the whole DR here too, as they do at the table."""
    # If the apparel is faulty, `join` refuses it next and names the place.
    with suppress(ValidationError):
        if worn := worn_dr(tuple(map(Apparel.model_validate, sheet.get("apparel", ()))), anatomy):
            own = (row for row in sheet.get("dr", ()) if not row.get("ofApparel"))
            sheet["dr"] = [*own, *(row.as_json() for row in worn)]


def _settle_items(sheet: Json, draft: Draft) -> None:
    """In JSON, an item may have a name and no kind."""
    for item in sheet.get("items", ()):
        if "kind" not in item and (kind := medicine_called(str(item.get("name"))[: limits.NAME])):
            item["kind"] = kind
            del item["name"]
    unknown = [
        item
        for item in sheet.get("items", ())
        if "kind" not in item and not draft.words.entry("chems", str(item.get("name")))
    ]
    if unknown:
        sheet["items"] = [item for item in sheet["items"] if item not in unknown]
        names = (str(item.get("name")) for item in unknown)
        draft.remarks.warn_of(draft.where, "These items have no kind, and were left out", names)
