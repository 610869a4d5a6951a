"""How a Nukaloha fight describes itself."""

from collections.abc import Iterator

from rollkeeper.systems.nukaloha.rules.fight import CombatantView, StateView
from rollkeeper.views.display import Condition, Display, Meter, in_words


def _meters(view: CombatantView) -> Iterator[Meter]:
    if view.xp_earned:
        yield Meter(label="XP earned", value=view.xp_earned)


def _conditions(view: CombatantView) -> Iterator[Condition]:
    if view.sneak_approved:
        yield Condition(label="Sneak attack approved")


def _weather(view: StateView) -> Iterator[Condition]:
    return (Condition(label=modifier.source, help=in_words(modifier)) for modifier in view.options.modifiers)


DISPLAY = Display(meters=_meters, conditions=_conditions, state_conditions=_weather)
