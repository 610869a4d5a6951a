"""Perks and chems whose words make rules. All else is left to the reader of modifiers."""

import re
from collections.abc import Iterator

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.gear import Gear, Piece, split_list
from rollkeeper.systems.nukaloha.importing.phrases import ATTRIBUTES, Bonus, read_bonus

# After a comma, these go on with the bonus before them.
_GOES_ON = re.compile(
    r"(?:after|against|at|but|during|except|for|from|if|in|once|only|on|unless|until|using|vs|when|while|with)\b"
)
_BONUS_BEGINS = re.compile(r"[-+−–] ?[0-9]")


def take_rules(draft: Draft, gear: Gear) -> None:
    if not draft.words.has_perks or gear.slot.key not in ("modifiers", "items"):
        return
    take = _take_perk if gear.slot.key == "modifiers" else _take_item
    gear.pieces = [piece for piece in _whole(gear.pieces) if not take(draft, gear, piece)]


def _whole(pieces: list[Piece]) -> Iterator[Piece]:
    """Each with any condition that a comma had cut from it."""
    last = None
    for piece in pieces:
        if last and _GOES_ON.match(piece.name) and _BONUS_BEGINS.search(last.name + last.details):
            last.details = f"{last.details}, {piece.name} {piece.details.strip(', ')}".strip()
        else:
            yield from filter(None, [last])
            last = piece
    yield from filter(None, [last])


def _take_perk(draft: Draft, gear: Gear, piece: Piece) -> bool:
    if _BONUS_BEGINS.match(piece.name) or not piece.name:
        # With no name, each bonus of the list is a perk, called by its own words.
        phrases = _phrases(f"{piece.name} {piece.details.removeprefix(', ')}")
        for phrase in phrases:
            if not _keep(draft, phrase, read_bonus(phrase), piece.where):
                draft.remarks.warn(
                    piece.where, f"{shown(phrase)} was left out: not all of it was understood."
                )
        return True
    if whole := read_bonus(text := f"{piece.name} {piece.details.strip(', ')}"):
        return _keep(draft, text, whole, piece.where)
    details = re.sub(r"^[ ,:]*(?:[-–—] )?", "", piece.details)
    return not gear.modifiers(piece) and _keep(draft, piece.name, read_bonus(details), piece.where)


def _phrases(text: str) -> list[str]:
    phrases: list[str] = []
    for _, part in split_list(text):
        if phrases and not _BONUS_BEGINS.match(part):
            phrases[-1] += f", {part}"
        else:
            phrases.append(part)
    return phrases


def _keep(draft: Draft, name: str, bonus: Bonus | None, where: str) -> bool:
    # The sheet's STR may hold a standing "+1 STR" already.
    if not bonus or (
        not bonus.turns and any(r["stat"] in ATTRIBUTES and "when" not in r for r in bonus.rules)
    ):
        return False
    name = name[: limits.NAME].strip()
    if bonus.turns:
        draft.extend("items", [{"name": name, "rules": bonus.rules, "turns": bonus.turns}])
        draft.remarks.warn(where, f"{shown(name)} lasts a while, so it is an item that can be used once.")
    else:
        draft.extend("perks", [{"name": name, "rules": bonus.rules}])
    _say_what_it_needs(draft, name, bonus.rules, where)
    return True


def _take_item(draft: Draft, gear: Gear, piece: Piece) -> bool:
    """Such as `Buffout x2 (heals 10, +2 STR for 3 turns)`."""
    begins = _BONUS_BEGINS.search(piece.details)
    if not begins or not (bonus := read_bonus(piece.details[begins.start() :])):
        return False
    before = Piece(piece.name, piece.details[: begins.start()], piece.where)
    if gear.is_understood(piece) or not gear.is_understood(before) or not (item := gear.read(before)):
        return False
    draft.extend("items", [item | {"rules": bonus.rules} | ({"turns": bonus.turns} if bonus.turns else {})])
    _say_what_it_needs(draft, piece.name, bonus.rules, piece.where)
    return True


def _say_what_it_needs(draft: Draft, name: str, rules: list[Json], where: str) -> None:
    needs = {
        "scene": "while the option scene, or a house rule's name, says {}",
        "foe": "against a sheet with the keyword {}",
        "weapon": "with a weapon that has {} in its name or its keywords",
    }
    weapons = draft.gear(draft.words.sheet["weapons"]).pieces
    held = {"unarmed", *(word for weapon in weapons for word in weapon.name.lower().split())}
    for word in dict.fromkeys(word for rule in rules for word in rule.get("when", ())):
        owner, _, keyword = word.partition(".")
        if keyword and not (owner == "weapon" and keyword in held):
            draft.remarks.warn(where, f"{shown(name)} counts only {needs[owner].format(shown(keyword))}.")
