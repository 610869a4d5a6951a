"""A whole `Ruleset` from the few parts in which one game differs from another."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import NoneType
from typing import Any, get_args

from pydantic import Field, create_model
from pydantic.alias_generators import to_pascal

from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.ruleset import Handlers, Ruleset
from rollkeeper.rules.engine.switches import SHARED_V3
from rollkeeper.rules.secrecy.views import CombatantView, StateView
from rollkeeper.rules.state.game import Combatant, Game, Options
from rollkeeper.views.offers.hints import Offer, Offers


def system(
    *,
    name: str,
    title: str,
    combatant: type[Combatant],
    start: Callable[[Play[Any]], None],
    commands: Handlers,
    events: Sequence[type[Event]],
    stats: Sequence[str] = (),
    offers: Mapping[type[Command], Offer] | None = None,
    stand_ins: Sequence[Mapping[str, object]] = ({},),
    version: int = 1,
) -> Ruleset:
    """One version of a system. Its package is the one that declares `combatant`."""
    for event in events:
        for key, field in event.model_fields.items():
            if field.is_required() and NoneType in get_args(field.annotation):
                raise ValueError(f"{event.__name__}.{key} needs `= None`, since a ledger leaves nulls out.")
    combatant_view, state_view = _views(combatant)
    offered = Offers(commands={command.key: offer for command, offer in (offers or {}).items()})
    return Ruleset(
        name=name,
        title=title,
        prefix=to_pascal(name),
        package=combatant.__module__.partition(".")[0],
        version=version,
        # Never a later record, or upgrading Rollkeeper would change how the system's ledgers replay.
        shared_switches=SHARED_V3,
        sheet=_sheet_of(combatant),
        options=Options,
        combatant=combatant,
        game=Game[combatant],  # type: ignore[valid-type]
        combatant_view=combatant_view,
        state_view=state_view,
        blank_sheets=tuple(stand_ins),
        stats=tuple(stats),
        commands=commands,
        events=tuple(events),
        start=lambda play, _initiator: start(play),
        offers=lambda: offered,
    )


def _sheet_of(combatant: type[Combatant]) -> Any:
    return combatant.model_fields["sheet"].annotation


class _WithSheet(CombatantView):
    @classmethod
    def details(cls, game: Any, combatant: Combatant) -> dict[str, object]:
        return {"sheet": combatant.sheet}


class _WithOptions(StateView):
    @classmethod
    def details(cls, game: Game[Any]) -> dict[str, object]:
        return {"options": game.options}


@cache
def _views(combatant: type[Combatant]) -> tuple[type[CombatantView], type[StateView]]:
    """Once for all versions, which share their GraphQL types."""
    one = create_model(
        "CombatantView",
        __base__=_WithSheet,
        __module__=combatant.__module__,
        __doc__="Someone in the encounter.",
        sheet=(_sheet_of(combatant) | None, Field(None, description="Its sheet as it stands.")),
    )
    whole = create_model(
        "StateView",
        __base__=_WithOptions,
        __module__=combatant.__module__,
        __doc__="The encounter as it stands.",
        combatants=(tuple[one, ...], StateView.model_fields["combatants"]),
        options=(Options, Field(description="The house rules.")),
    )
    return one, whole
