"""A whole `Ruleset` from the few parts in which one game differs from another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Any

from pydantic import AfterValidator, TypeAdapter, ValidationError
from pydantic.alias_generators import to_pascal, to_snake

from rollkeeper.base.slots import Takes, slots
from rollkeeper.kit.checking import mistakes
from rollkeeper.kit.showing import DISPLAY, views_of
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.ruleset import Handlers, Ruleset
from rollkeeper.rules.engine.switches import SHARED_V3, needs
from rollkeeper.rules.secrecy.stand_ins import blank_sheets
from rollkeeper.rules.state.game import Combatant, Game, Options, Sheet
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
    sheet: Any = combatant.model_fields["sheet"].annotation
    combatant_view, state_view = views_of(combatant)
    ruleset = Ruleset(
        name=name,
        title=title,
        prefix=to_pascal(name),
        package=combatant.__module__.partition(".")[0],
        version=version,
        # Never a later record, or upgrading Rollkeeper would change how the system's ledgers replay.
        shared_switches=SHARED_V3,
        switches=_Reached(version),
        sheet=sheet,
        options=Options,
        combatant=combatant,
        game=Game[combatant],  # type: ignore[valid-type]
        combatant_view=combatant_view,
        state_view=state_view,
        blank_sheets=tuple(
            dict(_plainest(sheet)) | {to_snake(k): v for k, v in own.items()} for own in stand_ins
        ),
        stats=tuple(stats),
        commands=commands,
        events=tuple(events),
        circumstances={command.key: typed for command in commands if (typed := _numbers_and_flags(command))},
        start=lambda play, _initiator: start(play),
        offers=cache(lambda: Offers(commands={c.key: offer for c, offer in (offers or {}).items()})),
        display=lambda: DISPLAY,
    )
    if mistake := next(mistakes(ruleset, offers or {}), None):
        raise ValueError(mistake)
    try:
        blank_sheets(ruleset)
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"])) or "sheet"
        raise ValueError(f"A hidden sheet's stand-in needs a valid {key}. Give one in `stand_ins`.") from None
    return ruleset


def since(version: int) -> AfterValidator:
    """Marks a field that this version added, so that earlier ones refuse it."""
    return needs(f"version_{version}")


@dataclass(frozen=True)
class _Reached:
    """The switches of a system built on the kit: `version_2` is on from version 2."""

    number: int

    def __getattr__(self, name: str) -> bool:
        if not name.startswith("version_"):
            raise AttributeError(name)
        return self.number >= int(name.removeprefix("version_"))


def _numbers_and_flags(command: type[Command]) -> tuple[str, ...]:
    """The kit cannot tell which of them bend a roll, so it takes all of them to."""
    return tuple(slot.key for slot in slots(command).values() if slot.takes in (Takes.NUMBER, Takes.FLAG))


def _plainest(sheet: type[Sheet]) -> Iterator[tuple[str, object]]:
    """A value that each required field takes."""
    for key, field in sheet.model_fields.items():
        kind = field.annotation
        choices = list(kind) if isinstance(kind, type) and issubclass(kind, Enum) else [8, 1, 0, ()]
        for value in choices if field.is_required() else ():
            with suppress(ValidationError):
                TypeAdapter(field.rebuild_annotation()).validate_python(value)
                yield key, value
                break
