"""Steps that most games take, for a system's own commands to call."""

from collections.abc import Iterable
from typing import Any

from rollkeeper.rules.commands import health
from rollkeeper.rules.commands.effects import EffectAdded
from rollkeeper.rules.commands.turns import OrderSet, RoundStarted
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Countdown, Effect
from rollkeeper.rules.state.modifiers import Modifier


def set_order(play: Play[Any], names: Iterable[str]) -> None:
    play.record(OrderSet(order=tuple(names)))
    if play.game.round == 0:
        play.record(RoundStarted(round=1))


def hurt(play: Play[Any], name: str, amount: int) -> None:
    """Damage below 0 is none, as when armor stops more than was dealt."""
    health.hurt(play, name, max(0, amount))


def mend(play: Play[Any], name: str, amount: int) -> None:
    health.mend(play, name, max(0, amount))


def give_condition(play: Play[Any], name: str, condition: str, /, turns: int = 1, **changes: int) -> None:
    """It changes these stats until the combatant has had so many turns. It is never refused."""
    modifiers = tuple(Modifier(stat=stat, value=value, source=condition) for stat, value in changes.items())
    if unknown := set(changes) - set(play.ruleset.stats):
        raise ValueError(f"{condition} changes {min(unknown)}, which is not among the system's `stats`.")
    countdown = Countdown(turns_of=name, at_start=False, left=turns)
    effect = Effect(name=condition, modifiers=modifiers, countdown=countdown)
    play.record(EffectAdded(target=name, effect=effect))
