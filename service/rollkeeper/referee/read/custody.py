"""In whose hands an encounter is, as anyone who may read it is told."""

from datetime import datetime

from rollkeeper.base.model import Model
from rollkeeper.referee.access import founder_of
from rollkeeper.referee.dependencies import closed_encounter
from rollkeeper.rules.secrecy.sight import moment
from rollkeeper.store.access import ClosedBecause
from rollkeeper.store.record import Record

_A_ROLL_WAITS = (
    "A roll is waiting for the witness, and would be dropped. If the witness has answered for it, "
    "its page will say for ever that the host threw an answer away."
)


class Closed(Model):
    """Why an encounter can only be read."""

    because: ClosedBecause
    """The cause."""
    erased_at: datetime | None
    """When it will be erased, if it was deleted."""
    text: str
    """The same in words."""


class WitnessView(Model):
    """The server that answers before each of an encounter's rolls."""

    url: str
    """Its address. Its copy is at the same paths there."""
    key: str
    """The public key with which it answers."""
    seat: str
    """The name of its seat."""
    trouble: str | None
    """Why nothing can be rolled just now, if that is so."""
    cost_of_removing: str | None
    """What would be lost if it were removed just now, if anything."""


class Custody(Model):
    """In whose hands an encounter is. It is the server's word, and no part of the ledger."""

    founder: str
    """The GM's seat that may delete it, and that no other seat may revoke."""
    closed: Closed | None
    """Null while it can be played."""
    witness: WitnessView | None
    """Null if it has none."""
    former_witness_url: str | None
    """The address of the last witness that it lost. That server's own page says what it saw."""
    campaign_id: str | None
    """The campaign that it is in, if any. The id alone opens nothing."""
    next_id: str | None
    """The encounter to which its party was carried, if any. Only a reader with a seat is told."""


def custody_of(record: Record, seated: bool) -> Custody:
    access, closed, witness = record.access, None, None
    if access.closed:
        closed = Closed(
            because=ClosedBecause.DELETED if access.deleted_at else access.closed.cause,
            erased_at=moment(access.erased_at) if access.erased_at else None,
            text=closed_encounter(access.closed).message,
        )
    if present := access.witness:
        witness = WitnessView(
            url=present.url,
            key=present.key,
            seat=next(seat.name for seat in record.encounter.register.seats if seat.id == present.seat),
            trouble=present.trouble
            and f"The witness {present.trouble}. Nothing rolls and no turn lapses meanwhile.",
            cost_of_removing=_A_ROLL_WAITS if access.saved_roll else None,
        )
    return Custody(
        founder=founder_of(record).name,
        closed=closed,
        witness=witness,
        former_witness_url=access.former_witness.url if access.former_witness else None,
        campaign_id=access.campaign,
        next_id=access.next if seated else None,
    )
