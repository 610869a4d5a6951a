"""Which hidden sheets a command, an event or any other value involves, judged by whom it names."""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum
from functools import cache
from typing import Any, get_args

from rollkeeper.base.model import NO_COMBATANT, Model
from rollkeeper.base.names import fold
from rollkeeper.rules.commands.fights import FightEnded
from rollkeeper.rules.commands.turns import PassedOver, TurnEnded, TurnStarted
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event, Exposure
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.state.game import Combatant, Game


def sheets_touched(
    before: Game[Any], after: Encounter, command: Command, events: Sequence[Event]
) -> tuple[set[str], list[set[str]]]:
    """The folded names of the hidden sheets that seal an entry, and of those that each event names."""
    hidden = hidden_sheets(after)
    touched = set() if command.reveals_no_sheet else named_in(command, hidden, after)
    named = [named_in(e, hidden, after) if e.exposure is Exposure.BY_NAME else set() for e in events]
    if hidden and after.ruleset.has("sealed_turns"):
        touched |= _could_have_had_a_part(before, command, events, hidden)
    return touched.union(*named), named


def _could_have_had_a_part(
    before: Game[Any], command: Command, events: Sequence[Event], hidden: Collection[str]
) -> set[str]:
    """Were an entry sealed only when a hidden sheet had a part in it, the seal would tell of that sheet."""
    if any(isinstance(event, FightEnded) for event in events):
        return set(hidden)
    turns = (e.name for e in events if isinstance(e, TurnStarted | TurnEnded | PassedOver))
    engaged = before.engaged() if command.undoable else ()
    return set(map(fold, (*turns, *engaged))).intersection(hidden)


def hidden_sheets(encounter: Encounter) -> dict[str, Combatant]:
    ids = {secret.seq for secret in encounter.register.secrets}
    return {fold(c.name): c for c in encounter.game.combatants if c.id in ids} if ids else {}


def named_in(value: object, names: Collection[str], encounter: Encounter) -> set[str]:
    namesakes = encounter.ruleset.shared_switches.namesakes_are_secret
    return {name for name in map(fold, _texts(value, namesakes)) if name in names} if names else set()


def _texts(value: object, namesakes: bool) -> Iterator[str]:
    """All the text in a value that could be a combatant's name."""
    if isinstance(value, str):
        if namesakes or not isinstance(value, Enum):
            yield value
    elif isinstance(value, Model):
        for field in _fields(type(value), namesakes):
            yield from _texts(getattr(value, field), namesakes)
    elif isinstance(value, tuple):
        for inner in value:
            yield from _texts(inner, namesakes)


@cache
def _fields(model: type[Model], namesakes: bool) -> tuple[str, ...]:
    return tuple(
        name
        for name, field in model.model_fields.items()
        if name != "type" and (namesakes or not _marked(field.rebuild_annotation()))
    )


def _marked(annotation: object) -> bool:
    return annotation is NO_COMBATANT or any(map(_marked, get_args(annotation)))
