"""An actor's consumables, and what it carries that a sheet has no place for."""

from textwrap import shorten

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import read, shown
from rollkeeper.sheets.library.foundry import plain_text
from rollkeeper.sheets.vocabulary import Vocabulary
from rollkeeper.systems.fallout2d20.importing.foundry.effects import Actor
from rollkeeper.systems.fallout2d20.importing.foundry.export import Export, whole
from rollkeeper.systems.fallout2d20.importing.perks import catalogued
from rollkeeper.systems.fallout2d20.importing.terms import medicine_called
from rollkeeper.systems.fallout2d20.rules.care.items import STIMPAK_HP
from rollkeeper.systems.fallout2d20.rules.character.sheet import Item, ItemKind

# What has a price and a weight, and no rules here.
ODDMENTS = ("miscellany", "books_and_magz", "weapon_mod", "apparel_mod", "robot_mod", "object_or_structure")
# A hundred of them still fit on a sheet.
_LONGEST_NOTE = 240
_CONSUMABLE_TYPES = {"food": ItemKind.FOOD, "beverage": ItemKind.DRINK, "chem": ItemKind.CHEM}
# What an actor has besides its items, and a sheet has no field for.
_WITHOUT_A_FIELD = (
    *("materials.junk", "materials.common", "materials.uncommon", "materials.rare"),
    *("butchery.common", "butchery.uncommon", "butchery.rare"),
    *("currency.other", "wealth", "trait", "biography", "description", "chemDoses", "readMagazines"),
    *("conditions.hunger", "conditions.thirst", "conditions.sleep", "conditions.alcoholic"),
)
# In pounds. A world may change them, and an export does not say so.
_CARRIED, _CARRIED_FOR_STR = 150, 10
_MATERIAL_WEIGHTS = {"junk": 2, "common": 1, "uncommon": 1, "rare": 1}


def consumables(actor: Actor) -> list[Json]:
    found: list[Json] = []
    words, partly, carried = actor.draft.words, [], actor.carrying("consumable")
    if words.ruleset.has("trading"):
        carried += (item for item in actor.carrying(*ODDMENTS) if not item.is_on("equipped"))
    meat = [item for item in carried if actor.type == "creature" and item.is_on("butchery")]
    actor.leave_out("These come from butchering it, and were left out", meat)
    for item in (item for item in carried if not item.accounted_for):
        with item.left_out_if_faulty():
            if (fields := item_of(item, words)) is None or len(found) == limits.LIST_ITEMS:
                continue
            read(Item, fields)
            found.append(fields)
            actor.keep(item)
            if does_more(item, fields, words):
                partly.append(item.name)
    actor.warn_of("All that these do besides healing is left to the GM", partly)
    actor.leave_out("These consumables were left out", carried)
    return found


def does_more(item: Export, fields: Json, words: Vocabulary) -> bool:
    """Whether it has an effect that no rule here gives."""
    wordy = plain_text(item.get("effect")) or item.is_on("irradiated") or item.is_on("radiation")
    known = "name" not in fields or words.entry("chems", item.english_name)
    return not known and bool(wordy or fields["kind"] is ItemKind.CHEM)


def item_of(item: Export, words: Vocabulary) -> Json | None:
    fields = _consumable(item, words) if item.type == "consumable" else None
    if not words.ruleset.has("trading"):
        return fields
    count = 1 if (quantity := item.maybe("quantity")) is None else quantity
    if not fields and (sort := item.text("consumableType")) not in ("", "other"):
        item.warn(f"system.consumableType is {shown(sort)}, which is unknown, so it has no rules.")
    fields = fields or {
        "kind": ItemKind.MISC,
        "count": count,
        "heal": item.number("hp") or None,
        "name": item.name,
    }
    # Foundry ticks the box on chems too, and does nothing with it.
    irradiated = item.is_on("irradiated") and fields["kind"] in (ItemKind.FOOD, ItemKind.DRINK)
    said = f"{'Irradiated. ' * irradiated}{plain_text(item.get('effect'))}".strip()
    note = (
        {"note": shorten(said, _LONGEST_NOTE, placeholder="…")}
        if said and does_more(item, fields, words)
        else {}
    )
    return fields | item.goods() | note


def _consumable(item: Export, words: Vocabulary) -> Json | None:
    count, heal = 1 if (quantity := item.maybe("quantity")) is None else quantity, item.number("hp") or None
    if kind := medicine_called(item.english_name):
        return {"kind": kind, "count": count, "heal": None if heal == STIMPAK_HP.get(kind, heal) else heal}
    if chem := catalogued(words, "chems", item.english_name):
        # The catalogue has the HP that come with a higher maximum, so only a salve heals besides.
        heals = "heal" in (words.entry("chems", chem) or {})
        return {"kind": ItemKind.CHEM, "count": count, "heal": heal if heals else None, "name": chem}
    if kind := _CONSUMABLE_TYPES.get(item.text("consumableType")):
        return {"kind": kind, "count": count, "heal": heal, "name": item.name}
    return None


def warn_of_mods(item: Export) -> None:
    """A mod's numbers are already in its item's. What it does besides is prose."""
    mods = (item.get(f"mods.{key}") for key in item.names_in("mods"))
    fitted = (Export(mod, item.remarks) for mod in mods if isinstance(mod, dict))
    wordy = (m for m in fitted if m.is_on("attached") and (m.text("effect") or m.text("modEffects.effect")))
    item.warn_of("What these mods do besides changing its numbers is left to the GM", (m.name for m in wordy))


def warn_of_the_rest(actor: Actor) -> None:
    """Call it when the sheet has taken all that it can."""
    actor.leave_out("These are stashed, and were left out", (i for i in actor.items if i.is_on("stashed")))
    spare = (
        item for item in actor.carrying("apparel", "robot_armor", "robot_mod") if not item.is_on("equipped")
    )
    actor.leave_out("These are not worn, and were left out", spare)
    actor.leave_out("A sheet has no place for these, which were left out", actor.items)
    filled = (path for path in _WITHOUT_A_FIELD if actor.stored(path) and actor.stored(path) != "0")
    actor.warn_of("These fields were left out", filled)
    if not (actor.is_npc or actor.draft.words.ruleset.has("apparel")) and (load := _load(actor)) > (
        limit := _limit(actor)
    ):
        actor.warn(f"It carries {load:g} lb, over the usual limit of {limit:g}. That is left to the GM.")


def carry_bonus(actor: Actor) -> int | None:
    return (whole(actor.get("carryWeight.mod")) or None) if actor.draft.words.ruleset.has("apparel") else None


def _load(actor: Actor) -> float:
    # Powered armor carries itself.
    borne = (item for item in actor.carried if not item.is_on("powerArmor.powered"))
    materials = sum(_amount(actor, f"materials.{kind}") * each for kind, each in _MATERIAL_WEIGHTS.items())
    return materials + sum(_amount(item, "weight") * _amount(item, "quantity") for item in borne)


def _limit(actor: Actor) -> float:
    limit = _CARRIED + _amount(actor, "carryWeight.mod")
    if actor.type != "robot":
        return limit + _CARRIED_FOR_STR * actor.number("attributes.str.value")
    return limit + sum(
        _amount(item, "carry") for item in actor.carrying("robot_armor") if item.is_on("equipped")
    )


def _amount(export: Export, path: str) -> float:
    try:
        return float(export.get(path))
    except (TypeError, ValueError, OverflowError):
        return 0
