"""Questions that draw no die and change nothing: choices, actions, odds, and what a sheet says."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice

from rollkeeper.base import limits
from rollkeeper.base.documents import decode, parse_document
from rollkeeper.base.model import Json, Model, Name
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.pace import OutOfTime, Pace
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.requests import RawCommand
from rollkeeper.referee.workers import Workers
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.lines import write_line
from rollkeeper.rules.lines.shorthand import asked_in_full, full_name, with_own_actor
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.state.register import Register, Seat
from rollkeeper.sheets.importing import Imported, import_sheets
from rollkeeper.sheets.reviewing import review_sheets
from rollkeeper.store.record import as_bytes
from rollkeeper.views.odds.attack import AttackOdds, attack_odds
from rollkeeper.views.offers.choices import worth_trying
from rollkeeper.views.offers.menu import EVERYTHING, Menu, Offered, Wanted

_MOST_CANDIDATES = 5_000


async def choices(reader: Reader, actor: str, kind: str | None) -> list[Command]:
    """What the GM could send for this combatant, or, to anyone else, what its own player could."""
    encounter = reader.sight.known
    combatant = encounter.game[full_name(reader.sight, actor, "actor")]
    reader.sight.require_sheets([combatant.name])
    seat = reader.seat
    if seat is None or not seat.controls(combatant.name):
        seat = Seat(id=0, name="", combatants=(combatant.name,))
    candidates, pace = [], Pace()
    for command in islice(worth_trying(encounter, seat, combatant, kind), _MOST_CANDIDATES + 1):
        await pace.pause()
        candidates.append(command)
    if len(candidates) > _MOST_CANDIDATES:
        message = f"Choices are limited to {_MOST_CANDIDATES:,}. Ask for one `kind` of command."
        raise Refusal(Code.LIMIT_EXCEEDED, message, "kind")
    allowed = {}
    for command in candidates:
        await pace.pause()
        with suppress(Refusal):
            if reader.sight.judge(command, seat).sure:
                allowed[write_line(command)] = command
    return list(allowed.values())


async def actions(
    reader: Reader, actor: str | None, command: str | None, table: bool, wanted: Wanted = EVERYTHING
) -> list[Offered]:
    if reader.seat is None or reader.record.access.closed:
        return []
    with _menu(reader, reader.seat, wanted) as menu:
        return await menu.actions(actor, command, table)


async def action(reader: Reader, line: str, action_id: str | None, wanted: Wanted = EVERYTHING) -> Offered:
    if reader.seat is None:
        raise Refusal(Code.BAD_TOKEN, "A spectator has no actions. Send the token of a seat.")
    with _menu(reader, reader.seat, wanted) as menu:
        return await menu.action(line, action_id)


@contextmanager
def _menu(reader: Reader, seat: Seat, wanted: Wanted) -> Iterator[Menu]:
    try:
        yield Menu(reader.sight, seat, reader.deps.now(), Pace(limits.ACTIONS_SECONDS).pause, wanted)
    except OutOfTime:
        message = (
            f"Working out actions is limited to {limits.ACTIONS_SECONDS} seconds. "
            "Ask for one `actor`, or one `command`."
        )
        raise Refusal(Code.LIMIT_EXCEEDED, message) from None


async def action_odds(workers: Workers, reader: Reader, offered: Offered) -> AttackOdds | None:
    """None unless the reader may know them, and they can be worked out."""
    if offered.attack:
        with suppress(Refusal):
            return await odds(workers, reader, RawCommand(offered.attack.as_sent()))
    return None


async def odds(workers: Workers, reader: Reader, attack: RawCommand) -> AttackOdds:
    encounter = reader.record.encounter
    command = with_own_actor(partial(attack.read, encounter.ruleset), reader.sight, reader.seat)
    stored = encounter.ruleset.id, as_bytes(encounter.register), as_bytes(encounter.game)
    try:
        return await workers.run(_odds_in_a_worker, *stored, reader.sight.gm, command.as_sent())
    except Refusal as refusal:
        raise reader.sight.refusal(refusal) from None


def _odds_in_a_worker(ruleset_id: str, register: bytes, game: bytes, gm: bool, attack: Json) -> AttackOdds:
    ruleset = find_ruleset(ruleset_id)
    encounter = Encounter(
        ruleset, Register.model_validate_json(register), ruleset.game.model_validate_json(game)
    )
    return asked_in_full(attack_odds, Sight(encounter, gm), catalogue(ruleset).read_command(attack))


def parse_file(file: bytes | str) -> object:
    return parse_document(decode(file) if isinstance(file, bytes) else file)


class SheetParams(Model):
    """How to read some sheets."""

    ruleset: Name
    """The system that they are for."""
    side: Name | None = None
    """Everyone's side, whatever the sheets say."""
    npc: bool | None = None
    """Whether they are NPCs, whatever the sheets say."""
    name: Name | None = None
    """The name of the one combatant, whatever the sheet says."""


class ReviewParams(SheetParams):
    """How to read sheets for someone who can mend the faulty ones."""

    only: int | None = None
    """The place of one sheet to read again."""
    supplied: Json | None = None
    """Values for what that sheet lacked."""


def read_sheets(sheets: bytes | str, params: SheetParams) -> Imported:
    if isinstance(params, ReviewParams):
        given = params.model_dump(include={"side", "npc"}, exclude_none=True)
        return review_sheets(sheets, find_ruleset(params.ruleset), given, params.only, params.supplied)
    return import_sheets(
        sheets, find_ruleset(params.ruleset), side=params.side, npc=params.npc, name=params.name
    )
