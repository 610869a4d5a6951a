"""An actor as a Fallout 2d20 sheet."""

from rollkeeper.base.model import Json
from rollkeeper.base.reading import read, shown
from rollkeeper.base.refusal import Refusal
from rollkeeper.base.slots import slots, squash
from rollkeeper.rules.state.modifiers import working
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.remarks import doubt
from rollkeeper.systems.fallout2d20.importing.foundry import body, earnings, items, traits, weapons
from rollkeeper.systems.fallout2d20.importing.foundry.effects import Actor
from rollkeeper.systems.fallout2d20.importing.foundry.export import dig
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.sheet import Sheet
from rollkeeper.systems.fallout2d20.rules.numbers import POWER_ARMOR_STR

_TYPES = ("character", "robot", "npc", "creature")
_ATTRIBUTES = {key: key for key in ("str", "per", "end", "cha", "int", "agi")} | {"lck": "luc"}
_STATS = {
    "maxHp": "health.max",
    "defense": "defense.value",
    "initiative": "initiative.value",
    "meleeBonus": "meleeDamage.value",
}
_RESTED_HP = 2


def is_actor(document: Json) -> bool:
    old = document.get("data")
    is_old = isinstance(old, dict) and any(isinstance(old.get(key), dict) for key in ("attributes", "body"))
    return "type" in document and (is_old or isinstance(document.get("system"), dict))


def read_actor(document: Json, draft: Draft) -> None:
    actor = Actor(document, draft)
    if actor.type not in _TYPES:
        raise doubt(
            actor.where, f"The type is {shown(actor.type)}. Export a character, robot, npc or creature."
        )
    sheet = _scores(actor)
    plain = _without_bonuses(actor, sheet)
    sheet |= traits.nature(actor) | traits.condition(actor)
    sheet |= _stored(actor) if actor.is_npc else _derived(actor, plain)
    sheet |= {
        **body.protection(actor, sheet["anatomy"]),
        "hp": _health(actor, sheet, plain),
        "injuries": body.injuries(actor, sheet["anatomy"]),
        **weapons.arms(actor, sheet.get("meleeBonus", plain.melee_bonus) or 0),
        "items": items.consumables(actor),
        "carryBonus": items.carry_bonus(actor),
        "notes": traits.notes(actor),
        **earnings.earnings(actor, sheet.get("level", 0)),
    }
    if dig(sheet, "powerArmor.powered") and sheet.get("str", POWER_ARMOR_STR) != POWER_ARMOR_STR:
        actor.warn(f"In power armor, STR counts as {POWER_ARMOR_STR}, though Foundry shows {sheet['str']}.")
    draft.values |= {("sheet", key): value for key, value in sheet.items() if value is not None}
    traits.add_perks(actor)
    items.warn_of_the_rest(actor)
    actor.warn_of_unapplied()
    draft.values |= {("npc",): actor.is_npc} | ({("name",): actor.name} if actor.name else {})


def _level(actor: Actor) -> Json:
    """An NPC's numbers are stored, so it can fight without one."""
    if actor.is_npc and actor.maybe("level.value") is None:
        actor.warn("level.value is empty, so no XP was worked out for it.")
        return {}
    return {"level": actor.required("level.value")}


def _scores(actor: Actor) -> Json:
    level = _level(actor)
    if actor.type == "creature":
        under = "attributes." if actor.get("attributes.body") else ""
        scores = {key: actor.required(f"{under}{key}.value") for key in ("body", "mind")}
        return (
            level | scores | {key: actor.number(f"{under}{key}.value") for key in ("melee", "guns", "other")}
        )
    known, skills, tags = slots(Sheet)["skills"].inner, {}, []
    for item in actor.carrying("skill"):
        if (skill := known.get(squash(item.english_name))) and skill.key not in skills:
            skills[skill.key] = item.number("value")
            tags += [skill.key] * item.is_on("tag")
            actor.keep(item)
        else:
            actor.leave_out("This skill is unknown or repeated, and was left out", [item])
    scores = {key: actor.required(f"attributes.{theirs}.value") for key, theirs in _ATTRIBUTES.items()}
    return level | scores | {"skills": skills, "tags": tags}


def _without_bonuses(actor: Actor, scores: Json) -> Fighter:
    """Someone with the same attributes and level, to ask the rules about."""
    try:
        return Fighter(id=0, name="Someone", side="", npc=False, sheet=read(Sheet, scores))
    except Refusal as refusal:
        raise doubt(actor.where, refusal.message) from None


def _typed(actor: Actor) -> dict[str, int | None]:
    """Older versions have some of these under `base`."""
    typed = {key: actor.maybe(path) for key, path in _STATS.items()}
    typed["meleeBonus"] = actor.maybe("meleeDamage.base") or typed["meleeBonus"]
    if not typed["defense"] and (base := actor.maybe("defense.base")):
        typed["defense"] = base
    return typed


def _stored(actor: Actor) -> Json:
    stored = _typed(actor)
    if not stored["maxHp"]:
        actor.warn("health.max is not filled in, so the maximum HP is worked out by the rules.")
    for key in ("defense", "initiative"):
        if stored[key] == 0:
            actor.warn(f"{_STATS[key]} is 0, which was kept. Check that it was filled in.")
    return stored | {"maxHp": stored["maxHp"] or None}


def _derived(actor: Actor, plain: Fighter) -> Json:
    """Foundry works these out for a player's character as it loads, and stores zeros."""
    usual = {
        "maxHp": plain.full_hp,
        "defense": working(*plain.defense()).total,
        "initiative": plain.initiative.total,
        "meleeBonus": plain.melee_bonus,
    }
    # Until the system had bonuses, players typed the totals, and a new character's maximum was 1.
    if actor.stored("health.mod") is not None and actor.stored("health.bonus") is None:
        return {key: value for key, value in _typed(actor).items() if value and (key, value) != ("maxHp", 1)}
    rested = actor.is_on("conditions.tinkeredWith" if actor.type == "robot" else "conditions.wellRested")
    derived = {}
    for key, path in _STATS.items():
        bonus = actor.number(f"{path.partition('.')[0]}.bonus") + _RESTED_HP * (rested and key == "maxHp")
        total = max(0, actor.derived(path, usual[key] + bonus))
        # Only what was added by hand or by an effect may stand for a perk.
        actor.draft.totals[key,] = max(0, total - usual[key] - _RESTED_HP * (rested and key == "maxHp"))
        if total != usual[key]:
            derived[key] = total
        # A world can switch the working-out off, and an export does not say so.
        shows = total - actor.number("radiation") * (key == "maxHp")
        if (stored := actor.stored(path)) and stored != shows:
            actor.warn(f"{path} is stored as {shown(stored)}, but works out to {shows}, which was used.")
    return derived


def _health(actor: Actor, sheet: Json, plain: Fighter) -> int | None:
    hp, most = actor.maybe("health.value"), sheet.get("maxHp") or plain.full_hp
    # Foundry takes radiation off a maximum that it works out, but not off one that was typed.
    typed = sheet.get("maxHp") and ("maxHp",) not in actor.draft.totals
    most -= 0 if typed and most != plain.full_hp else sheet["radiation"]
    if hp is not None and hp <= 0:
        actor.warn(f"health.value is {hp}, so this combatant joins unable to fight.")
    if hp is not None and hp > most:
        actor.warn(f"health.value is {hp}, over the maximum, and was lowered to {most}.")
    if hp is None or (hp >= most and not (typed and sheet["radiation"])):
        return None
    return max(min(hp, most), 0)
