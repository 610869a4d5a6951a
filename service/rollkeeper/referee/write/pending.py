"""One command on its way into one encounter: who sent it, what was decided, and what its sender is told."""

import asyncio
import logging
import secrets
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from rollkeeper.base.model import Json
from rollkeeper.base.names import lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import visitor
from rollkeeper.ledger.answers import SEAT
from rollkeeper.ledger.contents import Submission
from rollkeeper.referee.access import (
    Caller,
    Identity,
    founder_of,
    owns,
    seat_of,
    seat_reissued_by,
    successor_nonce,
)
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.requests import (
    CommandParams,
    RawCommand,
    id_reused,
    seat_request,
    short_digest,
    unquoted,
)
from rollkeeper.referee.witness.calls import WitnessAway
from rollkeeper.referee.write import witnessed
from rollkeeper.referee.write.entries import add_entries, add_host_entries
from rollkeeper.rules.commands.seats import AddSeat, ReissueSeat, RevokeSeat
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.library.spelling import Fetched
from rollkeeper.rules.lines.shorthand import readings, spelt_out
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.state.register import Seat
from rollkeeper.store.access import Witness
from rollkeeper.store.changeset import Answer, Changeset
from rollkeeper.store.damage import DamagedEntry
from rollkeeper.store.failures import outcome_unknown, unavailable
from rollkeeper.store.record import Record

_HOST = Identity(Caller())

log = logging.getLogger(__name__)


class Request(NamedTuple):
    """A command that has been read, from a sender who has been authorised."""

    seat: Seat | None
    command: Command
    # Where its answer is kept, and a digest of what it asks.
    key: str
    asked: str
    # For a quoted id, which the first release kept with its quotes: where that would have put its answer.
    quoted_key: str | None = None

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.quoted_key, self.key) if self.quoted_key else (self.key,)

    def answer_in(self, answers: Mapping[str, Answer]) -> Answer | None:
        return next((answers[key] for key in self.keys if key in answers), None)


class Stored(NamedTuple):
    reader: Reader
    entries: list[Json]
    # Each entry's events by its seq, where they have just been decided.
    events: Mapping[int, list[Event]]


class PendingCommand:
    def __init__(
        self,
        deps: Dependencies,
        identity: Identity | None,
        sent: RawCommand | Command | Witness,
        params: CommandParams,
    ) -> None:
        """`identity` is None for the host."""
        self._deps, self._identity, self._sent, self._params = deps, identity, sent, params
        self._request_id = params.request_id and unquoted(params.request_id)
        # Stands in for a missing request id, so that a write sent twice over a dropped connection lands once.
        self._own_key = secrets.token_hex(12)
        self._result: asyncio.Future[Stored] = asyncio.get_running_loop().create_future()
        self.visitor = visitor.get()
        self.request: Request | None = None
        # What it names of its campaign's library.
        self.fetched: Fetched = {}
        # The bytes that its visitor was charged for it, once the budget has let it in.
        self.charged: int | None = None
        # Its entries, or why it has none. Neither counts until the store agrees with `decided_on`.
        self.decision: Changeset | Exception | None = None
        self.decided_on: Record | None = None
        # Whether it may be in the ledger, which decides what its sender is told if the store then fails.
        self.in_doubt = False
        self.settled = False

    async def stored(self) -> Stored:
        return await self._result

    def authorise(self, record: Record) -> Request:
        seat = None if self._identity is None else self._seat(record, self._identity)
        sent, params = self._sent, self._params
        ruleset = record.encounter.ruleset
        # As it was typed, so that a retry is known for one whatever has happened since.
        if isinstance(sent, RawCommand):
            sent = next(readings(partial(sent.read, ruleset)))
        command = AddSeat(name=SEAT) if isinstance(sent, Witness) else sent
        if params.external_id is not None:
            if not isinstance(command, AddSeat):
                raise Refusal(Code.INVALID_INPUT, "`externalId` goes only with `addSeat`.", "externalId")
            if not (seat and seat.gm):
                raise Refusal(Code.FORBIDDEN, "Only the GM may send `addSeat`.")
            return Request(seat, command, seat_request(params.external_id), asked="-")
        if params.request_id is None:
            return Request(seat, command, self._own_key, asked="-")
        sender, bare = seat.id if seat else 0, self._request_id
        quoted_key = None if bare == params.request_id else short_digest(sender, params.request_id)
        return Request(seat, command, short_digest(sender, bare), short_digest(command.as_sent()), quoted_key)

    def decide(self, request: Request, changeset: Changeset, stored_seq: int, now: int) -> None:
        """Fill a changeset of its own, which a refusal leaves unfit for use."""
        deps, params, seat = self._deps, self._params, request.seat
        add_host_entries(deps.writer, changeset, now, request.command)
        before = changeset.record
        register = before.encounter.register
        if params.expected_seq is not None and not register.changed_at <= params.expected_seq <= stored_seq:
            message = (
                f"The game last changed at entry {register.changed_at}, and the ledger ends at "
                f"{register.seq}, but {params.expected_seq} was expected. Read the encounter again."
            )
            raise Refusal(Code.STATE_CHANGED, message, "expectedSeq")
        by_client = self._identity is not None and self._identity.client is not None
        sight, command = Sight(before.encounter, gm=seat is None or seat.gm), request.command
        if seat and isinstance(self._sent, RawCommand):
            command = spelt_out(
                command, partial(self._sent.read, before.encounter.ruleset), sight, seat, self.fetched
            )
        self._require_founder_safe(before, seat, command)
        sent = Submission(command, seat, by_client, params.entropy, params.saw)
        reissuing = isinstance(request.command, ReissueSeat)
        nonce = successor_nonce(self._identity or _HOST, self._request_id) if reissuing else None
        witnessed.require_witness_left_alone(before, sent)
        if seat:
            changeset.commands[seat.id] += 1
        # At a witnessed table, these dice only show whether it rolls. Nobody ever sees them.
        trial = changeset.fork() if before.access.witness else changeset
        if isinstance(self._sent, Witness):
            witnessed.seat_witness(deps.writer, trial, sent, self._sent, now)
        else:
            add_entries(deps.writer, trial, sent, now, params.external_id, nonce)
        if witnessed.removes_witness(before, command):
            trial.grant(
                trial.record.access.but(witness=None, saved_roll=None, former_witness=before.access.witness)
            )
        if trial is not changeset:
            if trial.rolls:
                witnessed.save_roll(deps.writer, changeset, trial, sent, now, request.keys, request.asked)
                return
            changeset.extend(trial)
        for key in request.keys:
            changeset.requests[key] = Answer(before.head.seq + 1, changeset.record.head.seq, request.asked)

    def _require_founder_safe(self, record: Record, seat: Seat | None, command: Command) -> None:
        """Another GM who could reissue the founder's seat would hold its token, so that is barred too."""
        if not (seat and seat.gm and isinstance(command, RevokeSeat | ReissueSeat)):
            return
        founder = founder_of(record)
        # A client that acts for one of its users has no more right than that user.
        by_owner = self._identity and self._identity.client and self._identity.caller.as_user is None
        if lookup(record.encounter.register.seats, command.name) == founder != seat and not by_owner:
            message = f'"{founder.name}" founded this encounter, so no other seat may revoke or reissue it.'
            raise Refusal(Code.FORBIDDEN, message, "name")

    def drop_decision(self) -> None:
        if isinstance(self.decision, Exception) and not isinstance(self.decision, Refusal):
            log.error("A command failed, on a state that turned out not to count", exc_info=self.decision)
        self.decision = self.decided_on = None

    def succeed(self, record: Record) -> None:
        """Its changeset has been stored, in an append that ended at `record`."""
        changeset, request = self.decision, self.request
        assert isinstance(changeset, Changeset)
        assert request is not None
        first, last, _ = changeset.requests[request.key]
        self._settle(Stored(self._reader(record, request), changeset.between(first, last), changeset.events))

    async def repeat(self, record: Record, request: Request, answer: Answer) -> None:
        """Its request has been answered before."""
        if answer.asked != request.asked:
            raise id_reused()
        reader = self._reader(record, request)
        self._settle(Stored(reader, await reader.entries(answer.first, answer.last), {}))

    def fail(self, error: Exception) -> None:
        code = error.code if isinstance(error, Refusal) else None
        # A retry that meets its own damaged entry is in no doubt, and would meet it at every retry.
        misconfigured = code is Code.MISCONFIGURED and not isinstance(error, DamagedEntry)
        if self.in_doubt and (is_store_failure(error) or misconfigured):
            error = outcome_unknown()
        elif code is Code.OUTCOME_UNKNOWN and is_store_failure(error):
            # The doubt is another command's. This one never left.
            error = unavailable()
        self._settle(error)

    def _settle(self, result: Stored | Exception) -> None:
        if self.settled:
            return
        self.settled = True
        if result is not self.decision:
            self.drop_decision()
        if self._result.cancelled():
            if not isinstance(result, Stored | Refusal):
                log.error("A command failed, and its sender has gone", exc_info=result)
        elif isinstance(result, Stored):
            self._result.set_result(result)
        else:
            self._result.set_exception(result)

    def _reader(self, record: Record, request: Request) -> Reader:
        return Reader(self._deps, record, self._identity or _HOST, request.seat)

    def _seat(self, record: Record, identity: Identity) -> Seat:
        try:
            seat = seat_of(self._deps.keyring.secret, record, identity)
        except Refusal:
            # Its request id has been answered, so all that it can get is that answer again.
            retried = self._params.external_id is None
            if not (retried and (seat := seat_reissued_by(record, identity, self._request_id))):
                raise
        if seat:
            return seat
        if identity.person:
            raise Refusal(Code.FORBIDDEN, "You have no seat at this table. Ask the GM to add you again.")
        if identity.client is None:
            raise Refusal(
                Code.BAD_TOKEN, "A command needs a seat's token: send `Authorization: Bearer TOKEN`."
            )
        if not owns(identity, record):
            raise Refusal(Code.FORBIDDEN, "A client key acts only in the encounters that it created.")
        raise Refusal(Code.INVALID_INPUT, 'Say which seat acts: asSeat (such as "GM") or asUser.', "asSeat")


def is_store_failure(error: Exception) -> bool:
    passing = isinstance(error, Refusal) and error.code in (Code.UNAVAILABLE, Code.OUTCOME_UNKNOWN)
    return passing and not isinstance(error, WitnessAway)
