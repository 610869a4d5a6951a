"""What an actor is, the state that it is in, and its perks and abilities."""

import re

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.slots import squash
from rollkeeper.systems.fallout2d20.importing.foundry.effects import Actor
from rollkeeper.systems.fallout2d20.importing.foundry.export import Export, whole
from rollkeeper.systems.fallout2d20.importing.perks import add_perk
from rollkeeper.systems.fallout2d20.importing.terms import ABILITY_FIELDS, keywords_in, origin_in
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Anatomy
from rollkeeper.systems.fallout2d20.rules.character.sheet import Origin, Rank
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType

_PERKS = ("perk", "trait", "special_ability")
_ABILITIES = (*_PERKS, "addiction", "disease")

_ANATOMIES = {
    "humanoid": Anatomy.HUMANOID,
    "robot": Anatomy.HANDY,
    "quadruped": Anatomy.QUADRUPED,
    "flyingInsect": Anatomy.INSECT,
}
_IMMUNITIES = {f"immuneto{kind}": kind for kind in DamageType}
# What these change is already in a creature's stored numbers.
_CREATURE_CATEGORIES = ("mighty", "legendary")
_USUAL_COMPLICATION = 20
_HIGHEST_RANK = 30


def nature(actor: Actor) -> Json:
    abilities = {squash(item.english_name) for item in actor.carrying(*_ABILITIES)}
    body_type, origin = actor.text("bodyType"), actor.text("origin")
    if body_type and body_type not in _ANATOMIES:
        actor.warn(f"The body type {shown(body_type)} was not understood, and counts as humanoid.")
    nature: Json = {"anatomy": _ANATOMIES.get(body_type, Anatomy.HUMANOID)} | (origin_in(origin) or {})
    for name, fields in ABILITY_FIELDS.items():
        nature |= fields if name in abilities else {}
    if actor.type == "robot" or body_type == "robot":
        nature |= {"origin": Origin.ROBOT, "anatomy": Anatomy.HANDY}
    if origin and "origin" not in nature and actor.type != "creature":
        actor.warn(f"The origin {shown(origin)} was not understood, and counts as human.")
    if actor.is_npc and actor.draft.words.has_perks:
        nature["keywords"] = keywords_in(f"{origin} {actor.text('keywords')}")
    return nature | {"rank": _rank(actor), "immunities": _immunities(actor, abilities)}


def _rank(actor: Actor) -> str | None:
    category = actor.text("category").lower() if actor.is_npc else ""
    if category in tuple(Rank):
        return category
    if category and category not in _CREATURE_CATEGORIES:
        actor.warn(f"The category {shown(category)} has no rules here, and counts as normal.")
    return None


def _immunities(actor: Actor, abilities: set[str]) -> list[DamageType]:
    found = []
    for name, kind in _IMMUNITIES.items():
        # Older creatures have the word in place of their DR.
        ticked = actor.is_on(f"immunities.{kind}") or is_immune(actor.stored(f"resistance.{kind}.value"))
        if name in abilities and not ticked:
            actor.warn(f"An ability makes it immune to {kind}, though that is not ticked on its sheet.")
        if name in abilities or ticked:
            found.append(kind)
    return found


def is_immune(resistance: object) -> bool:
    return isinstance(resistance, str) and resistance.strip().lower() == "immune"


def condition(actor: Actor) -> Json:
    troubles = [status for status in actor.statuses if status != "prone"]
    for name in ("fatigue", "intoxication"):
        if actor.is_on(f"conditions.{name}"):
            troubles.append(f"{name} {whole(actor.get(f'conditions.{name}'))}")
    if (lowest := whole(actor.get("complication"))) not in (None, _USUAL_COMPLICATION) and not _widening(
        actor
    ):
        troubles.append(f"complications from {lowest}")
    if written := actor.text("injuries"):
        troubles.append(f"injuries: {written}")
    actor.warn_of("These conditions were left out", troubles)
    return {
        "radiation": actor.number("radiation"),
        "luckPoints": actor.maybe("luckPoints"),
        "prone": "prone" in actor.statuses,
    }


def notes(actor: Actor) -> list[str]:
    modules = [item for item in actor.carrying("robot_mod") if item.is_on("equipped")]
    abilities = [
        item for item in actor.carrying(*_ABILITIES) + modules if item.name and not _is_perk(actor, item)
    ][: limits.LIST_ITEMS]
    actor.keep(*abilities)
    unruled = [item for item in abilities if squash(item.english_name) not in ABILITY_FIELDS | _IMMUNITIES]
    actor.warn_of("These are notes for the GM, and only their Active Effects count", map(_with_rank, unruled))
    return [_with_rank(item) for item in abilities]


def _is_perk(actor: Actor, item: Export) -> bool:
    words, name = actor.draft.words, item.english_name
    is_field = squash(name) in ABILITY_FIELDS | _IMMUNITIES and not words.entry("perks", name)
    return words.has_perks and item.type in _PERKS and bool(name) and not is_field


def add_perks(actor: Actor) -> None:
    draft, entries = actor.draft, []
    for item in (item for item in actor.carried if _is_perk(actor, item)):
        # Players add the level at which they took it, as in "Toughness (3)".
        bare = re.sub(r" ?\([^()]*+\)$", "", item.english_name)
        entry, rank = draft.words.entry("perks", bare), whole(item.get("rank.value"))
        add_perk(draft, bare if entry else item.name, min(max(rank or 1, 1), _HIGHEST_RANK), item.where)
        actor.keep(item)
        entries.append(entry or {})
        if entry and "rules" in entry and item.type == "perk" and (rank == 0 or bare != item.english_name):
            item.warn(
                f"It counts as {shown(bare)} at rank {rank or 1}"
                + ", though its rank is 0" * (rank == 0)
                + "."
            )
    # Whoever is Heavy Handed may have typed its 19 on the sheet.
    rules = (rule for entry in entries for rule in entry.get("rules", ()))
    wider = _widening(actor) - sum(rule["add"] for rule in rules if rule["stat"] == "complicationRange")
    if wider > 0:
        draft.extend(
            "perks", [{"name": "Complications", "rules": [{"stat": "complicationRange", "add": wider}]}]
        )


def _widening(actor: Actor) -> int:
    lowest = whole(actor.get("complication")) or _USUAL_COMPLICATION
    return (
        _USUAL_COMPLICATION - lowest
        if actor.draft.words.has_perks and 0 < lowest < _USUAL_COMPLICATION
        else 0
    )


def _with_rank(ability: Export) -> str:
    rank = whole(ability.get("rank.value")) or 0
    return f"{ability.name} (rank {rank})" if rank > 1 else ability.name
