"""The d100 system's events, in words."""

from rollkeeper.systems.d100.rules import actions, ammo, armor, attack, care, initiative, movement, splits
from rollkeeper.systems.d100.rules.sheet import SplitPreference
from rollkeeper.views.words import notation
from rollkeeper.views.words.sentence import Sentence, describe, named, rule_of, sum_of


@describe.register
def _(e: initiative.InitiativeRolled) -> Sentence:
    roll = e.initiative_roll
    return Sentence(f"{named(e.name)} rolls {roll.total} for initiative.", f"{sum_of(roll)}.")


@describe.register
def _(e: actions.ActionsCounted) -> Sentence:
    return Sentence(f"{named(e.name)} has {e.left} action{'' if e.left == 1 else 's'} left.", routine=True)


@describe.register
def _(e: movement.Walked) -> Sentence:
    how_far = "" if e.metres is None else f" {e.metres} m,"
    return Sentence(f"{named(e.actor)} moves{how_far} to ({e.position.x}, {e.position.y}).")


@describe.register
def _(e: attack.Attacked) -> Sentence:
    how = named(e.weapon) if e.distance is None else f"{named(e.weapon)} at {e.distance} m"
    outcome = f"a {'critical ' if e.critical else ''}hit for {e.dealt}" if e.hit else "a miss"
    result = f"{e.to_hit.total} against {e.to_meet.total}, {outcome}"
    working = f"Attack: {sum_of(e.to_hit)}. Defense: {sum_of(e.to_meet)}."
    if e.critical_from:
        working += f" A critical needs a d100 of {sum_of(e.critical_from)}."
    if e.weapon_roll and e.damage_roll:
        working += f" Dice: {notation.working(e.weapon_roll)}. Damage: {sum_of(e.damage_roll)}."
    if e.damage_taken:
        working += f" Taken: {sum_of(e.damage_taken)}."
    return Sentence(f"{named(e.actor)} attacks {named(e.target)} with {how}: {result}.", working)


@describe.register
def _(e: ammo.AmmoSpent) -> Sentence:
    return Sentence(f"{named(e.name)}'s {named(e.weapon)} has {e.left} ammo left.")


@describe.register
def _(e: armor.ArmorStruck) -> Sentence:
    stopped = sum(dent.absorbed + dent.worn for dent in e.dents)
    return Sentence(f"{named(e.name)}'s armor stops {stopped}.", " ".join(map(_dent, e.dents)))


def _dent(dent: armor.Dent) -> str:
    did = [f"shrugs off {dent.absorbed}"] if dent.absorbed else []
    if dent.worn:
        did.append(f"wears by {dent.worn}, to {dent.durability}")
    return f"{named(dent.name)} {' and '.join(did)}."


@describe.register
def _(e: armor.ArmorRepaired) -> Sentence:
    return Sentence(f"{named(e.name)}'s {named(e.piece)} is repaired by {e.amount}, to {e.durability}.")


@describe.register
def _(e: care.Recovered) -> Sentence:
    working = f"{notation.working(e.healing_roll)}." if e.healing_roll else ""
    return Sentence(f"{named(e.actor)} recovers.", working)


@describe.register
def _(e: care.Treated) -> Sentence:
    on = "" if e.target == e.actor else f" on {named(e.target)}"
    result = f"{e.aid_roll.total} against {e.aid_needs}, a {'success' if e.healing_roll else 'failure'}"
    healing = f" Healing: {notation.working(e.healing_roll)}." if e.healing_roll else ""
    return Sentence(f"{named(e.actor)} tries first aid{on}: {result}.", f"{sum_of(e.aid_roll)}.{healing}")


@describe.register
def _(e: splits.SplitAwaited) -> Sentence:
    return Sentence(f"{named(e.name)} must split {e.amount} damage, with up to {e.most_to_armor} on armor.")


@describe.register
def _(e: splits.DamageSplit) -> Sentence:
    if not e.to_armor and not e.to_hp:
        return Sentence(f"{named(e.name)} no longer has damage to split.")
    return Sentence(f"{named(e.name)}'s damage is split: {e.to_armor} to armor and {e.to_hp} to HP.")


@describe.register
def _(e: splits.SplitPreferred) -> Sentence:
    where = "on armor first" if e.preference is SplitPreference.ARMOR else "on HP alone"
    return Sentence(f"While away, {named(e.name)} will take damage {where}.")


@rule_of.register
def _(e: initiative.InitiativeRolled) -> str:
    return (
        "Initiative is d100 + the higher of DEX and WIS + bonuses, highest first. "
        "Ties go to the higher DEX, then to the listed order."
    )


@rule_of.register
def _(e: movement.Walked) -> str:
    return "A move takes one action, and goes up to the mover's speed in a straight line."


@rule_of.register
def _(e: attack.Attacked) -> str:
    codes = {term.code for term in e.to_hit.terms}
    roll = "d100 + the weapon's stat + bonuses"
    if "accuracy" in codes:
        penalty = ", less the table's penalty for range," if "range" in codes else ""
        roll = f"d100 + accuracy + {'WIS' if 'wis' in codes else 'DEX'} + bonuses{penalty}"
    critical = ", and a critical hit multiplies the dice" if e.critical else ""
    return (
        f"An attack hits when {roll} meets the defense, which is {e.to_meet.terms[0].value} + DEX + bonuses. "
        f"Damage is the weapon's dice + its stat + bonuses{critical}."
    )


@rule_of.register
def _(e: armor.ArmorStruck) -> str:
    return (
        "In listed order, each piece of armor that has durability left shrugs off its absorb, "
        "wears by the rest, and passes on what it cannot hold."
    )


@rule_of.register
def _(e: armor.ArmorRepaired) -> str:
    return "Repairs go to worn pieces in listed order, and make none better than new."


@rule_of.register
def _(e: care.Recovered) -> str:
    return "Recover takes all of a turn's actions, and heals the table's dice for it, up to the maximum."


@rule_of.register
def _(e: care.Treated) -> str:
    return f"First aid heals, and wakes the down, when d100 + WIS is {e.aid_needs} or more."


@rule_of.register
def _(e: splits.SplitAwaited | splits.DamageSplit) -> str:
    return (
        "What a player character's armor does not shrug off, they share between its durability and their HP. "
        "If they are away their standing preference answers, and with no answer it goes on the armor."
    )
