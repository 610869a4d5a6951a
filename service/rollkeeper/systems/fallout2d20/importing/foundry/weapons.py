"""An actor's weapons, with their ammunition."""

import re
from collections import Counter

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.base.reading import read, shown
from rollkeeper.base.slots import Takes, slots, squash
from rollkeeper.sheets.remarks import doubt
from rollkeeper.sheets.vocabulary import Vocabulary
from rollkeeper.systems.fallout2d20.importing.foundry.effects import Actor
from rollkeeper.systems.fallout2d20.importing.foundry.export import Export, free_name, whole
from rollkeeper.systems.fallout2d20.importing.foundry.items import warn_of_mods
from rollkeeper.systems.fallout2d20.importing.perks import quality_called
from rollkeeper.systems.fallout2d20.importing.terms import ATTACK_ATTRIBUTE, WEAPON_KEYWORDS, keywords_in
from rollkeeper.systems.fallout2d20.rules.character.ammo import Ammo
from rollkeeper.systems.fallout2d20.rules.character.skills import (
    CREATURE_ATTRIBUTES,
    CREATURE_SKILLS,
    MELEE_SKILLS,
    RANGED_SKILLS,
    Attribute,
    Skill,
    creature_skill,
)
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType, Range, Weapon

_GATLING_SHOTS = 10
_SHOTS_A_CHARGE = 50


def arms(actor: Actor, melee_bonus: int) -> Json:
    """A sheet's `weapons`, and as its `ammo` whatever none of them fires."""
    shots = Counter[str]()
    for item in actor.carrying("ammo"):
        with item.left_out_if_faulty():
            shots[fold(item.name)] += read(Ammo, {"name": item.name, "count": _shots(item)}).count
    weapons = _weapons(actor, melee_bonus, shots)
    ruleset = actor.draft.words.ruleset
    if not ruleset.has("party"):
        return {"weapons": weapons}
    kinds = {fold(weapon["ammoKind"]) for weapon in weapons if "ammoKind" in weapon}
    spare = [item for item in actor.carrying("ammo") if not item.accounted_for][
        : limits.LIST_ITEMS - len(kinds)
    ]
    actor.keep(*spare)
    stocks = {}
    for item in actor.carrying("ammo"):
        goods = _ammo_goods(item) if ruleset.has("trading") and fold(item.name) in shots else {}
        if item in spare or (goods and fold(item.name) in kinds):
            stocks[fold(item.name)] = {"name": item.name, "count": shots[fold(item.name)]} | goods
    return {"weapons": weapons, "ammo": list(stocks.values())}


def _pack(ammo: Export) -> int:
    """The shots in one of it."""
    return (
        ammo.number("charges.max") * _SHOTS_A_CHARGE if ammo.is_on("fusionCore") else ammo.number("shots.max")
    )


def _ammo_goods(ammo: Export) -> Json:
    goods = ammo.goods()
    return goods | {"pack": _pack(ammo)} if goods and 1 < _pack(ammo) <= limits.COUNT else goods


def loose_ammo(ammo: Export) -> Json:
    return {"name": ammo.name, "count": max(1, _pack(ammo))} | _ammo_goods(ammo)


def loose_weapon(item: Export, words: Vocabulary) -> Json:
    """One that nobody carries yet. It fires from its owner's stock of its ammo, or is used up."""
    weapon = _skill(item, {}, bows=True)
    weapon |= {"name": item.name, "damage": _damage(item)} | _handling(item, weapon["skill"], words)
    if item.is_on("naturalWeapon"):
        raise doubt(item.where, "It is part of a creature.")
    if kind := item.text("ammo") or (item.name if item.is_on("consumedOnUse") else None):
        weapon["ammoKind"] = kind
    elif weapon["skill"] not in MELEE_SKILLS:
        item.warn("It names no ammunition and is not consumed on use, so it never runs out.")
    if 1 < (each := item.number("ammoPerShot")) != _spent(weapon):
        weapon["perks"] = [*weapon.get("perks", ()), quality_called(words, "ammo hungry", each)]
    item.warn_of("These are notes for the GM, and are not automated", weapon["notes"])
    warn_of_mods(item)
    return weapon | item.goods()


def _weapons(actor: Actor, melee_bonus: int, shots: Counter[str]) -> list[Json]:
    carried = actor.carrying("weapon")
    actor.leave_out(
        f"A sheet holds {limits.LIST_ITEMS} weapons, so these were left out", carried[limits.LIST_ITEMS :]
    )
    # A skill's item names the attribute that goes with it.
    attributes = {
        squash(item.english_name): item.text("defaultAttribute") for item in actor.carrying("skill")
    }
    bows = actor.draft.words.ruleset.has("bows")
    shared = actor.draft.words.ruleset.has("party")
    found: dict[str, Json] = {}
    users, fired = Counter[str](), set[str | None]()
    for item in carried[: limits.LIST_ITEMS]:
        with item.left_out_if_faulty():
            weapon = _creatures_skill(item) if actor.type == "creature" else _skill(item, attributes, bows)
            weapon |= {"damage": _damage(item)} | _handling(item, weapon["skill"], actor.draft.words)
            weapon |= {"name": free_name(item.name, found), "ammo": _ammo(actor, item, weapon, shots)}
            # A weapon whose shots were rescaled counts in other units, and so keeps its own.
            kind = item.text("ammo")
            if shared and fold(kind) in shots and weapon["ammo"] == shots[fold(kind)]:
                weapon["ammoKind"] = kind
            if actor.draft.words.ruleset.has("trading"):
                weapon |= item.goods() | ({"natural": True} if item.is_on("naturalWeapon") else {})
            read(Weapon, weapon)
            found[fold(weapon["name"])] = weapon
            actor.keep(item)
            fired.add(fold(kind) if weapon["ammo"] is not None else None)
            if (quantity := whole(item.get("quantity"))) not in (None, 1) and not _is_used_up(item, shots):
                item.warn(f"Its quantity is {quantity}, but the sheet has one of it.")
            # An NPC rolls what is typed, and nothing adds to it in Foundry.
            actor.draft.totals["attack", weapon["name"]] = int(actor.is_npc)
            users[kind] += "ammoKind" not in weapon
            item.warn_of("These are notes for the GM, and are not automated", weapon["notes"])
            warn_of_mods(item)
            if melee_bonus and weapon["skill"] in MELEE_SKILLS and item.text("weaponType") == "custom":
                item.warn("It gets the melee bonus here, which Foundry does not add to a custom weapon.")
    for ammo, sharing in users.items():
        if sharing > 1 and shots[fold(ammo)]:
            actor.warn(f"{sharing} weapons share {shown(ammo)}, and each was given all of it.")
    actor.keep(*(ammo for ammo in actor.carrying("ammo") if fold(ammo.name) in fired))
    return list(found.values())


def _skill(item: Export, attributes: dict[str, str], bows: bool) -> Json:
    custom = item.text("weaponType") == "custom"
    path = "skill" if custom else "weaponType"
    if item.text(path) == "bows":
        if bows:
            return {"skill": Skill.ATHLETICS}
        raise doubt(item.where, "a bow attacks with Athletics, which a weapon in version 1 cannot.")
    skill = slots(Weapon)["skill"].choose(item.text(path))
    if skill not in (*MELEE_SKILLS, *RANGED_SKILLS, *[Skill.ATHLETICS] * bows) or skill in CREATURE_SKILLS:
        raise doubt(item.where, f"system.{path} is {shown(item.get(path))}, which is no weapon skill.")
    named = (custom and item.text("attribute")) or attributes.get(squash(skill))
    if not named:
        return {"skill": skill}
    attribute = Attribute.LCK if named == "luc" else slots(Weapon)["attribute"].choose(named)
    if attribute is None or attribute in CREATURE_ATTRIBUTES:
        raise doubt(item.where, f"its attribute is {shown(named)}, which a character does not have.")
    return {"skill": skill, "attribute": None if attribute == ATTACK_ATTRIBUTE[Skill(skill)] else attribute}


def _creatures_skill(item: Export) -> Json:
    choose, kind = slots(Weapon)["skill"].choose, item.text("weaponType")
    skill = choose(item.text("creatureSkill")) or (Skill.GUNS if kind == "bows" else choose(kind))
    if not skill:
        named = shown(item.get("creatureSkill"))
        raise doubt(item.where, f"system.creatureSkill is {named}, and not melee, guns or other.")
    by_mind = item.text("creatureAttribute") == Attribute.MIND
    return {
        "skill": skill if skill in CREATURE_SKILLS else creature_skill(Skill(skill)),
        "attribute": Attribute.MIND if by_mind else None,
    }


def _damage(item: Export) -> int:
    rating, written = item.required("damage.rating"), item.get("tear") or 0
    if (wear := whole(written)) is None:
        item.warn(f"Its wear and tear, {shown(written)}, is no number and was left out.")
    if not wear:
        return rating
    if wear >= rating:
        raise doubt(item.where, "wear and tear has broken it.")
    item.warn(f"Wear and tear takes its damage from {rating} to {rating - wear}.")
    return rating - wear


def _handling(item: Export, skill: str, known: Vocabulary) -> Json:
    fields = slots(Weapon)
    types = [kind for kind in DamageType if item.is_on(f"damage.damageType.{kind}")]
    if not types:
        item.warn("There is no damage type, so it deals physical damage.")
    reach = fields["range"].choose(written := item.text("range"))
    if not reach and (written or skill not in MELEE_SKILLS):
        item.warn(f"Its range, {shown(written)}, was not understood, and counts as close.")
    weapon: Json = {
        "types": types or [DamageType.PHYSICAL],
        "range": reach or Range.CLOSE,
        # Mods can take it below 0.
        "fireRate": max(0, item.number("fireRate")),
        "notes": [],
    }
    for key, path in (("effects", "damage.damageEffect"), ("qualities", "damage.weaponQuality")):
        weapon[key] = {}
        # A rank is 1 even when its effect is off.
        for theirs in [name for name in item.names_in(path) if item.is_on(f"{path}.{name}.value")]:
            name, rank = theirs.removesuffix("_x"), item.number(f"{path}.{theirs}.rank")
            if slot := fields[key].inner.get(squash(name)):
                weapon[key][slot.key] = True if slot.takes is Takes.FLAG else rank or 1
            elif perk := quality_called(known, name, rank if name != theirs else None):
                weapon.setdefault("perks", []).append(perk)
            elif name in WEAPON_KEYWORDS and known.has_perks:
                weapon.setdefault("keywords", []).append(name)
            else:
                words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()
                weapon["notes"].append(words + (f" {rank}" if name != theirs else ""))
    if item.english_name != item.name and known.has_perks:
        # Perks know a shotgun by its English name.
        weapon["keywords"] = keywords_in(" ".join([*weapon.get("keywords", ()), item.english_name]))
    if skill in MELEE_SKILLS and weapon["range"] != Range.CLOSE and not weapon["qualities"].get("thrown"):
        item.warn(f"Its range is {reach}, but with a melee skill it reaches only its own zone.")
    return weapon


def _shots(ammo: Export) -> int:
    quantity, full, open_one = ammo.number("quantity"), _pack(ammo), ammo.number("shots.current")
    if quantity <= 0:
        return 0
    if ammo.is_on("fusionCore"):
        return (quantity - 1) * full + min(open_one, full)
    return (quantity - 1) * full + open_one if full else quantity


def _is_used_up(item: Export, shots: Counter[str]) -> bool:
    """Before `consumedOnUse`, a grenade named itself as its ammunition."""
    name = fold(item.text("ammo"))
    return name not in shots and (name == fold(item.name) if name else item.is_on("consumedOnUse"))


def _ammo(actor: Actor, item: Export, weapon: Json, shots: Counter[str]) -> int | None:
    name = item.text("ammo")
    if _is_used_up(item, shots):
        return max(0, 1 if (quantity := item.maybe("quantity")) is None else quantity)
    if not name:
        if not actor.is_npc and weapon["skill"] not in MELEE_SKILLS:
            item.warn("It names no ammunition and is not consumed on use, so it never runs out.")
        return None
    if not (left := shots[fold(name)]):
        # Foundry lets an NPC fire without any.
        outcome = "its shots are not counted" if actor.is_npc else "it has no shots"
        item.warn(f"No {shown(name)} is carried, so {outcome}.")
        return None if actor.is_npc else 0
    if actor.is_npc:
        item.warn(
            f"It runs out after the {left} {shown(name)} carried. Foundry does not spend an NPC's ammo."
        )
    each, spent = item.number("ammoPerShot"), _spent(weapon)
    return left if each <= 1 or each == spent else left // each * spent


def _spent(weapon: Json) -> int:
    """The rules spend one shot an attack, a Gatling's ten, or what Ammo-Hungry says."""
    hunger = (perk["rank"] for perk in weapon.get("perks", ()) if squash(perk["name"]) == "ammohungry")
    return next(hunger, _GATLING_SHOTS if weapon["qualities"].get("gatling") else 1)
