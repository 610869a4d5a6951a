"""What the start of the attacker's turn does to an attack, and what the shared triggers add to it."""

from typing import Any

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import turns
from rollkeeper.rules.dice.source import ScriptedDice
from rollkeeper.rules.engine.decide import Past
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.perks.situation import Situation
from rollkeeper.rules.perks.triggers import MOST
from rollkeeper.rules.state.game import Phase


def rehearsal(encounter: Encounter, faces: tuple[int, ...] = ()) -> Play[Any]:
    """Somewhere to play the real rules, with these dice, and keep nothing."""
    ruleset, register, game = encounter.ruleset, encounter.register, encounter.game
    return Play(ruleset, register, game, None, 0, ScriptedDice(faces), Past(), False)


def at_their_turn(play: Play[Any], typed: str) -> Any:
    """The game as it is, if it is their turn, and otherwise as if their next turn began now."""
    game = play.game
    actor = game.find(typed, "actor")
    if game.turn == actor.name or actor.name in game.interrupted or not actor.active:
        return game.but(phase=Phase.FIGHTING, turn=actor.name)
    round_ = game.round + (actor.name in game.acted) if game.phase is Phase.FIGHTING else 1
    play.game = game.but(phase=Phase.FIGHTING, turn=None, round=round_)
    turns.begin_turn(play, actor.name)
    if not play.game[actor.name].active:
        raise Refusal(Code.CANNOT_ACT, f"{actor.name} would fall as their turn starts.", "actor")
    return play.game


def trigger_damage(perks: Situation, critical: bool) -> list[int]:
    """Each amount that a hit's triggers would take straight off the foe's HP, in order."""
    due = perks.given("critical").triggers("hit", "critical") if critical else perks.triggers("hit")
    return [min(trigger.amount, MOST["damage"]) for trigger in due if trigger.rule.stat == "damage"]


def until_fallen(amounts: list[int], hp: int) -> int:
    """How much of that is dealt to a foe with these HP, since a trigger leaves the fallen alone."""
    dealt = 0
    for amount in amounts:
        dealt += amount * (dealt < hp)
    return dealt
