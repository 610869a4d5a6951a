"""Damage, injuries and their cures, in words."""

import re

from rollkeeper.systems.fallout2d20.rules.care import items, repairs
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location
from rollkeeper.systems.fallout2d20.rules.character.sheet import ItemKind
from rollkeeper.systems.fallout2d20.rules.combat import damage, hits, injuries, persistent
from rollkeeper.systems.fallout2d20.rules.combat.damage import Harm
from rollkeeper.systems.fallout2d20.rules.turn import movement
from rollkeeper.systems.fallout2d20.words.turns import counted, faces, rerolls
from rollkeeper.views.words.sentence import Sentence, describe, named, sum_of, words
from rollkeeper.views.words.things import thing_name

_HARMS = {
    Harm.HIT: "The hit",
    Harm.SPREAD: "Spread",
    Harm.BURST: "The Burst",
    Harm.BLAST: "The Blast",
    Harm.RADIOACTIVE: "Radioactivity",
    Harm.PERSISTENT: "Persistent damage",
    Harm.BLEEDING: "Bleeding",
    Harm.GM: "Damage",
    Harm.ARC: "The Arc",
    Harm.PERK: "Damage",
}
_INJURY_CAUSES = {
    "critical": " by the critical hit",
    "dropped": " on dropping to 0 HP",
    "dying": " while dying",
}
_ITEMS = {kind.value: f"a {words(kind)}" for kind in ItemKind} | {
    kind.value: thing_name(kind) for kind in (ItemKind.RAD_AWAY, ItemKind.DILUTED_RAD_AWAY, ItemKind.FOOD)
}


def _part(name: str, location: Location) -> str:
    return f"{named(name)}'s {re.sub(r'(?=[1-3])', ' ', words(location))}"


@describe.register
def _(e: damage.DamageRolled) -> Sentence:
    roll = e.combat_roll
    what = {Harm.BLEEDING: "bleeding", Harm.PERSISTENT: "Persistent damage"}.get(e.harm, "damage")
    effects = f", with {counted(roll.effects, 'Effect')}" if roll.effects and e.harm is Harm.HIT else ""
    vicious = f" Vicious adds {roll.effects}." if roll.vicious and roll.effects else ""
    working = (
        f"Combat dice: {sum_of(roll.dice)}, showing {faces(roll.faces)}.{rerolls(roll.rerolls)}{vicious}"
    )
    return Sentence(f"{named(e.actor)} rolls {roll.total} {what}{effects}.", working)


@describe.register
def _(e: damage.Struck) -> Sentence:
    where = _part(e.target, e.hit_location) if e.hit_location else named(e.target)
    amount = f"{e.amount} {e.harm_type}" if e.harm_type else f"{e.amount}"
    result = f"{amount}, but they are immune" if e.immune else amount
    if e.dr:
        result = f"{amount} less DR {e.dr.total} is {e.to_piece or e.dealt}"
    if e.to_piece:
        result += ", which the power armor takes"
    working = [
        f"Location: d20 {e.location_die}." if e.location_die else "",
        f"Cover dice: {faces(e.cover_dice)}." if e.cover_dice else "",
        f"DR: {sum_of(e.dr).replace('dr', 'base', 1)}." if e.dr and len(e.dr.terms) > 1 else "",
    ]
    headline = f"{_HARMS[e.harm]} falls on {where}: {result}{', a critical hit' if e.critical else ''}."
    return Sentence(headline, " ".join(filter(None, working)))


@describe.register
def _(e: damage.PieceStruck | repairs.PieceMended) -> Sentence:
    state = f"has {e.hp} HP" if e.hp else "is damaged, and protects no more"
    return Sentence(f"The power armor on {_part(e.name, e.piece_at)} {state}.")


@describe.register
def _(e: damage.RadiationChanged) -> Sentence:
    change = f"takes {e.amount}" if e.amount > 0 else f"sheds {-e.amount}" if e.radiation else "is free of"
    return Sentence(f"{named(e.name)} {change} radiation, and has {e.hp} HP of a maximum of {e.max_hp}.")


@describe.register
def _(e: hits.AmmoChanged) -> Sentence:
    spent = "" if e.ammo_spent is None else f"uses {e.ammo_spent} and "
    text = f"{named(e.name)}'s {named(e.weapon)} {spent}has {e.left} ammo."
    return Sentence(text, routine=e.ammo_spent is not None and e.left > 0)


@describe.register
def _(e: hits.CoverBroken) -> Sentence:
    return Sentence(f"Breaking leaves {named(e.name)} {counted(e.cover, 'die', 'dice')} of cover.")


@describe.register
def _(e: hits.ArmorBroken) -> Sentence:
    return Sentence(f"Breaking takes {e.amount} {e.broken_type} DR from {_part(e.name, e.broken_at)}.")


@describe.register
def _(e: persistent.PersistentBegan) -> Sentence:
    dice, turns = counted(e.persistent_dice, "die", "dice"), counted(e.persistent_turns, "turn")
    return Sentence(f"{_part(e.target, e.persistent_at)} will take {dice} of Persistent damage for {turns}.")


@describe.register
def _(e: persistent.PersistentWaned) -> Sentence:
    return Sentence(f"The Persistent damage on {named(e.name)} is done for this turn.", routine=True)


@describe.register
def _(e: persistent.PersistentStopped) -> Sentence:
    return Sentence(f"Persistent damage on {named(e.name)} stops.")


@describe.register
def _(e: injuries.Injured) -> Sentence:
    fatal = ", which kills a Little creature" if e.fatal else ""
    cause = _INJURY_CAUSES.get(e.injury_cause, "")
    return Sentence(f"{_part(e.name, e.injury.location)} is injured{cause}{fatal}.")


@describe.register
def _(e: injuries.InjuryTreated) -> Sentence:
    return Sentence(f"The injury to {_part(e.name, e.injury.location)} is treated.")


@describe.register
def _(e: injuries.InjuryStrained) -> Sentence:
    outcome = "holds" if e.injury.treated else "reopens"
    return Sentence(
        f"The treated injury to {_part(e.name, e.injury.location)} {outcome}.", f"Combat die: {e.combat_die}."
    )


@describe.register
def _(e: injuries.InjuryCleared) -> Sentence:
    return Sentence(f"An injury to {_part(e.name, e.injury.location)} is gone.")


@describe.register
def _(e: injuries.WeaponDropped) -> Sentence:
    return Sentence(f"{named(e.name)} drops {named(e.weapon)}.")


@describe.register
def _(e: injuries.Stunned) -> Sentence:
    return Sentence(f"{named(e.name)} is stunned, and loses the normal actions of their next turn.")


@describe.register
def _(e: movement.FellProne) -> Sentence:
    return Sentence(f"{named(e.name)} falls prone.")


@describe.register
def _(e: movement.StoodUp) -> Sentence:
    return Sentence(f"{named(e.name)} stands up.", routine=True)


@describe.register
def _(e: items.ItemUsed) -> Sentence:
    on = "" if e.target == e.actor else f" on {named(e.target)}"
    has = "from their own pack, which has" if e.owner else "and has"
    return Sentence(f"{named(e.actor)} uses {_ITEMS.get(e.item) or named(e.item)}{on}, {has} {e.left} left.")
