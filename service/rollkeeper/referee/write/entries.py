"""Writing a changeset's entries, with whatever the host must put before them."""

from dataclasses import replace

from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger.contents import Submission
from rollkeeper.ledger.writer import Writer
from rollkeeper.referee.access import granted, seat_issued_by
from rollkeeper.referee.write.sizes import require_room
from rollkeeper.rules.commands.hosting import Reseal, ResealCause, RotateKey
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.store.changeset import Changeset


def add_entries(
    writer: Writer,
    changeset: Changeset,
    sent: Submission,
    now: int,
    external_id: str | None = None,
    own_nonce: str | None = None,
) -> None:
    """One entry for each part of the command."""
    for part in parts_of(changeset, sent):
        add_part(writer, changeset, part, now, external_id, own_nonce)


def parts_of(changeset: Changeset, sent: Submission) -> list[Submission]:
    # First, so that a fault in the request is told alike whatever a hidden sheet would make of the command.
    sent.check()
    parts = sent.command.parts(changeset.record.encounter)
    require_room(changeset, sent.command, parts)
    return [sent if part is sent.command else replace(sent, command=part) for part in parts]


def add_part(
    writer: Writer,
    changeset: Changeset,
    sent: Submission,
    now: int,
    external_id: str | None = None,
    own_nonce: str | None = None,
) -> None:
    record = changeset.record
    try:
        written = writer.write(record.head, record.encounter, sent, now, changeset.recall)
    except Refusal as refusal:
        sight = Sight(record.encounter, gm=sent.seat is None or sent.seat.gm)
        raise sight.refusal_of(sent.command, sent.seat, refusal) from None
    changeset.add(written)
    if seat := seat_issued_by(written.entry, changeset.record):
        own = sent.seat is not None and sent.seat.id == seat.id
        changeset.grant(granted(changeset.record.access, seat, external_id, own_nonce if own else None))


def add_host_entries(writer: Writer, changeset: Changeset, now: int, coming: Command | None = None) -> None:
    """Hand the ledger on to the current key, and reseal if Redis is not the one that held it last."""
    if changeset.base.head.key != writer.keyring.current and not isinstance(coming, RotateKey):
        add_entries(writer, changeset, Submission(RotateKey()), now)
    if changeset.base.header.identity != changeset.record.header.identity:
        add_entries(writer, changeset, Submission(Reseal(cause=ResealCause.STORE_CHANGED)), now)
