"""Luck, hazards, armor, rest and levels, in words."""

from rollkeeper.systems.fallout2d20.rules.care import rest
from rollkeeper.systems.fallout2d20.rules.party import armor, hazards, levels, luck
from rollkeeper.views.words.changes import values_changed
from rollkeeper.views.words.sentence import Sentence, because, describe, named, rule_of


@describe.register
def _(e: luck.LuckRefilled) -> Sentence:
    return Sentence(f"{named(e.name)}'s Luck is back to {e.left}.")


@describe.register
def _(e: hazards.HazardRolled) -> Sentence:
    roll = e.combat_roll
    working = f"Combat dice, as d6 faces: {', '.join(map(str, roll.faces))}. Effects: {roll.effects}."
    return Sentence(f"A hazard deals {roll.total} damage{because(e.reason)}", working)


@describe.register
def _(e: armor.DrRestored) -> Sentence:
    return Sentence(f"{named(e.name)}'s armor is repaired.")


@describe.register
def _(e: armor.ArmorNamed) -> Sentence:
    return Sentence(f"The GM names a piece of {named(e.name)}'s armor: {named(e.item)}.")


@describe.register
def _(e: rest.RestMissed) -> Sentence:
    why = "the dying must be stabilised first" if e.dying else "a robot needs repair instead"
    return Sentence(f"{named(e.name)} gets no rest: {why}.")


@describe.register
def _(e: levels.LevelGained) -> Sentence:
    return Sentence(f"{named(e.name)} reaches level {e.level}.", values_changed(e.changes))


@rule_of.register
def _(e: levels.LevelGained) -> str:
    return "A level adds a hit point, a rank in one skill and a perk."


@rule_of.register
def _(e: luck.LuckRefilled) -> str:
    return "Luck points come back when the GM says so, as at the start of a quest."


@rule_of.register
def _(e: hazards.HazardRolled) -> str:
    return "A hazard's combat dice are rolled once, and each target takes the total less their DR."
