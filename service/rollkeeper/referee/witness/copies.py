"""The witness's side: keeping a checked copy of another host's ledger, and answering before each roll.

Others too can send it entries, so it holds against a host only what the ledger's key signed.
"""

import asyncio
import re
from weakref import WeakValueDictionary

from cachetools import LRUCache

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.answers import WitnessAnswer
from rollkeeper.ledger.entry import ENCOUNTER_ID
from rollkeeper.ledger.report import Flaw
from rollkeeper.ledger.signing import is_signed
from rollkeeper.referee.access import Caller
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.witness.copy import TWO_HISTORIES, Accused, Copy, Moved
from rollkeeper.referee.witness.messages import Acknowledgement, Question, Update
from rollkeeper.referee.witness.testimony import Testimony
from rollkeeper.store.failures import outcome_unknown

_COPIES_IN_MEMORY = 200
_MOST_TRIES = 5


class Copies:
    def __init__(self, deps: Dependencies) -> None:
        self._deps = deps
        self._parsed: LRUCache[str, Copy] = LRUCache(_COPIES_IN_MEMORY)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def testimony(self, encounter: str) -> Testimony:
        last = await self._deps.maintenance.snapshot(encounter)
        if last is None or last.access.watch is None:
            raise Refusal(
                Code.UNKNOWN_ENCOUNTER, "This server is not that encounter's witness.", "encounterId"
            )
        return Testimony.of(last.access.watch, last.seq)

    async def take(self, encounter: str, update: Update, bearer: str | None) -> Acknowledgement:
        await self._require_willing(encounter, bearer)
        async with self._locks.setdefault(encounter, asyncio.Lock()):
            for attempt in range(_MOST_TRIES):
                try:
                    # Taken out, so that one which a failure has left half changed is never used again.
                    copy = self._parsed.pop(encounter, None)
                    if not (copy and copy.is_moved_on_by(update)):
                        copy = await Copy.caught_up(self._deps, encounter, copy)
                    reply = await self._take(copy, update)
                except Moved:
                    continue
                except Refusal as refusal:
                    if attempt and refusal.code is not Code.UNKNOWN_ENCOUNTER:
                        break
                    raise
                self._parsed[encounter] = copy
                return reply
        # What moved the copy may have been this very answer, saved twice. A plain refusal would deny it.
        raise outcome_unknown()

    async def _require_willing(self, encounter: str, bearer: str | None) -> None:
        willing = self._deps.settings.witness
        if willing == "off":
            raise Refusal(
                Code.FORBIDDEN, "This server witnesses no tables. Its host can set ROLLKEEPER_WITNESS."
            )
        if willing == "keys" and (await self._deps.identify(Caller(bearer))).client is None:
            raise Refusal(
                Code.BAD_TOKEN, "This server witnesses only for a client key. Ask its host for one."
            )
        if not re.fullmatch(ENCOUNTER_ID, encounter):
            raise Refusal(Code.INVALID_INPUT, "That is not an encounter's id.", "encounterId")

    async def _take(self, copy: Copy, update: Update) -> Acknowledgement:
        budget, size = self._deps.budget, copy.size
        await (budget.require_room(size) if copy.seq else budget.require_room_to_open())
        answer = None
        try:
            await copy.open_bodies(update.bodies)
            if lacks := copy.bodies_needed_for(update.entries):
                return Acknowledgement(key=copy.watch.key, entries=copy.seq, lacks=lacks)
            await copy.extend(update.entries, update.closing)
            if update.question and copy.seq >= update.question.seq:
                answer = await self._answer(copy, update.question)
        except Accused as accused:
            await copy.hold_against_the_host(accused)
            raise Refusal(Code.STATE_CHANGED, accused.problem.message) from None
        # It is saved before it is given, so that no second question can get the same number.
        await copy.save()
        budget.charge(copy.size - size)
        if copy.watch.problems and update.question and not answer:
            raise Refusal(Code.STATE_CHANGED, copy.watch.problems[0].message)
        return Acknowledgement(key=copy.watch.key, entries=copy.seq, answer=answer)

    async def _answer(self, copy: Copy, question: Question) -> str | None:
        watch, (seq, saw, intent) = copy.watch, (question.seq, question.saw, question.intent)
        asked = Question.statement(copy.id, watch.key, seq, saw, intent)
        if not is_signed(await copy.key_after(seq), asked, question.signature):
            raise Refusal(Code.INVALID_INPUT, "The question is not signed by the ledger's key.", "question")
        if await copy.hash_at(seq) != saw:
            message = f"The host asked to roll after another entry there. {TWO_HISTORIES}"
            raise Accused(seq, Flaw.FORKED, message, question.as_json())
        if (earlier := await copy.intent_answered_after(seq)) not in (None, intent):
            message = "The host asked for a second command there, after it had had the answer for another."
            raise Accused(seq, Flaw.UNWITNESSED, message, question.as_json())
        if seq < copy.seq or watch.problems:
            return None
        if earlier is None:
            if not copy.is_ready_to_answer:
                raise Refusal(
                    Code.STATE_CHANGED, "This witness has no seat there, or lacks the closing line."
                )
            watch = copy.watch = watch.but(answers=watch.answers + 1, asked_at=seq, intent=intent)
        return str(WitnessAnswer.signed(self._deps.keyring, watch.key, copy.id, watch.answers, saw, intent))
