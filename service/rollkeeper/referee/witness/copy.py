"""A witness's copy of one ledger, with the verifier that has read it. It is stored as a closed encounter."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.answers import Answers, WitnessAnswer
from rollkeeper.ledger.bodies import commits_to
from rollkeeper.ledger.chain import is_entry_signed_by
from rollkeeper.ledger.entry import canonical
from rollkeeper.ledger.facets import Facet
from rollkeeper.ledger.rebuilding import Rebuild
from rollkeeper.ledger.receipt import Receipt
from rollkeeper.ledger.report import Flaw, Flawed, Problem
from rollkeeper.ledger.signing import Purpose, is_signed, statement
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.pace import Pace
from rollkeeper.referee.witness.messages import Update
from rollkeeper.store import keys
from rollkeeper.store.access import Access, ClosedBecause, Closure, Watch
from rollkeeper.store.changeset import Changeset
from rollkeeper.store.maintenance import Snapshot
from rollkeeper.store.memory import footprint
from rollkeeper.store.record import Header, Record, new_revision

TWO_HISTORIES = "There are two histories, which part there or earlier, as after restoring a backup."

_MOST_PROBLEMS = 20
# Of a longer entry, only the receipt is kept.
_LONGEST_EVIDENCE = 64 << 10
_BODIES_ASKED_FOR = 1_000
# Of an entry whose signature holds, these are the faults that only the host could have put there.
_THE_HOSTS_OWN = (Flaw.BAD_CARD, Flaw.BAD_DICE, Flaw.RULES_BROKEN)


class Moved(Exception):
    """Another replica has written to the copy."""


class Accused(Exception):
    def __init__(self, seq: int, flaw: Flaw, message: str, signed: Json) -> None:
        self.problem = Problem(seq=seq, code=flaw, message=message)
        whole = canonical(signed)
        self.evidence = (
            whole if len(whole) <= _LONGEST_EVIDENCE else canonical(str(Receipt.of(signed)))
        ).decode()


class Copy:
    """Nothing that is changed in it counts until it has been saved."""

    def __init__(self, deps: Dependencies, encounter: str, watch: Watch) -> None:
        self.id, self.watch = encounter, watch
        self._deps, self._rebuild = deps, Rebuild(public=True, witness=watch.key)
        self._closing: str | None = None
        self._stored: Record | None = None
        self._changeset: Changeset | None = None

    @classmethod
    async def caught_up(cls, deps: Dependencies, encounter: str, parsed: Self | None) -> Self:
        record, _ = await deps.encounters.load(encounter)
        if record is None:
            await deps.require_not_archived(encounter)
            if await deps.maintenance.was_deleted(encounter):
                raise await deps.missing(encounter)
            return cls(deps, encounter, Watch(key=deps.keyring.current))
        if (watch := record.access.watch) is None or record.access.closed is None:
            raise Refusal(Code.NAME_TAKEN, "This server has an encounter of its own with that id.")
        fit = parsed and parsed.watch.edition == watch.edition and parsed.seq <= record.head.seq
        copy = parsed if parsed and fit else cls(deps, encounter, watch)
        pace = Pace()
        while copy.seq < record.head.seq:
            for entry in await copy._stored_entries(copy.seq + 1, record.head.seq):
                await pace.pause()
                copy._rebuild.add(entry)
        if copy._rebuild.head.hash != record.head.hash:
            return await cls.caught_up(deps, encounter, None)
        copy.watch, copy._closing, copy._stored = watch, record.access.closed.signature, record
        return copy

    @property
    def seq(self) -> int:
        return self._rebuild.head.seq

    @property
    def size(self) -> int:
        return footprint(self._stored) if self._stored else 0

    @property
    def is_ready_to_answer(self) -> bool:
        answers = self._answers
        return bool(answers and answers.seat and answers.used == self.watch.answers and self._closing)

    @property
    def _answers(self) -> Answers | None:
        return self._rebuild.verifier.witnesses.by_key.get(self.watch.key)

    def is_moved_on_by(self, update: Update) -> bool:
        """If so, it need not be read again first: saving it will fail if the stored one has changed."""
        if update.bodies or self.watch.problems or not self._stored:
            return False
        if update.entries:
            first = update.entries[0]
            return (first.get("seq"), first.get("prev")) == (self.seq + 1, self._rebuild.head.hash)
        return bool(update.question and update.question.seq == self.seq and self.is_ready_to_answer)

    async def hash_at(self, seq: int) -> str:
        return self._rebuild.head.hash if seq == self.seq else str((await self._entry(seq))["hash"])

    async def key_after(self, seq: int) -> str:
        """The key that signs whatever follows that entry."""
        if seq == self.seq:
            return self._rebuild.head.key
        await self.save()
        found = await self._deps.encounters.search(self.id, [Facet.KIND.of("rotateKey")], 1, seq, 1, True)
        return str((await self._entry(found[0] if found else 1))["key"])

    async def intent_answered_after(self, seq: int) -> str | None:
        if seq == self.watch.asked_at:
            return self.watch.intent
        if seq == self.seq:
            return None
        cut = await self._entry(seq + 1)
        answer = WitnessAnswer.read(cut.get("entropy", ""))
        return answer.intent if answer and answer.is_from(self.watch.key, self.id, cut["prev"]) else None

    def bodies_needed_for(self, entries: Sequence[Json]) -> tuple[int, ...]:
        """A reveal is taken only after its bodies, so that the copy always verifies."""
        try:
            events = [event for entry in entries for event in entry["events"]]
            revealed = {event["entry"] for event in events if event.get("type") == "revealed"}
        except (AttributeError, LookupError, TypeError):
            raise Refusal(Code.INVALID_INPUT, "Those are not a ledger's entries.", "entries") from None
        return (
            tuple(self._rebuild.verifier.bodies.opened_by(revealed)[:_BODIES_ASKED_FOR]) if revealed else ()
        )

    async def extend(self, entries: Sequence[Json], closing: str | None) -> None:
        pace = Pace()
        for entry in entries:
            await pace.pause()
            seq = entry.get("seq")
            if type(seq) is not int or not 1 <= seq <= self.seq + 1:
                break
            follows = seq == self.seq + 1 and entry.get("prev") == self._rebuild.head.hash
            if follows or not self.seq:
                self._add(entry)
            elif seq > self.seq or entry.get("hash") != await self.hash_at(seq):
                await self._require_signed(entry, seq)
                message = f"The host signed an entry there that is not in this history. {TWO_HISTORIES}"
                raise Accused(seq, Flaw.FORKED, message, entry)
        head = self._rebuild.head
        if (
            closing
            and closing != self._closing
            and is_signed(head.key, statement(Purpose.CLOSING, self.id, head.seq, head.hash), closing)
        ):
            self._closing = closing
        self._take_stock()

    async def open_bodies(self, bodies: Mapping[int, Json]) -> None:
        """A stored entry cannot change, so the whole copy is built again, and swapped in."""
        unopened = self._rebuild.verifier.bodies.unopened
        if not (new := {seq: body for seq, body in bodies.items() if seq in unopened}):
            return
        for seq, body in new.items():
            if not commits_to((await self._entry(seq))["secret"]["commitment"], body):
                raise Refusal(Code.INVALID_INPUT, f"That is not the body of entry {seq}.", "bodies")
        assert self._stored is not None
        live, closing, pace = self._stored, self._closing, Pace()
        self._rebuild, self._stored = Rebuild(public=True, witness=self.watch.key), None
        self.watch = self.watch.but(edition=self.watch.edition + 1)
        await self._deps.maintenance.clear_stage(self.id)
        while self.seq < live.head.seq:
            for entry in await self._stored_entries(self.seq + 1, live.head.seq):
                await pace.pause()
                self._add(entry | {"body": new[entry["seq"]]} if entry["seq"] in new else entry)
            self._closing = closing
            self._take_stock()
            staged = await self._write(keys.staged_keys_of(self.id))
        if not await self._deps.maintenance.swap_in(
            staged, Snapshot(live.head.seq, live.head.hash, live.access, revision=live.revision)
        ):
            raise Moved
        await self._deps.connection.confirm(self.id, live.head.seq, live.head.hash)

    async def save(self) -> None:
        if self._changeset or (self._stored and self._stored.access != self._access()):
            await self._write(None)
        if self._stored:
            await self._deps.connection.confirm(self.id, self._stored.head.seq, self._stored.head.hash)

    async def hold_against_the_host(self, accused: Accused) -> None:
        """In the copy as it is stored, since this one may have taken in half of a bad entry."""

        def noted(record: Record) -> Access:
            watch = record.access.watch
            assert watch is not None
            if accused.problem in watch.problems or len(watch.problems) >= _MOST_PROBLEMS:
                return record.access
            problems, evidence = (*watch.problems, accused.problem), (*watch.evidence, accused.evidence)
            return record.access.but(watch=watch.but(problems=problems, evidence=evidence))

        if (await self._deps.encounters.load(self.id))[0]:
            await self._deps.amend(self.id, noted)

    def _add(self, entry: Json) -> None:
        try:
            if entry.get("encounter") != self.id:
                raise Flawed(Flaw.BROKEN_CHAIN, "It belongs to another encounter.")
            written = self._rebuild.add(entry)
        except Flawed as flawed:
            if flawed.flaw in _THE_HOSTS_OWN:
                raise Accused(entry["seq"], flawed.flaw, flawed.message, entry) from None
            code = Code.UNKNOWN_RULESET if flawed.flaw is Flaw.UNKNOWN_RULESET else Code.INVALID_INPUT
            raise Refusal(code, flawed.message, "entries") from None
        if self._changeset is None:
            before = written.outcome.before
            base = self._stored or Record(Header(ruleset=before.ruleset.id), Access(), before)
            self._changeset = Changeset(base, base.header.identity)
        self._changeset.add(written, can_undo=False)
        self._closing = None

    def _take_stock(self) -> None:
        watch, answers, replayed = self.watch, self._answers, self._rebuild.verifier.replay.encounter
        watch = watch.but(replayed=replayed.register.seq if replayed else 0)
        if answers:
            found = list(answers.problems)
            if answers.last < watch.answers and self.seq > watch.asked_at:
                message = f"Answer {watch.answers} was given there, and was thrown away."
                found.append(Problem(seq=watch.asked_at + 1, code=Flaw.UNWITNESSED, message=message))
            watch = watch.but(
                # Its own store may have lost the note of an answer, whose signature then shows it.
                answers=max(watch.answers, answers.last),
                problems=tuple(dict.fromkeys((*watch.problems, *found)))[:_MOST_PROBLEMS],
                removed_at=None if answers.seat else answers.removed_at,
                last_removed_at=answers.removed_at or answers.since,
                **{name: getattr(answers, name) for name in ("since", "used", "sealed", "missed")},
            )
        self.watch = watch

    def _access(self) -> Access:
        return Access(
            closed=Closure(cause=ClosedBecause.WITNESSED, signature=self._closing), watch=self.watch
        )

    async def _write(self, place: keys.EncounterKeys | None) -> Record:
        changeset, self._changeset = self._changeset, None
        if changeset is None:
            assert self._stored is not None
            changeset = Changeset(self._stored, self._stored.header.identity)
        changeset.record = replace(changeset.record, access=self._access(), revision=new_revision())
        if not await self._deps.encounters.append_to_any_redis(changeset, place):
            raise Moved
        self._stored = changeset.record
        return self._stored

    async def _require_signed(self, entry: Json, seq: int) -> None:
        signer = await self.key_after(max(1, seq - 1))
        if entry.get("encounter") != self.id or not is_entry_signed_by(signer, entry):
            code = Code.NAME_TAKEN if seq == 1 else Code.INVALID_INPUT
            raise Refusal(code, f"Entry {seq} is not signed by this ledger's key.", "entries")

    async def _entry(self, seq: int) -> Json:
        if self._changeset and seq > self._changeset.base.head.seq:
            return self._changeset.between(seq, seq)[0]
        return (await self._stored_entries(seq, seq))[0]

    async def _stored_entries(self, first: int, last: int) -> list[Json]:
        encounters, seqs = self._deps.encounters, range(first, min(last, first + limits.PAGE - 1) + 1)
        found = await encounters.page(self.id, seqs)
        return [
            await encounters.checked(self.id, *each, is_copy=True) for each in zip(seqs, found, strict=False)
        ]
