"""A hazard rolls combat dice of one damage type."""

from typing import Annotated, Literal

from pydantic import Field

from rollkeeper.base.model import Note, Text
from rollkeeper.rules.dice import combat
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.workload import weighted
from rollkeeper.rules.party.hazards import Targets, victims
from rollkeeper.rules.state.modifiers import Term, working
from rollkeeper.systems.fallout2d20.rules import workload
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location
from rollkeeper.systems.fallout2d20.rules.character.weapons import CombatDice, DamageType, Rating
from rollkeeper.systems.fallout2d20.rules.checks.rolls import DamageRoll
from rollkeeper.systems.fallout2d20.rules.combat import damage, injuries
from rollkeeper.systems.fallout2d20.rules.fight import Fight


class Hazard(Command):
    """Roll a hazard's combat dice once, and deal the damage to each target through their DR."""

    key = "hazard"
    needs = "party"

    dice: Annotated[CombatDice, Field(ge=1)]
    """Its combat dice."""
    type: DamageType
    """The type whose DR it meets."""
    targets: Targets
    """Whom it falls on."""
    location: Location | None = None
    """Where it falls. Without this it meets the lowest DR on the body, and is never a critical hit."""
    vicious: bool = False
    """Whether each Effect adds 1 damage."""
    piercing: Rating = 0
    """The DR that each Effect ignores."""
    reason: Note | None = None
    """What it is."""


class HazardRolled(OpenEvent):
    """The combat dice of a hazard were rolled."""

    needs = "party"

    type: Literal["hazardDiceRolled"] = "hazardDiceRolled"
    combat_roll: DamageRoll
    """The dice, and what they came to."""
    reason: Text | None = None
    """What it is."""


def hazard(play: Play[Fight], command: Hazard) -> None:
    struck = victims(play, command.targets)
    if command.location:
        for victim in struck:
            injuries.require_location(victim, command.location)
    play.expect(lambda: weighted(play.game, sum(map(workload.of_blow, struck))))
    faces = tuple(play.roll(combat.SIDES, None) for _ in range(command.dice))
    dice = working(Term(code="hazard", value=command.dice))
    rolled = DamageRoll(dice=dice, vicious=command.vicious).showing(faces)
    play.record(HazardRolled(combat_roll=rolled, reason=command.reason))
    for victim in struck:
        blow = damage.Blow(
            target=victim.name,
            harm=damage.Harm.GM,
            amount=rolled.total,
            types=(command.type,),
            location=command.location,
            piercing=command.piercing * rolled.effects,
        )
        damage.strike(play, blow)
