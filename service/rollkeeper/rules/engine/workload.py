"""The most that one command could come to, judged before its first die.

Work is counted in steps: an event is one, and so are ten dice. A command may take `MOST_STEPS` itself, and as
many again for the turns that pass before the fight next waits for someone. These are refusals of live play
only, so they change no outcome in any version.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code
from rollkeeper.rules.engine.event import OpenRefusal
from rollkeeper.rules.perks.perk import Perk
from rollkeeper.rules.perks.rule import Rule
from rollkeeper.rules.state.game import Combatant, Game

MOST_STEPS = 15_000
# The GM may set up no more than this, which leaves room for the effects and wounds that play will add.
MOST_STEPS_SET_UP = 12_000
DICE_A_STEP = 10
# One command may pass through the rest of a round, and through the next.
ROUNDS = 2
A_TURN = 6
_A_TRIGGER = 3
_RULES_A_STEP = 100
_TURNS_A_COUNTDOWN_STEP = 50


def rules_of(perks: Iterable[Perk]) -> Iterator[Rule]:
    return (rule for perk in perks for rule in perk.rules)


def own_rules(combatant: Combatant) -> list[Rule]:
    """Those of its perks and of the effects on it, whatever their conditions."""
    return [*rules_of(combatant.sheet.perks), *(rule for e in combatant.effects for rule in e.rules)]


def weighted(game: Game[Any], steps: int) -> int:
    """Each step may look through all the rules on a combatant, so hundreds of them make it dearer."""
    own = (len(own_rules(c)) + len(c.modifiers) for c in game.combatants if c.sheet.perks or c.effects)
    rules = sum(len(perk.rules) for perk in game.options.house_rules) + max(own, default=0)
    return steps * (1 + rules // _RULES_A_STEP)


def of_effects(game: Game[Any]) -> int:
    """Each may end, and each turn counts them all down."""
    effects = sum(len(combatant.effects) for combatant in game.combatants)
    return effects * (1 + len(game.combatants) // _TURNS_A_COUNTDOWN_STEP)


def of_turns(game: Game[Any]) -> int:
    """For a system whose triggers touch one combatant each."""
    house = sum(rule.at == "turnStart" for rule in rules_of(game.options.house_rules))
    own = (sum(rule.at == "turnStart" for rule in own_rules(c)) for c in game.combatants if c.takes_turns)
    turns = sum(A_TURN + _A_TRIGGER * min(limits.TRIGGERS, house + triggers) for triggers in own)
    return weighted(game, turns) * (ROUNDS if any(c.away for c in game.combatants) else 1) + of_effects(game)


def too_many_turns() -> OpenRefusal:
    message = (
        f"The turns that one command may pass through are limited to {MOST_STEPS:,} steps, and this fight's "
        "could come too near that. The GM can mark fewer combatants away and `skip` them one at a time, "
        "end a house rule or an effect, `remove` some combatants, or `end` the fight."
    )
    return OpenRefusal(Code.LIMIT_EXCEEDED, message)


def too_much() -> OpenRefusal:
    message = (
        f"One command is limited to {MOST_STEPS:,} steps, and this one could take more, with all that it "
        "may set off. Aim it at fewer combatants, or have the GM end a house rule or an effect."
    )
    return OpenRefusal(Code.LIMIT_EXCEEDED, message)
