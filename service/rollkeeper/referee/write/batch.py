"""The one write path: decide some commands in order, append those that are allowed, and settle each.

They are decided on the cached state, which may be stale, so no decision counts until the store has agreed
with it. The append does that for the commands that it stores. For the rest, one read gives the head and any
first answers to their request ids. A command is decided again only if the state that it was decided on is
not the one that it now follows.
"""

import asyncio
import random
from collections.abc import Mapping
from functools import partial

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import in_a_thread_if, visitor
from rollkeeper.referee.budget import OverBudget, current_account
from rollkeeper.referee.dependencies import Dependencies, closed_encounter
from rollkeeper.referee.pace import is_heavy, visitors_pace
from rollkeeper.referee.witness.calls import WitnessAway
from rollkeeper.referee.witness.upkeep import Upkeep
from rollkeeper.referee.write.appending import GamesGone, append, earlier_games, from_the_library, time_for
from rollkeeper.referee.write.finishing import Dropped, finish
from rollkeeper.referee.write.pending import PendingCommand, Request, is_store_failure
from rollkeeper.referee.write.witnessed import removes_witness
from rollkeeper.rules.commands.seats import RevokeSeat
from rollkeeper.store.changeset import Answer, Changeset, EarlierGames
from rollkeeper.store.encounters import Appended
from rollkeeper.store.failures import StoreFull, outcome_unknown
from rollkeeper.store.memory import footprint
from rollkeeper.store.record import Record

# Rounds that settle no command.
_MOST_RETRIES = 60


class Batch:
    def __init__(
        self, deps: Dependencies, upkeep: Upkeep, encounter: str, commands: list[PendingCommand]
    ) -> None:
        self._deps, self._encounter, self._commands = deps, encounter, commands
        self._upkeep = upkeep
        # The command whose roll has just been saved for the witness, and why the last attempt at one failed.
        self._saver: PendingCommand | None = None
        self._away: WitnessAway | None = None
        self._per_append = len(commands)
        # Of the Redis to write under, once it has turned out not to be the one that the state names.
        self._identity: str | None = None
        self._retries = 0

    async def run(self) -> None:
        """Settle every command. What this raises is the answer to all that are left."""
        record = self._deps.encounters.cache.get(self._encounter) or await self._deps.load(self._encounter)
        while waiting := self._waiting():
            if self._retries == _MOST_RETRIES:
                if any(pending.in_doubt for pending in waiting):
                    raise outcome_unknown()
                raise Refusal(Code.RATE_LIMITED, "Too many others are writing to this encounter. Try again.")
            if record.access.saved_roll and not record.access.closed and self._away is None:
                record = await self._finish_saved_roll(record)
            else:
                record = await self._round(record, waiting[: self._per_append])
            self._retries += not any(pending.settled for pending in waiting)

    async def _finish_saved_roll(self, record: Record) -> Record:
        saver, self._saver = self._saver, None
        try:
            changeset = await finish(self._deps, self._upkeep, record, just_saved=saver is not None)
        except Dropped as dropped:
            assert saver is not None
            saver.fail(dropped)
        except WitnessAway as away:
            self._away = away
        except GamesGone:
            pass
        else:
            if changeset:
                self._retries = 0
                answer = saver and saver.request and saver.request.answer_in(changeset.requests)
                # Anyone else's is found as a retry's is.
                if saver and answer and answer.first > record.head.seq:
                    saver.decision = changeset
                    saver.succeed(changeset.record)
                self._upkeep.send_on(changeset)
                return changeset.record
        return await self._deps.load(self._encounter)

    def _waiting(self) -> list[PendingCommand]:
        return [pending for pending in self._commands if not pending.settled]

    async def _round(self, record: Record, commands: list[PendingCommand]) -> Record:
        """Returns the state on which to go on."""
        changeset = Changeset(record, record.header.identity)
        try:
            for pending in commands:
                await self._decide(pending, changeset)
                if changeset.record.access.witness or record.access.witness:
                    # Its roll may have to be saved, and then nothing can follow it.
                    commands = commands[: commands.index(pending) + 1]
                    break
        except GamesGone:
            return await self._deps.load(self._encounter)
        stored = not changeset.is_empty and await self._store(changeset, commands)
        if not (waiting := self._waiting()) or self._saver:
            return changeset.record
        record, answers = await self._load(waiting)
        for pending in waiting:
            decision, in_round = pending.decision, pending in commands
            if pending.request and (answer := pending.request.answer_in(answers)):
                landed = in_round and isinstance(decision, Changeset) and record.head == changeset.record.head
                await self._repeat(pending, record, answer, landed)
            elif isinstance(decision, Exception):
                confirmed = (stored and in_round) or _same(pending.decided_on, record)
                if confirmed or is_store_failure(decision):
                    pending.fail(await self._unless_too_fast(pending, decision))
        return record

    async def _unless_too_fast(self, pending: PendingCommand, error: Exception) -> Exception:
        """Over the rate, a right guess at a hidden sheet writes nothing, so a wrong one must read alike."""
        seat, deps = pending.request and pending.request.seat, self._deps
        guessed = isinstance(error, Refusal) and error.code is Code.HIDDEN and deps.settings.rate_limit
        if (
            seat
            and guessed
            and await deps.encounters.sent_this_second(self._encounter, seat.id) >= limits.COMMANDS_A_SECOND
        ):
            return _too_fast()
        return error

    async def _decide(self, pending: PendingCommand, changeset: Changeset) -> None:
        """Decide it as the next command after `changeset`, and add its entries to that if it is allowed."""
        if not _same(pending.decided_on, changeset.record):
            pending.drop_decision()
            pending.request = None
            visitor.set(pending.visitor)
            await visitors_pace().pause()
            try:
                request = pending.request = pending.authorise(changeset.record)
                if request.key in changeset.requests:
                    # Sent twice at once. It waits to see what becomes of the first.
                    return
                if closed := changeset.record.access.closed:
                    raise closed_encounter(closed)
                self._require_no_saved_roll(pending, request, changeset.record)
                await self._admit(pending, request, changeset.record)
                if (campaign := changeset.record.access.campaign) and request.seat and request.seat.gm:
                    pending.fetched = await from_the_library(self._deps, campaign, request.command)
                games: EarlierGames | None = None
                if request.command.may_undo:
                    games = {**await earlier_games(self._deps, changeset.base), **changeset.games}
                own = Changeset(changeset.record, self._identity or changeset.record.header.identity, games)
                now = await time_for(self._deps, changeset.base)
                deciding = partial(pending.decide, request, own, changeset.base.head.seq, now)
                await in_a_thread_if(is_heavy(changeset.record), deciding)
                pending.decision = own
                self._charge(pending, footprint(own.record) - footprint(own.base))
            except Exception as error:
                if isinstance(error, GamesGone) or is_store_failure(error):
                    raise
                # Held for its sender, so that it cannot fail the commands around it.
                pending.decision = error
            pending.decided_on = changeset.record
        if isinstance(pending.decision, Changeset):
            changeset.extend(pending.decision)

    def _require_no_saved_roll(self, pending: PendingCommand, request: Request, record: Record) -> None:
        """The GM's way out is to remove the witness."""
        if (saved := record.access.saved_roll) and not removes_witness(record, request.command):
            assert self._away is not None
            own = request.key in saved.requests
            pending.in_doubt |= own
            why = self._away.why + ", and an earlier roll, which nothing may pass, waits for it" * (not own)
            raise WitnessAway(why, may_have_answered=own)

    async def _admit(self, pending: PendingCommand, request: Request, record: Record) -> None:
        """Only once, or the size of what it rolled on a stale state could get it refused."""
        if pending.charged is not None or isinstance(request.command, RevokeSeat):
            return
        try:
            await self._deps.budget.require_room(footprint(record))
        except OverBudget:
            seat, encounter = request.seat, record.encounter
            if seat is None or encounter.register.played_by(seat, encounter.waiting_for):
                await self._deps.hints.note_hindrance(record, self._deps.now(), current_account())
            raise

    def _charge(self, pending: PendingCommand, size: int) -> None:
        """As soon as it is decided, so that commands which are sent all at once count against each other."""
        visitor.set(pending.visitor)
        self._deps.budget.charge(size - (pending.charged or 0))
        pending.charged = max(size, pending.charged or 0)

    async def _store(self, changeset: Changeset, commands: list[PendingCommand]) -> bool:
        """Whether it was stored."""
        allowed = [pending for pending in commands if isinstance(pending.decision, Changeset)]
        # A full store still takes revocations, which cannot outnumber the seats.
        revoking = [bool(p.request and isinstance(p.request.command, RevokeSeat)) for p in allowed]
        unpacked = footprint(changeset.record)
        try:
            appended = await append(self._deps, changeset, even_if_full=all(revoking))
        except Refusal as refusal:
            if isinstance(refusal, StoreFull) and any(revoking) and len(allowed) > 1:
                self._per_append = 1
                return False
            for pending in allowed:
                pending.in_doubt |= refusal.code is Code.OUTCOME_UNKNOWN
                pending.decision = refusal
            # A store that is only full can still give a retry its first reply.
            if refusal.code is Code.UNAVAILABLE:
                return False
            raise
        if saving := changeset.record.access.saved_roll is not None:
            # If the head has moved, that may be by this very append, sent twice.
            allowed[-1].in_doubt |= appended in (Appended.YES, Appended.HEAD_MOVED)
        if appended is not Appended.YES:
            await self._prepare_retry(appended, allowed)
            return False
        # The size of the game is known only now that it has been packed.
        self._charge(allowed[-1], (allowed[-1].charged or 0) + footprint(changeset.record) - unpacked)
        if changeset.record.access.witness or changeset.record.access.witness_to_tell:
            self._upkeep.look_at(self._encounter)
        if saving:
            self._saver, self._away = allowed.pop(), None
        for pending in allowed:
            pending.succeed(changeset.record)
        return True

    async def _prepare_retry(self, why: Appended, allowed: list[PendingCommand]) -> None:
        match why:
            case Appended.REPEATED:
                # It may have met its own first copy, whose reply was lost.
                for pending in allowed:
                    pending.in_doubt = True
            case Appended.STORE_CHANGED:
                self._identity = self._deps.encounters.identity
                # A reseal must come before them.
                for pending in self._waiting():
                    pending.drop_decision()
            case Appended.RATE_LIMITED if len(allowed) > 1:
                # One at a time, so that only those over the limit are refused.
                self._per_append = 1
            case Appended.RATE_LIMITED:
                allowed[0].fail(_too_fast())
            case Appended.HEAD_MOVED if self._retries:
                await asyncio.sleep(random.uniform(0, min(0.05, 0.001 * 2**self._retries)))

    async def _load(self, commands: list[PendingCommand]) -> tuple[Record, Mapping[str, Answer]]:
        keys = [key for pending in commands if pending.request for key in pending.request.keys]
        record, answers = await self._deps.encounters.load(self._encounter, *keys)
        if record is None:
            raise await self._deps.missing(self._encounter)
        return record, answers

    @staticmethod
    async def _repeat(pending: PendingCommand, record: Record, answer: Answer, landed: bool) -> None:
        """Give it its first reply, unless its seat has since been revoked or reissued."""
        assert pending.request is not None
        try:
            # If this very changeset landed, it was authorised, even if it replaced its sender's own token.
            request = pending.request if landed else pending.authorise(record)
            if request.key == pending.request.key:
                await pending.repeat(record, request, answer)
        except Refusal as refusal:
            if is_store_failure(refusal):
                raise
            pending.fail(refusal)


def _too_fast() -> Refusal:
    return Refusal(
        Code.RATE_LIMITED, f"A seat is limited to {limits.COMMANDS_A_SECOND} commands a second. Slow down."
    )


def _same(one: Record | None, other: Record) -> bool:
    return (
        one is not None
        and one.header == other.header
        and one.access == other.access
        and one.revision == other.revision
    )
