"""How a system that says nothing of it is shown: its sheets, and what its combatants remember."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic import Field, create_model

from rollkeeper.rules.secrecy.views import CombatantView, StateView
from rollkeeper.rules.state.game import Combatant, Game, Options
from rollkeeper.views.display import Condition, Display, Meter, label_of


class _WithDetails(CombatantView):
    @classmethod
    def details(cls, game: Any, combatant: Combatant) -> dict[str, object]:
        return {key: getattr(combatant, key) for key in _own_fields(cls)}


class _WithOptions(StateView):
    @classmethod
    def details(cls, game: Game[Any]) -> dict[str, object]:
        return {"options": game.options}


@cache
def views_of(combatant: type[Combatant]) -> tuple[type[CombatantView], type[StateView]]:
    """Once for all versions, which share their GraphQL types."""
    details: dict[str, Any] = {
        key: (field.rebuild_annotation() | None, Field(None, description=field.description or f"Its {key}."))
        for key, field in combatant.model_fields.items()
        if key == "sheet" or key not in Combatant.model_fields
    }
    home = combatant.__module__
    one = create_model(
        "CombatantView",
        __base__=_WithDetails,
        __module__=home,
        __doc__="Someone in the encounter.",
        **details,
    )
    whole = create_model(
        "StateView",
        __base__=_WithOptions,
        __module__=home,
        __doc__="The encounter as it stands.",
        combatants=(tuple[one, ...], StateView.model_fields["combatants"]),
        options=(Options, Field(description="The house rules.")),
    )
    return one, whole


def _own_fields(view: type[CombatantView]) -> list[str]:
    return [key for key in view.model_fields if key not in CombatantView.model_fields]


def _meters(view: CombatantView) -> Iterator[Meter]:
    for key in _own_fields(type(view)):
        if type(value := getattr(view, key)) is int:
            yield Meter(label=label_of(key.replace("_", " ")), value=value)


def _conditions(view: CombatantView) -> Iterator[Condition]:
    for key in _own_fields(type(view)):
        if getattr(view, key) is True:
            yield Condition(label=label_of(key.replace("_", " ")))


DISPLAY = Display(meters=_meters, conditions=_conditions)
