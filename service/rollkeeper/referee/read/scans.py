"""Answers that take a reading of the whole ledger, as the asker may see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.names import find, fold, hint
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.facets import Facet
from rollkeeper.ledger.fairness import Fairness, Tally, Whose
from rollkeeper.ledger.receipt import Receipt
from rollkeeper.ledger.report import Flaw, Flawed, Grade, Problem, Verdict
from rollkeeper.ledger.verifier import Verifier, check_receipt
from rollkeeper.referee.access import Caller
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.read.checkpoints import Checkpoints
from rollkeeper.referee.read.reader import Reader, SeatName, ledger_changed
from rollkeeper.rules.lines.shorthand import full_name
from rollkeeper.store.damage import DamagedEntry

# Bytes of memory, roughly: for each entry that a scan has read, and for each byte of a game's JSON.
_CHECKED_ENTRY, _COUNTED_ENTRY, _PARSED = 300, 70, 15


@dataclass(frozen=True)
class Explanation:
    reader: Reader
    verdict: Verdict
    problem: Problem | None = None
    # None where a receipt is for no entry of this ledger, or for a damaged one.
    entry: Json | None = None
    grade: Grade | None = None
    cut_by: tuple[str, ...] = ()
    replayed: bool = False
    # The later entries that undo, replace, correct, dispute or reveal it.
    later: tuple[Json, ...] = ()


class _Found(NamedTuple):
    grade: Grade | None
    cut_by: tuple[str, ...]
    replayed: bool


class _Check:
    """A verifier, and what it found of each entry."""

    def __init__(self) -> None:
        self.found: list[_Found] = []
        self._verifier = Verifier()
        self._shared: dict[_Found, _Found] = {}

    def add(self, entry: Json) -> None:
        try:
            checked = self._verifier.add(entry)
        except Flawed as flawed:
            raise Flawed(flawed.flaw, flawed.message, len(self.found) + 1) from None
        found = _Found(checked.grade, checked.cut_by, checked.outcome is not None)
        self.found.append(self._shared.setdefault(found, found))

    def weight(self, reader: Reader) -> int:
        record = reader.record
        return _CHECKED_ENTRY * len(self.found) + _PARSED * (record.packed.size + record.secrets_size)


class _Count(Tally):
    def __init__(self, whose: Whose | None, names: Sequence[SeatName]) -> None:
        super().__init__(whose)
        self._names = names

    def _is_from(self, seat: str, entry: Json) -> bool:
        """Under any of the names that it has had."""
        seq = entry["seq"]
        return any(n.name == entry["seat"] and n.since <= seq <= (n.until or seq) for n in self._names)

    def weight(self, reader: Reader) -> int:
        return _COUNTED_ENTRY * reader.seq


async def explain(checkpoints: Checkpoints, reader: Reader, seq: int) -> Explanation:
    """Check whatever has not been checked of the ledger up to this entry."""
    entry, later = None, tuple[Json, ...]()
    try:
        entry, later = await reader.entry(seq), tuple(await reader.later(seq))
        damaged, mark = await reader.damage_noted()
        upto = min(max(seq, damaged), reader.seq)
        found = (await checkpoints.read_to(reader, upto, ("check", mark), _Check)).found[seq - 1]
    except DamagedEntry as damage:
        return _damaged(reader, damage, entry)
    except Flawed as flawed:
        problem = Problem(seq=flawed.seq, code=flawed.flaw, message=flawed.message)
        return Explanation(reader, Verdict.FAILED, problem, entry, later=later)
    if await reader.entry(seq) != entry:
        raise ledger_changed()
    verdict = Verdict.VERIFIED if found.replayed else Verdict.PENDING
    return Explanation(reader, verdict, None, entry, *found, later)


async def explain_receipt(
    checkpoints: Checkpoints, deps: Dependencies, text: str, caller: Caller
) -> Explanation:
    receipt = Receipt.read(text)
    try:
        reader = await Reader.open(deps, receipt.encounter, caller)
    except Refusal as refusal:
        if refusal.code is not Code.UNKNOWN_ENCOUNTER:
            raise
        note = await deps.maintenance.erased(receipt.encounter)
        own = [*deps.keyring.public_keys, *await deps.maintenance.lost_keys()]
        if any(map(receipt.is_signed_by, [note.key, *own] if note and note.key else own)):
            why = refusal.message if note else "It was deleted or lost."
            message = f"This host signed that receipt, but no longer holds its encounter. {why}"
            raise Refusal(Code.UNKNOWN_ENCOUNTER, message, "receipt") from None
        message = (
            "This host holds neither that receipt's encounter nor a key that signed it. So it is another "
            "host's, or it is invented or altered, or this host has lost its data."
        )
        raise Refusal(Code.INVALID_RECEIPT, message, "receipt") from None
    head = reader.record.head
    try:
        held = await reader.entry(receipt.seq) if receipt.seq <= head.seq else None
    except DamagedEntry as damage:
        return _damaged(reader, damage)
    # The entry's own receipt needs no key: this host may have retired the one that signed it.
    if held and Receipt.of(held) == receipt:
        return await explain(checkpoints, reader, receipt.seq)
    keys = {*deps.keyring.public_keys, *await _keys_of(reader)}
    problem = check_receipt(receipt, reader.id, keys, held["hash"] if held else None)
    return Explanation(reader, Verdict.FAILED, problem or _forged(receipt))


def _damaged(reader: Reader, damage: DamagedEntry, entry: Json | None = None) -> Explanation:
    problem = Problem(seq=damage.seq, code=Flaw.BAD_HASH, message=damage.message)
    return Explanation(reader, Verdict.FAILED, problem, entry)


def _forged(receipt: Receipt) -> Problem:
    message = "The receipt is altered: its signature is not the one in the ledger."
    return Problem(seq=receipt.seq, code=Flaw.FORGED_RECEIPT, message=message)


async def _keys_of(reader: Reader) -> list[str]:
    rotations = await reader.page([Facet.KIND.of("rotateKey")], 1, reader.seq, limits.PAGE, False)
    return [entry["key"] for entry in (await reader.entry(1), *rotations.entries)]


async def fairness(
    checkpoints: Checkpoints, reader: Reader, seat: str | None, side: str | None, combatant: str | None
) -> Fairness:
    whose = _whose(reader, seat, side, combatant)
    names = tuple(await reader.names_of_seat(whose.seat)) if whose and whose.seat else ()
    kind = ("count", whose and (names, frozenset(whose.combatants)))
    tally = await checkpoints.read_to(reader, reader.seq, kind, lambda: _Count(whose, names), exactly=True)
    return tally.report()


def _whose(reader: Reader, seat: str | None, side: str | None, combatant: str | None) -> Whose | None:
    register, game = reader.record.encounter.register, reader.record.encounter.game
    if sum(choice is not None for choice in (seat, side, combatant)) > 1:
        raise Refusal(Code.INVALID_INPUT, "Give at most one of seat, side and combatant.")
    if combatant is not None:
        return Whose(None, {full_name(reader.sight, combatant, "combatant")})
    if side is not None:
        if members := {c.name for c in game.combatants if fold(c.side) == fold(side)}:
            return Whose(None, members)
        message = f"There is no such side. {hint(side, (c.side for c in game.combatants))}"
        raise Refusal(Code.UNKNOWN_NAME, message, "side")
    if seat is not None:
        found = find(register.seats, seat[: limits.NAME + 1], "seat", "seat")
        played = register.played_by(found, (c.name for c in game.combatants))
        return Whose(found.name, {*found.combatants, *played})
    return None
