"""A campaign's people, each of whom has a seat at every one of its tables that is in play."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count

from rollkeeper.base import limits
from rollkeeper.base.names import find, lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.access import founder_of, link_for, seat_of_person
from rollkeeper.referee.campaigns.members import Member
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.write.queue import CommandQueue
from rollkeeper.rules.commands.seats import AddSeat, ReissueSeat, RevokeSeat
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.state.register import Seat
from rollkeeper.store.access import Access
from rollkeeper.store.campaigns import Campaign, Person
from rollkeeper.store.record import Record


async def add_person(member: Member, queue: CommandQueue, name: str, gm: bool) -> tuple[Person, str | None]:
    """A repeat seats them wherever they still lack a seat. A table's seat of that name becomes theirs."""
    member.require_gm("add people")
    if (known := lookup(member.campaign.people, name)) and (known.revoked or known.gm != gm):
        message = f'Someone is already called "{known.name}". Choose another name, or replace their link.'
        raise Refusal(Code.NAME_TAKEN, message, "name")
    campaign = await member.deps.campaigns.change(
        member.campaign.id,
        lambda now: now if lookup(now.people, name) else with_person(now, name, gm, member.deps.now()),
    )
    person = find(campaign.people, name, "person", "name")
    for reader in await _tables(member):
        await seat_person(queue, reader, person)
    return person, member.link_of(person) if known else link_for(
        member.deps.keyring.secret, campaign.id, person
    )


async def replace_link(member: Member, queue: CommandQueue, name: str) -> tuple[Person, str]:
    """It also brings back someone who was revoked."""
    was = _in_the_callers_power(member, name)
    person = was.but(nonce=secrets.token_hex(12), revoked=False, old_link=None)
    for reader in await _tables(member) if was.revoked else ():
        if (seat := await seat_person(queue, reader, person)).revoked:
            await _send(queue, reader, ReissueSeat(name=seat.name))
    await _save(member, person)
    return person, link_for(member.deps.keyring.secret, member.campaign.id, person)


async def revoke_person(member: Member, queue: CommandQueue, name: str) -> Person:
    """Their seats go too, since they may hold those seats' own tokens."""
    person = _in_the_callers_power(member, name).but(revoked=True)
    if person.id == member.campaign.people[0].id:
        raise Refusal(
            Code.AGAINST_THE_RULES, "The founder cannot be revoked. Replace their link instead.", "name"
        )
    await _save(member, person)
    for reader in await _tables(member):
        if (seat := seat_of_person(reader.record, person)) and not seat.revoked:
            # A table's own founder, or its last GM, keeps the seat.
            with suppress(_Forbidden):
                await _send(queue, reader, RevokeSeat(name=seat.name))
    return person


def with_person(campaign: Campaign, name: str, gm: bool, now: int) -> Campaign:
    if len(campaign.people) >= limits.PEOPLE:
        raise Refusal(Code.LIMIT_EXCEEDED, f"A campaign is limited to {limits.PEOPLE} people.", "name")
    person = Person(
        id=len(campaign.people) + 1, name=free_name(name, campaign.people), gm=gm, nonce=secrets.token_hex(12)
    )
    return campaign.but(people=(*campaign.people, person), changed_at=now)


def free_name(name: str, taken: Iterable[Person | Seat | AddSeat]) -> str:
    others = list(taken)
    names = (f"{name[: limits.NAME - 4]} {number}" if number > 1 else name for number in count(1))
    return next(each for each in names if not lookup(others, each))


def given_to(access: Access, seat: Seat, person: Person) -> Access:
    return access.but(
        grants=tuple(g.but(person=person.id) if g.seat == seat.id else g for g in access.grants)
    )


async def seat_person(queue: CommandQueue, reader: Reader, person: Person) -> Seat:
    record = await reader.deps.load(reader.id)
    if seat := seat_of_person(record, person):
        return seat
    seats, witness = record.encounter.register.seats, record.access.witness
    taken = {grant.seat for grant in record.access.grants if grant.person or grant.external_id}
    taken |= {founder_of(record).id, *([witness.seat] if witness else [])}
    free = [seat for seat in seats if seat.id not in taken and seat.gm == person.gm and not seat.revoked]
    if (seat := lookup(free, person.name)) is None:
        added = await _send(queue, reader, AddSeat(name=free_name(person.name, seats), gm=person.gm))
        seat = added.encounter.register.seats[-1]
    await reader.deps.amend(reader.id, lambda now: given_to(now.access, seat, person))
    return seat


class _Forbidden(Refusal):
    pass


async def _send(queue: CommandQueue, reader: Reader, command: Command) -> Record:
    """From the caller's own seat. The client that owns the table sends it from the founder's."""
    identity = reader.identity
    if identity.client:
        identity = replace(identity, caller=identity.caller._replace(as_seat=founder_of(reader.record).name))
    try:
        return (await queue.send_for(identity, reader.id, command)).reader.record
    except Refusal as refusal:
        kind = _Forbidden if refusal.code in (Code.FORBIDDEN, Code.AGAINST_THE_RULES) else Refusal
        raise kind(refusal.code, f'At "{reader.title}": {refusal.message}') from None


async def _tables(member: Member) -> list[Reader]:
    """Those in play at which the caller is a GM."""
    readers = await member.encounters()
    return [r for r in readers if not r.record.access.closed and (r.identity.client or r.sight.gm)]


def _in_the_callers_power(member: Member, name: str) -> Person:
    """Whoever replaces a link holds the new one, so one GM may not do that to another."""
    person, own = find(member.campaign.people, name, "person", "name"), member.identity.person
    if not (member.is_founder or (own and own.gm and (own.id == person.id or not person.gm))):
        raise Refusal(
            Code.FORBIDDEN, "A GM may change a player's link, and only the founder another GM's.", "name"
        )
    return person


async def _save(member: Member, person: Person) -> None:
    await member.deps.campaigns.change(
        member.campaign.id, lambda now: now.with_person(person).but(changed_at=member.deps.now())
    )
