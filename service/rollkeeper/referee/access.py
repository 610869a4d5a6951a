"""Who is asking: a spectator, the holder of a token or a link, or a client acting as one of its seats."""

import hmac
import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from rollkeeper.base.model import Json
from rollkeeper.base.names import find, lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import Visitor, visitor
from rollkeeper.ledger.entry import ENCOUNTER_ID, canonical
from rollkeeper.ledger.receipt import base32
from rollkeeper.rules.state.register import Seat
from rollkeeper.store import clients
from rollkeeper.store.access import Access, Grant
from rollkeeper.store.campaigns import Campaign, Campaigns, Person
from rollkeeper.store.record import Record

ID_BYTES = 15
# Of a request id whose repetition returns a token to someone who has none that works.
SHORTEST_SECRET_REQUEST_ID = 16
_TOKEN = re.compile(rf"rks_({ENCOUNTER_ID})_([0-9]{{1,10}})_[0-9a-f]{{40}}")
_LINK = re.compile(rf"rkp_({ENCOUNTER_ID})_([0-9]{{1,10}})_[0-9a-f]{{40}}")


class Caller(NamedTuple):
    """What came with a request. `bearer` is a seat's token, a person's link or a client key."""

    bearer: str | None = None
    # A client key acts as the seat with this name, or with this external id.
    as_seat: str | None = None
    as_user: str | None = None


@dataclass(frozen=True, slots=True)
class Identity:
    caller: Caller
    # The client key's name, once it has been looked up.
    client: str | None = None
    # For a link, once it has been checked.
    campaign: Campaign | None = None
    person: Person | None = None


async def identify(caller: Caller, secret: bytes, known: clients.Clients, campaigns: Campaigns) -> Identity:
    """From here on, a client key's work is counted as its user's, and not as its address's."""
    if caller.bearer and caller.bearer.startswith(clients.PREFIX):
        if name := await known.name_of(caller.bearer):
            # A user whom the request has already named stays, unless this names another.
            if caller.as_user or not (visitor.get().client == name and visitor.get().user):
                visitor.set(Visitor(client=name, user=caller.as_user or "", seat=caller.as_seat or ""))
            return Identity(caller, name)
        raise Refusal(Code.BAD_TOKEN, "That client key is unknown or revoked. Ask the host for another.")
    link = _LINK.fullmatch(caller.bearer or "")
    if caller.bearer is not None and not (link or _TOKEN.fullmatch(caller.bearer)):
        message = (
            "That is no token (rks_...), link (rkp_...) or client key (rkc_...). Check that it is whole."
        )
        raise Refusal(Code.BAD_TOKEN, message)
    if caller.as_seat is not None or caller.as_user is not None:
        raise Refusal(Code.FORBIDDEN, "Only a client key can act as another seat.", "asSeat")
    return await _holder_of(link, secret, campaigns) if link else Identity(caller)


async def _holder_of(link: re.Match[str], secret: bytes, campaigns: Campaigns) -> Identity:
    campaign = await campaigns.load(link[1])
    if campaign is None and (note := await campaigns.retired(link[1])) and note.archived:
        message = f"This campaign was idle, and the host archived it. Ask the host to restore {link[1]}."
        raise Refusal(Code.ARCHIVED, message)
    for person in campaign.people if campaign else ():
        if (
            person.id == int(link[2])
            and not person.revoked
            and (
                hmac.compare_digest(link[0], link_for(secret, link[1], person))
                or hash_of_token(link[0]) == person.old_link
            )
        ):
            return Identity(Caller(link[0]), campaign=campaign, person=person)
    raise Refusal(
        Code.BAD_TOKEN, "That link is wrong, or has been replaced or revoked. Ask the GM for a new one."
    )


def link_for(secret: bytes, campaign: str, person: Person) -> str:
    mac = hmac.digest(secret, f"rollkeeper/1 link {campaign} {person.id} {person.nonce}".encode(), "sha256")
    return f"rkp_{campaign}_{person.id}_{mac[:20].hex()}"


def token_for(secret: bytes, record: Record, seat: Seat) -> str:
    return token_of(secret, record.id, next(grant for grant in record.access.grants if grant.seat == seat.id))


def token_of(secret: bytes, encounter: str, grant: Grant) -> str:
    mac = hmac.digest(secret, f"rollkeeper/1 token {encounter} {grant.seat} {grant.nonce}".encode(), "sha256")
    return f"rks_{encounter}_{grant.seat}_{mac[:20].hex()}"


def hash_of_token(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def founder_of(record: Record) -> Seat:
    """The seat that opened it, or was handed it. If that seat is revoked, the oldest GM's seat."""
    gms = [seat for seat in record.encounter.register.seats if seat.gm and not seat.revoked]
    return next((seat for seat in gms if seat.id == record.access.founder), gms[0])


def derived_encounter_id(secret: bytes, client: str | None, kind: str, given: str) -> str:
    message = b"rollkeeper/1 encounter " + canonical([client, kind, given])
    return base32(hmac.digest(secret, message, "sha256")[:ID_BYTES])


def seat_of(secret: bytes, record: Record, identity: Identity) -> Seat | None:
    """None for a spectator, a client that names no seat, and a person who came after it was over."""
    caller = identity.caller
    if identity.client is not None:
        seat = _clients_seat(record, identity)
    elif identity.campaign and identity.person:
        if identity.campaign.id != record.access.campaign:
            raise Refusal(Code.BAD_TOKEN, "That link is for a campaign that this encounter is not in.")
        seat = seat_of_person(record, identity.person)
    elif caller.bearer is not None:
        seat = _tokens_seat(secret, record, caller.bearer)
    else:
        return None
    if seat and seat.revoked:
        raise Refusal(Code.BAD_TOKEN, f'The seat "{seat.name}" was revoked. Ask the GM to reissue it.')
    return seat


def seat_of_person(record: Record, person: Person) -> Seat | None:
    ids = {grant.seat for grant in record.access.grants if grant.person == person.id}
    return next((seat for seat in record.encounter.register.seats if seat.id in ids), None)


def owns(identity: Identity, record: Record) -> bool:
    return identity.client is not None and identity.client == record.access.owner


def _tokens_seat(secret: bytes, record: Record, token: str) -> Seat:
    _, encounter, seat_id, _ = token.split("_")
    if encounter != record.id:
        raise Refusal(Code.BAD_TOKEN, "That token is for another encounter. Use the one for this encounter.")
    for grant in record.access.grants:
        if grant.seat == int(seat_id) and (
            hmac.compare_digest(token, token_of(secret, record.id, grant))
            or hash_of_token(token) == grant.old_token
        ):
            return next(seat for seat in record.encounter.register.seats if seat.id == grant.seat)
    raise Refusal(
        Code.BAD_TOKEN, "That token is wrong, or has been replaced. Ask the GM to reissue the seat."
    )


def _clients_seat(record: Record, identity: Identity) -> Seat | None:
    caller, seats = identity.caller, record.encounter.register.seats
    if caller.as_seat is None and caller.as_user is None:
        return None
    if not owns(identity, record):
        raise Refusal(Code.FORBIDDEN, "A client key acts only in the encounters that it created.")
    if caller.as_seat is not None and caller.as_user is not None:
        raise Refusal(Code.INVALID_INPUT, "Give asSeat or asUser, not both.", "asUser")
    if caller.as_seat is not None:
        return find(seats, caller.as_seat, "seat", "asSeat")
    for grant in record.access.grants:
        if grant.external_id == caller.as_user:
            return next(seat for seat in seats if seat.id == grant.seat)
    raise Refusal(Code.UNKNOWN_NAME, "No seat has that external id. Seat that user with `addSeat`.", "asUser")


def seat_issued_by(entry: Json, record: Record, renamings: Iterable[Json] = ()) -> Seat | None:
    """The seat to which this entry gave a token, if any. `renamings` are the `renameSeat` entries since."""
    seats = record.encounter.register.seats
    for event in entry["events"]:
        if event["type"] == "seatAdded":
            return next(seat for seat in seats if seat.id == entry["seq"])
        if event["type"] == "seatReissued":
            name = event["seat"]
            for later in (each for renaming in renamings for each in renaming["events"]):
                if later["type"] == "seatRenamed" and later["seat"] == name:
                    name = later["newName"]
            return lookup(seats, name)
    return None


def successor_nonce(identity: Identity, request_id: str | None) -> str | None:
    """For a token that reissues its own seat. It is derived so that a retry can be known by it."""
    if identity.client is not None or request_id is None or len(request_id) < SHORTEST_SECRET_REQUEST_ID:
        return None
    message = b"rollkeeper/1 successor " + canonical([identity.caller.bearer, request_id])
    return sha256(message).hexdigest()[:24]


def seat_reissued_by(record: Record, identity: Identity, request_id: str | None) -> Seat | None:
    """The seat whose token this very request, from this very token, replaced last."""
    nonce = successor_nonce(identity, request_id) or ""
    ids = {grant.seat for grant in record.access.grants if hmac.compare_digest(grant.nonce, nonce)}
    return next(
        (seat for seat in record.encounter.register.seats if seat.id in ids and not seat.revoked), None
    )


def granted(access: Access, seat: Seat, external_id: str | None, nonce: str | None = None) -> Access:
    """With a new token for `seat`, in place of any that it had."""
    old = next((grant for grant in access.grants if grant.seat == seat.id), None)
    nonce = nonce or secrets.token_hex(12)
    new = (
        old.but(nonce=nonce, reissued=True, old_token=None)
        if old
        else Grant(seat=seat.id, nonce=nonce, external_id=external_id)
    )
    return access.but(grants=(*(grant for grant in access.grants if grant is not old), new))
