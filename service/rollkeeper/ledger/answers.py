"""A witness's answers, which cut the deck before each roll. docs/players/witness.md is the specification."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass
from typing import NamedTuple, Self

from rollkeeper.base.model import Json
from rollkeeper.ledger.entry import digest, kind_of
from rollkeeper.ledger.report import Flaw, Grade, Problem, WitnessSeen
from rollkeeper.ledger.signing import Keyring, is_signed

SEAT = "Witness"
KEY_CUT = re.compile(r"key:([0-9a-f]{64})")

_SEAT_NAME = re.compile(rf"{SEAT}( \d+)?")
_ANSWER = re.compile(r"[\w-]{128}", re.ASCII)
_NUMBER_BYTES, _INTENT_BYTES = 4, 28
_MOST_PROBLEMS = 20


def intent_of(seat: str | None, command: Json, entropy: str | None, salt: str | None) -> str:
    """All that decides a roll but the dice, in hex. A salt keeps a secret one from being guessed."""
    given = {name: value for name, value in (("entropy", entropy), ("salt", salt)) if value is not None}
    return digest({"seat": seat, "command": command} | given)[: 2 * _INTENT_BYTES]


class WitnessAnswer(NamedTuple):
    number: int
    intent: str
    signature: str

    @classmethod
    def signed(cls, keyring: Keyring, key: str, encounter: str, number: int, saw: str, intent: str) -> Self:
        return cls(number, intent, keyring.sign(key, _statement(encounter, number, saw, intent)))

    @classmethod
    def read(cls, entropy: str) -> Self | None:
        if not _ANSWER.fullmatch(entropy):
            return None
        data, signed_at = urlsafe_b64decode(entropy), _NUMBER_BYTES + _INTENT_BYTES
        return cls(
            int.from_bytes(data[:_NUMBER_BYTES]), data[_NUMBER_BYTES:signed_at].hex(), data[signed_at:].hex()
        )

    def __str__(self) -> str:
        data = self.number.to_bytes(_NUMBER_BYTES) + bytes.fromhex(self.intent + self.signature)
        return urlsafe_b64encode(data).decode()

    def is_from(self, key: str, encounter: str, saw: str) -> bool:
        return is_signed(key, _statement(encounter, self.number, saw, self.intent), self.signature)


def _statement(encounter: str, number: int, saw: str, intent: str) -> bytes:
    return f"rollkeeper/1 answer {encounter} {number} {saw} {intent}".encode()


def looks_like_an_answer(entry: Json) -> bool:
    """Good enough to fold it away in a log. Only `Answers` shows that it is one."""
    return (
        kind_of(entry) == "cut"
        and is_named_as_a_witness(entry["seat"])
        and bool(_ANSWER.fullmatch(entry["entropy"]))
    )


def is_named_as_a_witness(seat: str) -> bool:
    """By the seat's name alone, which proves nothing."""
    return _SEAT_NAME.fullmatch(seat) is not None


@dataclass
class Answers:
    """The fourth check, for one witness's key: it answered each roll, and each of its answers was used."""

    key: str
    # The entry in which it first took its seat, and the last one in which it lost it.
    since: int
    removed_at: int | None = None
    seat: str | None = None
    # The number of its last answer in the ledger, and the rolls that used one.
    last: int = 0
    used: int = 0
    # The rolls whose commands are secret, so that they cannot yet be compared with what was answered.
    sealed: int = 0
    # The rolls that were made after it was removed.
    missed: int = 0
    problems: tuple[Problem, ...] = ()
    _unused: WitnessAnswer | None = None

    @property
    def awaits_its_roll(self) -> bool:
        return self._unused is not None

    def add(self, entry: Json) -> bool:
        """Whether the entry is a roll that this witness answered, as far as can be told."""
        answer, self._unused = self._unused, None
        witnessed = self._roll(entry, answer) if "card" in entry else False
        if answer and "card" not in entry:
            self.fault(entry["seq"], f"Answer {answer.number} is not followed by its roll.")
        if entry.get("entropy") == f"key:{self.key}":
            self.seat = self.seat or entry["seat"]
        elif "entropy" in entry and "card" not in entry:
            self._cut(entry)
        if (
            any(e.get("type") == "seatRevoked" and e.get("seat") == self.seat for e in entry["events"])
            and self.seat
        ):
            self.seat, self.removed_at = None, entry["seq"]
        return witnessed

    def fault(self, seq: int, message: str) -> None:
        self.problems = (*self.problems, Problem(seq=seq, code=Flaw.UNWITNESSED, message=message))[
            :_MOST_PROBLEMS
        ]

    def _cut(self, entry: Json) -> None:
        answer = WitnessAnswer.read(entry["entropy"])
        if not (answer and answer.is_from(self.key, entry["encounter"], entry["prev"])):
            return
        if answer.number != self.last + 1:
            self.fault(
                entry["seq"], f"This is answer {answer.number}, so answer {self.last + 1} was thrown away."
            )
        self.last, self._unused = answer.number, answer

    def _roll(self, entry: Json, answer: WitnessAnswer | None) -> bool:
        if answer is None:
            if self.seat:
                self.fault(entry["seq"], "It rolls with no answer from the witness just before it.")
            self.missed += not self.seat
            return False
        told = entry.get("body", entry)
        if "command" in told:
            # A host cannot always know before the dice that an entry will be secret, so the salt is optional.
            salts = {None, told.get("salt")}
            if answer.intent not in {
                intent_of(entry["seat"], told["command"], entry.get("entropy"), s) for s in salts
            }:
                self.fault(entry["seq"], f"It is not the command for which answer {answer.number} was given.")
                return False
        self.used += 1
        self.sealed += "command" not in told
        return True


class Witnesses:
    """Every key that a cut has named as a witness's. Anyone with a seat can name one."""

    # Each costs a signature's check for every answer.
    _MOST = 8

    def __init__(self, wanted: str | None = None) -> None:
        self.by_key: dict[str, Answers] = {}
        self._wanted = wanted

    def add(self, entry: Json) -> Grade | None:
        """The grade of a roll that a witness answered, if none of its answers has gone astray."""
        named = KEY_CUT.fullmatch(entry.get("entropy", ""))
        if named and (len(self.by_key) < self._MOST or named[1] == self._wanted):
            self.by_key.setdefault(named[1], Answers(named[1], entry["seq"]))
        answered = [
            key for key, answers in self.by_key.items() if answers.add(entry) and not answers.problems
        ]
        if not answered:
            return None
        # Until a secret one is revealed, the host could have changed its command after seeing the answer.
        return Grade.WITNESSED if "command" in entry.get("body", entry) else Grade.WITNESSED_SEALED

    def seen(self) -> tuple[WitnessSeen, ...]:
        return tuple(
            WitnessSeen(
                key=a.key,
                since=a.since,
                removed_at=None if a.seat else a.removed_at,
                rolls=a.used,
                sound=not a.problems,
            )
            for a in self.by_key.values()
        )

    def problems_for(self, key: str, last_seq: int) -> list[Problem]:
        """Of a whole ledger, in which that witness should have answered every roll since it came."""
        if (answers := self.by_key.get(key)) is None:
            message = "This ledger names no witness with that key. If one was added, this is another history."
            return [Problem(seq=None, code=Flaw.UNWITNESSED, message=message)]
        if answers.awaits_its_roll:
            answers.fault(last_seq, f"Answer {answers.last} is not followed by its roll.")
        if answers.missed and answers.removed_at:
            return [*answers.problems, rolled_without(answers.removed_at, answers.missed)]
        return list(answers.problems)


def rolled_without(removed_at: int, rolls: int) -> Problem:
    message = f"The witness was removed here. Rolls that were made without it: {rolls:,}."
    return Problem(seq=removed_at, code=Flaw.UNWITNESSED, message=message)
