"""Ammo as people list it, and which gun fires which."""

import re

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.gear import split_list
from rollkeeper.sheets.pairs import Pair
from rollkeeper.systems.fallout2d20.rules.character.skills import Skill

_SHOTS = r"(?:rounds?|shots?|rds|bullets?|ammo|left)"
_COUNT = rf"(?P<count>\d{{1,9}})(?:[.,]00?)?(?: ?{_SHOTS})?"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"[x×]? ?{_COUNT}",
        rf"(?P<name>.+?)(?: ?[(\[:=] ?| [-–—] | |(?=×))"
        rf"(?:[x×]|(?:quantity|qty|count|amount|{_SHOTS}):?)? ?{_COUNT}[)\]]?",
        rf"{_COUNT}(?: ?[x×] ?| of | (?!mm\b))\(?(?P<name>[^()]+)\)?",
        r"(?P<name>[^(\[:]+)",
    )
]
_GUNS = (Skill.SMALL_GUNS, Skill.BIG_GUNS, Skill.ENERGY_WEAPONS, Skill.GUNS, Skill.ATHLETICS)
# The words of a kind's name that do not tell it from another.
_COMMON = {"round", "shot", "bullet", "ammo", "ammunition", "shell", "cartridge", "cal", "caliber", "magnum"}
_ENERGY = {"fusion", "cell", "core", "plasma", "gamma", "cryo", "energy"}


def read_ammo(draft: Draft, pair: Pair, where: str) -> None:
    """`10mm x12, 6 shotgun shells`. A kind or a count that stands alone waits for `load_weapons`."""
    stocks: list[Json] = []
    for _, text in split_list(re.sub(r"(?<=\d),(?=\d{3}\b(?! ?[x×]))", "", pair.value)):
        draft.remarks.count(1 + len(text) // 8)
        forms = (form.fullmatch(text.rstrip(".")) for form in _FORMS if len(text) <= limits.NAME)
        if not (found := next(filter(None, forms), None)):
            draft.remarks.unread(where, text)
            continue
        stock = {
            key: int(word) if key == "count" else word.strip() for key, word in found.groupdict().items()
        }
        if stock.keys() == {"count"} and stocks and stocks[-1].keys() == {"name"}:
            stocks[-1] |= stock
        else:
            stocks.append(stock)
    draft.extend("ammo", stocks)


def load_weapons(sheet: Json, draft: Draft) -> None:
    """Give each gun its kind of the sheet's ammo, and say of any gun that is left without."""
    listed, weapons = sheet.get("ammo", []), sheet.get("weapons", [])
    if max(len(listed), len(weapons)) > limits.LIST_ITEMS:
        # `join` refuses it next.
        return
    stocks = [stock for stock in listed if {"name", "count"} <= stock.keys()]
    guns = [
        gun for gun in weapons if gun.get("skill") in _GUNS and "ammo" not in gun and not gun.get("ammoKind")
    ]
    for weapon in weapons:
        _match_its_kind(weapon, stocks, draft)
    for gun in guns:
        own = _words(gun.get("name")).union(*map(_words, gun.get("notes", ())))
        if len(fitting := [stock for stock in stocks if set() < _words(stock["name"]) <= own]) == 1:
            gun["ammoKind"] = fitting[0]["name"]
    fired = [weapon.get("ammoKind") for weapon in weapons]
    spare = [stock for stock in listed if "count" in stock and stock.get("name", "") not in fired]
    _pair_in_order([gun for gun in guns if not gun.get("ammoKind")], spare, draft)
    if listed:
        sheet["ammo"] = stocks
        endless = (gun.get("name") for gun in guns if "ammo" not in gun and not gun.get("ammoKind"))
        heading = "A gun that names no ammo never runs out. Add its kind, as in (ammo 10mm), to each of"
        draft.remarks.warn_of(draft.where, heading, map(str, endless))
    halves = (stock for stock in listed if stock not in stocks and ("count" not in stock or stock in spare))
    heading = "Ammo needs a kind and a count, as in 10mm x12, so these were left out"
    draft.remarks.warn_of(draft.where, heading, (str(s.get("name", s.get("count"))) for s in halves))


def _words(name: object) -> set[str]:
    """`.38 Rounds` and `38` are one kind."""
    text = re.sub(r"(?<=\d) (?=mm\b)", "", str(name)[: limits.NAME].lower())
    return {word.removesuffix("s") for word in re.findall(r"\d++(?:\.\d++)?\w*+|\w++", text)} - _COMMON


def _match_its_kind(weapon: Json, stocks: list[Json], draft: Draft) -> None:
    if not (kind := weapon.get("ammoKind")):
        return
    alike = [stock["name"] for stock in stocks if _words(stock["name"]) == _words(kind)]
    if alike:
        weapon["ammoKind"] = kind if kind in alike else alike[0]
    elif "ammo" not in weapon and not any(
        "ammo" in other and other.get("ammoKind") == kind for other in draft.values["sheet", "weapons"]
    ):
        del weapon["ammoKind"]
        message = f"No {shown(kind)} is counted, so {shown(weapon.get('name'))} never runs out."
        draft.remarks.warn(draft.where, message)


def _is_for_another_gun(stock: set[str], gun: set[str]) -> bool:
    calibres = {word for word in gun if word[0].isdigit()}
    return "shotgun" in stock - gun or bool(calibres - stock)


def _pair_in_order(guns: list[Json], spare: list[Json], draft: Draft) -> None:
    """Only where there are as many guns as kinds that could fit them. What is paired leaves `spare`."""
    counts = [stock for stock in spare if "name" not in stock]
    groups = (
        [(guns, counts)]
        if counts
        else [
            (
                [gun for gun in guns if (gun["skill"] == Skill.ENERGY_WEAPONS) == energy],
                [stock for stock in spare if bool(_words(stock["name"]) & _ENERGY) == energy],
            )
            for energy in (True, False)
        ]
    )
    for unfed, stocks in groups:
        for gun, stock in zip(unfed, stocks, strict=True) if len(unfed) == len(stocks) else ():
            if "name" in stock and _is_for_another_gun(_words(stock["name"]), _words(gun.get("name"))):
                continue
            gun |= {"ammoKind": stock["name"]} if "name" in stock else {"ammo": stock["count"]}
            spare.remove(stock)
            shots = f"{stock['count']} {shown(stock['name']) if 'name' in stock else 'shots'}"
            message = f"{shown(gun.get('name'))} was taken to fire the {shots}, and runs out after them."
            draft.remarks.warn(draft.where, message)
