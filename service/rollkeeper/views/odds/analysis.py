"""What a system hands to the odds and to the simulator."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.state.game import Combatant, Game, allied
from rollkeeper.views.odds.prospect import Prospect

C = TypeVar("C", bound=Combatant)


@dataclass(frozen=True, kw_only=True)
class Analysis:
    prospect: Callable[[Sight, Any], Prospect]
    # What a simulated combatant tries, best first. The first that the rules allow is played, else `endTurn`.
    attempts: Callable[[Any, Any], Iterable[Command]]
    # The same in words, for the report.
    tactic: str


def analysis_of(ruleset: Ruleset) -> Analysis:
    analysis: Analysis | None = ruleset.odds()
    if analysis is None:
        raise Refusal(Code.UNKNOWN_RULESET, f"{ruleset.title} has no odds or simulations.", "ruleset")
    return analysis


def quarry(game: Game[C], actor: C, distance: Callable[[C], int] = lambda _: 0) -> C | None:
    """The nearest active enemy. Of those equally near, the one with the fewest hit points."""
    enemies = (other for other in game.combatants if other.active and not allied(actor, other))
    return min(enemies, key=lambda enemy: (distance(enemy), enemy.hp), default=None)
