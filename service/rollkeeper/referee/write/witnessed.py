"""At a witnessed table, a command that will roll is saved first, and rolled once the witness answers."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from rollkeeper.base import limits
from rollkeeper.base.names import lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.answers import KEY_CUT, SEAT, intent_of
from rollkeeper.ledger.contents import Submission
from rollkeeper.ledger.writer import Writer
from rollkeeper.referee.write.entries import add_host_entries, add_part, parts_of
from rollkeeper.rules.commands.hosting import Cut
from rollkeeper.rules.commands.seats import AddSeat, RevokeSeat, SeatCommand
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.decide import Outcome
from rollkeeper.rules.secrecy.sight import summarise
from rollkeeper.rules.state.register import Seat
from rollkeeper.store.access import SavedRoll, Witness
from rollkeeper.store.changeset import Answer, Changeset
from rollkeeper.store.record import Record, new_revision


def seat_witness(writer: Writer, changeset: Changeset, sent: Submission, witness: Witness, now: int) -> None:
    """It takes a player's seat, whose token nobody is given, and its first cut names its key."""
    record = changeset.record
    if record.access.witness:
        raise Refusal(
            Code.AGAINST_THE_RULES, "A table has one witness at a time. Remove the one that it has.", "url"
        )
    names = (f"{SEAT} {number}" if number > 1 else SEAT for number in count(1))
    name = next(name for name in names if not lookup(record.encounter.register.seats, name))
    add_part(writer, changeset, replace(sent, command=AddSeat(name=name)), now)
    witness = witness.but(seat=changeset.record.head.seq)
    _cut(writer, changeset, witness, f"key:{witness.key}", now)
    changeset.grant(changeset.record.access.but(witness=witness))


def removes_witness(record: Record, command: Command) -> bool:
    return isinstance(command, RevokeSeat) and _is_about_the_witness(record, command)


def require_witness_left_alone(record: Record, sent: Submission) -> None:
    witness, command = record.access.witness, sent.command
    if KEY_CUT.fullmatch(sent.entropy or ""):
        raise Refusal(
            Code.INVALID_INPUT, "Only a witness's cut may name a key. Send other entropy.", "entropy"
        )
    if witness and sent.seat and sent.seat.id == witness.seat:
        raise Refusal(Code.FORBIDDEN, "Nobody may act as the witness.", "asSeat")
    if (
        isinstance(command, SeatCommand)
        and _is_about_the_witness(record, command)
        and not isinstance(command, RevokeSeat | AddSeat)
    ):
        raise Refusal(Code.FORBIDDEN, "That is the witness's seat, which can only be revoked.", "name")


def _is_about_the_witness(record: Record, command: SeatCommand) -> bool:
    witness, seat = record.access.witness, lookup(record.encounter.register.seats, command.name)
    return bool(witness and seat and seat.id == witness.seat)


def save_roll(
    writer: Writer,
    changeset: Changeset,
    trial: Changeset,
    sent: Submission,
    now: int,
    requests: Sequence[str],
    asked: str,
) -> None:
    """For a command that has passed every refusal in `trial`, but rolls."""
    parts = parts_of(changeset, sent)
    if changeset.record.head.seq + 2 * len(parts) > limits.ENTRIES:
        message = f"This encounter is at the limit of {limits.ENTRIES:,} entries. Play on in a new one."
        raise Refusal(Code.LIMIT_EXCEEDED, message)
    saved = SavedRoll(
        seat=sent.seat.id if sent.seat else None,
        by_client=sent.by_client,
        entropy=sent.entropy,
        saw=sent.saw,
        requests=tuple(requests),
        asked=asked,
    )
    changeset.reserved = tuple(requests)
    if len(parts) == 1:
        _save(changeset, trial, saved, parts)
    else:
        _write_up_to_a_roll(writer, changeset, saved, parts, now)


def intent_in(record: Record) -> str:
    saved = record.access.saved_roll
    assert saved is not None
    seat = _seat(record, saved.seat)
    return intent_of(
        seat.name if seat else None, saved.parts[0], saved.entropy, saved.salt if saved.salted else None
    )


def finish_roll(writer: Writer, changeset: Changeset, answer: str, now: int) -> None:
    """The cut and the roll come before any reseal, since the answer is for this very head.

    That is safe even if Redis has lost a tail that showed this card: the same answer deals the same dice.
    """
    record = changeset.record
    saved, witness = record.access.saved_roll, record.access.witness
    assert saved is not None
    assert witness is not None
    seat, known = _seat(record, saved.seat), catalogue(record.encounter.ruleset)
    rolling, *rest = (
        Submission(known.read_command(part, from_host=True), seat, saved.by_client, saved.entropy, saved.saw)
        for part in saved.parts
    )
    _cut(writer, changeset, witness, answer, now)
    add_part(writer, changeset, replace(rolling, salt=saved.salt), now)
    saved = saved.but(first=saved.first or changeset.record.head.seq, last=changeset.record.head.seq)
    changeset.grant(changeset.record.access.but(witness=witness.but(trouble=None)))
    add_host_entries(writer, changeset, now)
    _write_up_to_a_roll(writer, changeset, saved, rest, now)


def _write_up_to_a_roll(
    writer: Writer, changeset: Changeset, saved: SavedRoll, parts: Sequence[Submission], now: int
) -> None:
    """Save the rest, or else answer the request."""
    for at, part in enumerate(parts):
        trial = changeset.fork()
        try:
            add_part(writer, trial, part, now)
        except Refusal:
            # The dice of an earlier part have made it impossible. They stand.
            break
        if trial.rolls:
            _save(changeset, trial, saved, parts[at:])
            return
        changeset.extend(trial)
        saved = saved.but(first=saved.first or changeset.record.head.seq, last=changeset.record.head.seq)
    assert saved.first is not None
    changeset.requests |= dict.fromkeys(saved.requests, Answer(saved.first, saved.last, saved.asked))
    _revise(changeset, None)


def _save(changeset: Changeset, trial: Changeset, saved: SavedRoll, parts: Sequence[Submission]) -> None:
    """`trial` holds the first of these parts, which rolls."""
    # With no events, this tells whether the entry will be secret whatever the dice are.
    blank = Outcome(changeset.record.encounter, trial.record.encounter, parts[0].command, [], [])
    saved = saved.but(
        parts=tuple(part.command.as_sent() for part in parts),
        salt=secrets.token_hex(32),
        salted=summarise(blank) is not None,
        irrevocable=saved.first is not None,
    )
    _revise(changeset, saved)


def _revise(changeset: Changeset, saved: SavedRoll | None) -> None:
    access = changeset.record.access.but(saved_roll=saved)
    changeset.record = replace(changeset.record, access=access, revision=new_revision())


def _cut(writer: Writer, changeset: Changeset, witness: Witness, entropy: str, now: int) -> None:
    record = changeset.record
    add_part(
        writer,
        changeset,
        Submission(Cut(), _seat(record, witness.seat), False, entropy, record.head.hash),
        now,
    )


def _seat(record: Record, seat: int | None) -> Seat | None:
    return next((each for each in record.encounter.register.seats if each.id == seat), None)
