"""Power armor in text: a stat block's ability, STR and HP, or a line that lists the pieces."""

import re
from dataclasses import replace

from rollkeeper.base import limits
from rollkeeper.base.reading import shown
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.gear import split_list
from rollkeeper.sheets.pairs import Pair, Split
from rollkeeper.sheets.vocabulary import Meaning, Vocabulary
from rollkeeper.systems.fallout2d20.importing.resistance import amounts_by_place
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType
from rollkeeper.systems.fallout2d20.rules.numbers import POWER_ARMOR_STR

_POWERED, _PIECES = ("sheet", "powerArmor", "powered"), ("sheet", "powerArmor", "pieces")
_LINE = re.compile(r"power[ _]?armou?r: *+(.++)", re.IGNORECASE)
_HP = re.compile(r"\bhp[: ]*+(\d{1,4})(?:/\d++)?|\b(\d{1,4})(?:/\d++)? ?hp\b", re.IGNORECASE)
_FRAME = re.compile(r"yes|true|powered|(?:armou?r )?frame|(unpowered|no power)", re.IGNORECASE)


def is_worn(draft: Draft) -> bool:
    return bool(draft.values.get(_POWERED))


def wear(draft: Draft) -> None:
    draft.values.setdefault(_POWERED, True)


def strength(draft: Draft) -> int | None:
    """What its wearer fights with."""
    return POWER_ARMOR_STR if is_worn(draft) else draft.values.get(("sheet", "str"))


def split_line(text: str, words: Vocabulary) -> Split | None:
    """`Power armor: Helm (head, HP 7, physical 6), ...`. An ability of that name has prose instead."""
    slot, found = words.sheet.get("powerarmor"), _LINE.fullmatch(text[: limits.LABEL * 4])
    if not (slot and found and (_FRAME.fullmatch(found[1]) or (_HP.search(text) and ". " not in text))):
        return None
    return Split("", [Pair(Meaning(("sheet", slot.key), replace(slot, many=True)), "", found[1])], [])


def read_pieces(draft: Draft, pair: Pair, where: str) -> None:
    wear(draft)
    draft.remarks.count(len(pair.value) // 4)
    for _, text in split_list(pair.value):
        if frame := _FRAME.fullmatch(text):
            draft.values[_POWERED] &= not frame[1]
            continue
        hp, (name, _, details) = _HP.search(text), text.partition("(")
        found = amounts_by_place(_HP.sub("", details), None, draft, name)
        if not (hp and found):
            message = f"{shown(text)} was left out. Write a piece as Helm (head, HP 7, physical 6, energy 4)."
            draft.remarks.warn(where, message)
            continue
        for place, dr in found.items():
            draft.values.setdefault(_PIECES, []).append({"location": place, "hp": int(hp[1] or hp[2]), **dr})


def read_hp(draft: Draft, pair: Pair, where: str) -> None:
    """A stat block prints `20 (10 Head, 21 Torso)`, and gives the pieces' DR as the wearer's."""
    own, _, pieces = pair.value.partition("(")
    wanted = is_worn(draft) and _PIECES not in draft.values and len(pieces) <= limits.LABEL
    found = amounts_by_place(pieces, DamageType.PHYSICAL, draft) if wanted else {}
    for place, amounts in found.items():
        draft.values.setdefault(_PIECES, []).append({"location": place, "hp": amounts[DamageType.PHYSICAL]})
        draft.totals["piece", place] = 1
    draft.read(replace(pair, value=own.strip() or pair.value) if found else pair, where)


def read_strength(draft: Draft, pair: Pair, where: str) -> None:
    """The book prints `7 (11)` for someone in power armor, who fights with the second number."""
    found = re.fullmatch(r"(\d\d?)(?:\s*+\((\d\d?)( in power armou?r)?\))?", pair.value, re.IGNORECASE)
    notes = draft.values.get(("sheet", "notes"), ())
    named = is_worn(draft) or any(re.search(r"(?i)power armou?r", note) for note in notes)
    if not (found and (found[3] or named)):
        draft.read(pair, where)
        return
    own, armored = int(found[1]), int(found[2] or max(POWER_ARMOR_STR, int(found[1])))
    if draft.words.has_perks and armored == POWER_ARMOR_STR and (found[2] or is_worn(draft)):
        wear(draft)
    elif is_worn(draft) and _PIECES not in draft.values:
        del draft.values[_POWERED]
        draft.extend("keywords", ["power armor"])
        message = (
            f"Power armor here gives STR {POWER_ARMOR_STR}, not {armored}, so its pieces are left to the GM."
        )
        draft.remarks.warn(where, message)
    if found[2] and not is_worn(draft):
        draft.remarks.warn(where, f"STR {armored} was taken, as in power armor. Out of it, STR is {own}.")
        own = armored
    elif is_worn(draft) and armored != POWER_ARMOR_STR:
        draft.remarks.warn(where, f"In power armor, STR is {POWER_ARMOR_STR} here, not {armored}.")
    draft.read(replace(pair, value=str(own)), where)
