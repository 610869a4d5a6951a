"""Checking a whole ledger, a line at a time, with no server."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rollkeeper.base.model import Json
from rollkeeper.ledger.answers import Witnesses
from rollkeeper.ledger.bodies import Bodies
from rollkeeper.ledger.cards import Cards
from rollkeeper.ledger.chain import Chain
from rollkeeper.ledger.parsing import lines_in
from rollkeeper.ledger.receipt import Receipt
from rollkeeper.ledger.replay import Replay
from rollkeeper.ledger.report import Flaw, Flawed, Grade, Problem, Report, Verdict
from rollkeeper.rules.engine.decide import Outcome

_ALWAYS_LISTED = (Grade.CUT_BY_SENDER, Grade.CUT_BY_TABLE, Grade.UNCUT)
_NOT_A_LEDGER = "This is not a Rollkeeper ledger. Export one from /v1/encounters/ID/ledger."


@dataclass(frozen=True, slots=True)
class Checked:
    """What was learnt of one entry that passed."""

    grade: Grade | None
    cut_by: tuple[str, ...]
    # None while a secret keeps the rules from being replayed.
    outcome: Outcome | None


class Verifier:
    def __init__(self, needs_rules: bool = True, witness: str | None = None) -> None:
        """Unless it `needs_rules`, it checks all the rest of a ledger whose system is not installed."""
        self._needs_rules = needs_rules
        self.missing_rules: list[Problem] = []
        self.chain = Chain()
        self.replay = Replay()
        self.passed = 0
        self._last_seat = ""
        self._cards = Cards()
        self.bodies = Bodies()
        self.witnesses = Witnesses(witness)
        self._rolls: dict[Grade, list[int]] = {grade: [] for grade in _ALWAYS_LISTED}

    def add(self, entry: Json) -> Checked:
        """Raises `Flawed`."""
        self.chain.add(entry)
        self.bodies.add(entry)
        grade, cut_by = self._cards.add(entry) or (None, ())
        try:
            outcome = self.replay.add(entry)
        except Flawed as flawed:
            if self._needs_rules or flawed.flaw is not Flaw.UNKNOWN_RULESET:
                raise
            message = f"{flawed.message} The chain, the signatures and the dice were checked without it."
            self.missing_rules = [Problem(seq=1, code=flawed.flaw, message=message)]
            self.replay.stopped, outcome = True, None
        if witnessed := self.witnesses.add(entry):
            grade, cut_by = witnessed, (self._last_seat,)
        if grade:
            self._rolls.setdefault(grade, []).append(entry["seq"])
        self.passed, self._last_seat = self.passed + 1, entry["seat"]
        return Checked(grade, cut_by, outcome)

    def close(self, closing: Json) -> None:
        self.chain.close(closing)
        self.bodies.close()

    def report(self, problems: Sequence[Problem], receipts: int) -> Report:
        encounter, unopened = self.replay.encounter, tuple(self.bodies.unopened)
        return Report(
            ok=not problems,
            verdict=Verdict.FAILED if problems else Verdict.PENDING if unopened else Verdict.VERIFIED,
            entries=self.passed,
            problems=tuple(problems),
            encounter=self.chain.encounter,
            title=encounter.register.title if encounter else None,
            ruleset=encounter.ruleset.id if encounter else None,
            keys=tuple(self.chain.signers),
            replayed=encounter.register.seq if encounter else 0,
            unopened=unopened,
            grades={grade: len(seqs) for grade, seqs in self._rolls.items()},
            rolls={grade: tuple(seqs) for grade, seqs in self._rolls.items()},
            cut_by=tuple(self._cards.cutters),
            receipts=receipts,
            witnesses=self.witnesses.seen(),
        )


def verify(
    ledger: bytes | Iterable[bytes],
    *,
    receipts: Iterable[str] = (),
    key: str | None = None,
    witness: str | None = None,
) -> Report:
    """Check an exported ledger, given whole or in pieces such as an open binary file's lines.

    `receipts` must all be in its history, and `key`, a public key in hex, must have signed it.
    `witness`, another key, must have answered every roll since it took its seat.
    """
    held = [Receipt.read(receipt) for receipt in receipts]
    hashes: dict[int, str | None] = dict.fromkeys(receipt.seq for receipt in held)
    witness = witness and witness.strip().lower()
    verifier = Verifier(needs_rules=False, witness=witness)
    try:
        _read_through(verifier, lines_in([ledger] if isinstance(ledger, bytes) else ledger), hashes)
    except Flawed as flawed:
        seq = None if flawed.flaw is Flaw.NOT_A_LEDGER else flawed.seq or verifier.passed + 1
        return verifier.report([Problem(seq=seq, code=flawed.flaw, message=flawed.message)], 0)

    chain, pinned = verifier.chain, [key.strip().lower()] if key else []
    found = [check_receipt(r, str(chain.encounter), [*chain.signers, *pinned], hashes[r.seq]) for r in held]
    problems = [problem for problem in found if problem]
    if pinned and pinned[0] not in chain.signers:
        message = f"The ledger is signed by {', '.join(chain.signers)}, and not by the key that was given."
        problems.insert(0, Problem(seq=1, code=Flaw.WRONG_KEY, message=message))
    if witness:
        problems += verifier.witnesses.problems_for(witness, chain.seq)
    return verifier.report([*problems, *verifier.missing_rules], found.count(None))


def _read_through(verifier: Verifier, lines: Iterable[object], hashes: dict[int, str | None]) -> None:
    closed = recognised = False
    try:
        for line in lines:
            if closed:
                raise Flawed(Flaw.BROKEN_CHAIN, "Something follows the closing line.")
            if not isinstance(line, dict) or not line.keys() & {"prev", "closes"}:
                raise Flawed(Flaw.MALFORMED, "It is neither an entry nor a closing line.")
            recognised, closed = True, "closes" in line
            if closed:
                verifier.close(line)
                continue
            verifier.add(line)
            if line["seq"] in hashes:
                hashes[line["seq"]] = line["hash"]
    except Flawed as flawed:
        if recognised:
            raise
        raise Flawed(Flaw.NOT_A_LEDGER, f"{_NOT_A_LEDGER} Of its first line: {flawed.message}") from None
    if not recognised:
        raise Flawed(Flaw.NOT_A_LEDGER, f"{_NOT_A_LEDGER} It is empty.")
    if not closed:
        raise Flawed(
            Flaw.TORN, "The file ends here with no closing line, so entries may be missing. Export it again."
        )


def check_receipt(receipt: Receipt, encounter: str, keys: Iterable[str], held: str | None) -> Problem | None:
    """`held` is the hash of the ledger's own entry at the receipt's seq, if it has one."""
    if receipt.encounter != encounter:
        flaw, message = Flaw.FOREIGN_RECEIPT, f"The receipt is for another encounter, {receipt.encounter}."
    elif not any(map(receipt.is_signed_by, keys)):
        flaw, message = (
            Flaw.FORGED_RECEIPT,
            "The receipt is invented or altered: this ledger's key did not sign it.",
        )
    elif held is None:
        flaw = Flaw.CUT_SHORT
        message = (
            "The host signed this receipt, but the ledger ends before it: this export is older, "
            "or history was lost."
        )
    elif held != receipt.hash:
        flaw, message = (
            Flaw.FORKED,
            "The host signed this receipt, but the ledger holds another entry there: "
            "there are two histories.",
        )
    else:
        return None
    return Problem(seq=receipt.seq, code=flaw, message=message)
