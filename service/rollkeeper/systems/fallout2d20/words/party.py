"""Luck and hazards, in words."""

from rollkeeper.systems.fallout2d20.rules.party import hazards, luck
from rollkeeper.views.words.sentence import Sentence, because, describe, named, rule_of


@describe.register
def _(e: luck.LuckRefilled) -> Sentence:
    return Sentence(f"{named(e.name)}'s Luck is back to {e.left}.")


@describe.register
def _(e: hazards.HazardRolled) -> Sentence:
    roll = e.combat_roll
    working = f"Combat dice, as d6 faces: {', '.join(map(str, roll.faces))}. Effects: {roll.effects}."
    return Sentence(f"A hazard deals {roll.total} damage{because(e.reason)}", working)


@rule_of.register
def _(e: luck.LuckRefilled) -> str:
    return "Luck points come back when the GM says so, as at the start of a quest."


@rule_of.register
def _(e: hazards.HazardRolled) -> str:
    return "A hazard's combat dice are rolled once, and each target takes the total less their DR."
