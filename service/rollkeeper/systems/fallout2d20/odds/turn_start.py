"""Every game that an attack could be made in, once the attacker's turn has started."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.commands.fights import FightStarted
from rollkeeper.rules.dice import combat
from rollkeeper.rules.dice.source import WrongDice
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.systems.fallout2d20.odds.cost import A_BLOW, Work
from rollkeeper.systems.fallout2d20.rules.combat.attack import declare
from rollkeeper.systems.fallout2d20.rules.combat.targeting import Attack
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight
from rollkeeper.views.odds.prospect import Inexact
from rollkeeper.views.odds.triggers import at_their_turn, rehearsal

_MOST_DICE = 5
_READINGS = [(combat.value_of(face), combat.is_effect(face)) for face in range(1, combat.SIDES + 1)]
# One face for each reading, with the chance of that reading.
_FACES = {_READINGS.index(r) + 1: Fraction(n, combat.SIDES) for r, n in Counter(_READINGS).items()}


class Declared(NamedTuple):
    play: Play[Fight]
    attempt: Attempt
    chance: Fraction


def every_declaration(encounter: Encounter, command: Attack, work: Work) -> list[Declared]:
    """There is only one, unless a trigger rolls dice as the fight or the turn starts."""
    found: dict[str, Declared] = {}
    refusals = []
    untried: list[tuple[tuple[int, ...], Fraction]] = [((), Fraction(1))]
    while untried:
        faces, chance = untried.pop()
        if len(faces) > _MOST_DICE:
            raise Inexact.because(
                f"There are no exact odds until the attacker's turn starts, "
                f"because perks roll more than {_MOST_DICE} dice first."
            )
        work.add(A_BLOW * (5 + len(encounter.game.combatants)))
        play = rehearsal(encounter, faces)
        try:
            _start(play, command.actor)
            attempt = declare(play, command)
        except WrongDice:
            untried += [((*faces, face), chance * share) for face, share in _FACES.items()]
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            key = play.game.model_dump_json() if faces else ""
            work.add(len(key) // 50)
            found[key] = Declared(play, attempt, chance + (found[key].chance if key in found else 0))
    if refusals and found:
        raise Inexact.because(
            "There are no exact odds until the attacker's turn starts, "
            "because the dice that perks roll first decide whether the attack can be made."
        )
    if refusals:
        raise refusals[0]
    return list(found.values())


def _start(play: Play[Fight], typed: str) -> None:
    actor = play.game.find(typed, "actor")
    if not play.game.fighting:
        play.record(FightStarted(fight=play.game.fight + 1))
        play.ruleset.start(play, actor.name)
    if play.game.turn != actor.name:
        play.game = play.game.but(paused=None)
        if not play.game[actor.name].turn.trigger:
            play.game = at_their_turn(play, actor.name)
