"""A campaign's encounters: opening one, moving one in, and carrying the party on to the next."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rollkeeper.base import limits
from rollkeeper.base.names import lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee import client_data, witnessing
from rollkeeper.referee.access import Caller, derived_encounter_id, founder_of, owns, seat_of
from rollkeeper.referee.campaigns.members import Member
from rollkeeper.referee.campaigns.people import free_name, given_to, seat_person, with_person
from rollkeeper.referee.dependencies import Dependencies, closed_encounter
from rollkeeper.referee.notify import discord
from rollkeeper.referee.notify.managing import WebhookList
from rollkeeper.referee.notify.sender import Sender
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.requests import CreationParams
from rollkeeper.referee.write import creating
from rollkeeper.referee.write.creating import Placement, SeatPlan
from rollkeeper.referee.write.queue import CommandQueue
from rollkeeper.referee.write.reply import Reply
from rollkeeper.rules.commands.seats import AddSeat
from rollkeeper.rules.files.setup import Setup
from rollkeeper.rules.registry import read_setup
from rollkeeper.rules.state.game import Phase
from rollkeeper.rules.state.register import Seat
from rollkeeper.store.access import Access
from rollkeeper.store.campaigns import Campaign, Person
from rollkeeper.store.record import Record


class Carried(NamedTuple):
    reader: Reader
    # In words.
    left_behind: list[str]


async def create(deps: Dependencies, setup: Setup, params: CreationParams, bearer: str | None) -> Reply:
    """With a person's link or a `campaignId`, it is opened in that campaign."""
    identity = await deps.identify(Caller(bearer))
    if identity.campaign is None and params.campaign_id is None:
        return await creating.create(deps, setup, params, identity)
    member = await Member.of(deps, identity, params.campaign_id)
    member.require_gm("open an encounter")
    await _require_fit(member, setup.ruleset.name)
    return await creating.create(
        deps, setup, params, identity, Placement(member.campaign, _with_everyone([], member.campaign))
    )


async def move_in(member: Member, queue: CommandQueue, encounter: str, token: str | None) -> None:
    """Its founder's seat becomes the caller's, and each other seat a person's of that name."""
    deps, campaign = member.deps, member.campaign
    member.require_gm("move an encounter in")
    record = await deps.load(encounter)
    if record.access.campaign != campaign.id:
        holder = await deps.identify(Caller(token)) if token else member.identity
        if not (owns(holder, record) or seat_of(deps.keyring.secret, record, holder) == founder_of(record)):
            raise Refusal(Code.FORBIDDEN, "Give the token of that encounter's founder.", "token")
        if record.access.closed and (record.is_copy or record.access.deleted_at):
            raise closed_encounter(record.access.closed)
        await _require_fit(member, record.encounter.ruleset.name)
        await deps.campaigns.list_encounter(campaign.id, encounter)

        def moved(now: Record) -> Access:
            access = now.access.but(
                campaign=campaign.id, grants=tuple(g.but(person=None) for g in now.access.grants)
            )
            return given_to(access, founder_of(now), member.identity.person or campaign.people[0])

        record = await deps.amend(encounter, moved)
    campaign, record = await _with_a_person_for_each_seat(member, record)
    if not record.access.closed:
        reader = Reader.of(deps, record, member.identity)
        for person in campaign.people:
            if not person.revoked:
                await seat_person(queue, reader, person)


async def carry_on(
    deps: Dependencies,
    queue: CommandQueue,
    sender: Sender,
    encounter: str,
    title: str | None,
    bearer: str | None,
) -> Carried:
    """An encounter has one successor, so a repeat finishes what an earlier attempt began."""
    old = await Reader.open(deps, encounter, Caller(bearer))
    if old.record.access.campaign is None:
        raise Refusal(Code.AGAINST_THE_RULES, "Move this encounter into a campaign first.", "encounterId")
    member = await Member.of(deps, old.identity, old.record.access.campaign)
    member.require_gm("open the next encounter")
    if old.identity.client:
        old = replace(old, seat=founder_of(old.record))
    if not old.sight.gm:
        raise Refusal(Code.FORBIDDEN, "Only a GM of this encounter may carry its party on.")
    party = await old.party()
    if not (record := await _successor(deps, old.record)):
        if old.record.encounter.game.phase is Phase.FIGHTING and not old.record.access.closed:
            raise Refusal(Code.WRONG_PHASE, "End the fight first, or its experience would be lost.")
        await _require_fit(member, member.campaign.ruleset)
        record = await _open_after(member, old, read_setup(party | ({"title": title} if title else {})))
    new, left = Reader.of(deps, record, old.identity), list(party.get("leftBehind", ()))
    if old.record.access.next != record.id:
        await WebhookList.carry(sender, old, new)
        await discord.carry_users(old, new)
        if witness := old.record.access.witness:
            try:
                await witnessing.seat_witness(deps, queue, new, witness.but(trouble=None))
            except Refusal as refusal:
                left.append(f"The witness. {refusal.message}")
        await deps.amend(old.id, lambda now: now.access.but(next=record.id))
    await deps.campaigns.list_encounter(member.campaign.id, old.id, past=True)
    return Carried(await Reader.open(deps, record.id, old.identity.caller), left)


async def _successor(deps: Dependencies, old: Record) -> Record | None:
    if old.access.next is None or await deps.maintenance.was_deleted(old.access.next):
        return None
    return await deps.load(old.access.next)


async def _open_after(member: Member, old: Reader, setup: Setup) -> Record:
    deps, owner, given = member.deps, old.record.access.owner, old.record.access.external_id
    campaign, record = await _with_a_person_for_each_seat(member, old.record)
    party = {getattr(join, "name", None) for join in setup.joins}
    grants, founder = {grant.seat: grant for grant in record.access.grants}, founder_of(record)
    revoked = {person.id for person in campaign.people if person.revoked}
    plans = [
        SeatPlan(
            AddSeat(
                name=seat.name, gm=seat.gm, combatants=tuple(filter(party.__contains__, seat.combatants))
            ),
            grants[seat.id].person,
            grants[seat.id].external_id,
        )
        for seat in sorted(_peoples_seats(record), key=lambda seat: seat != founder)
        if seat == founder or grants[seat.id].person not in revoked
    ]
    encounter = derived_encounter_id(deps.keyring.secret, None, "next", old.id)
    while await deps.maintenance.was_deleted(encounter):
        encounter = derived_encounter_id(deps.keyring.secret, None, "after", encounter)
    if given and owner == campaign.owner and owner and not old.record.access.closed:
        # A chat channel that showed the old one shows the new.
        encounter, given = await client_data.pass_on(deps, owner, given, old.id) or (encounter, None)
    else:
        given = None
    placement = Placement(campaign, _with_everyone(plans, campaign), old.id, encounter, given)
    return (await creating.create(deps, setup, CreationParams(), member.identity, placement)).reader.record


def _with_everyone(plans: list[SeatPlan], campaign: Campaign) -> list[SeatPlan]:
    for person in campaign.people:
        if not person.revoked and all(plan.person != person.id for plan in plans):
            name = free_name(person.name, (plan.seat for plan in plans))
            plans.append(SeatPlan(AddSeat(name=name, gm=person.gm), person.id))
    return plans


def _peoples_seats(record: Record) -> list[Seat]:
    witness = record.access.witness
    seats = record.encounter.register.seats
    return [seat for seat in seats if not seat.revoked and not (witness and seat.id == witness.seat)]


async def _with_a_person_for_each_seat(member: Member, record: Record) -> tuple[Campaign, Record]:
    """A seat's own token opens only its table. A client's users need no link."""
    deps, campaign = member.deps, member.campaign
    for seat in _peoples_seats(record):
        grant = next(grant for grant in record.access.grants if grant.seat == seat.id)
        if grant.person or grant.external_id:
            continue
        seated = {each.person for each in record.access.grants}
        free = [p for p in campaign.people if p.id not in seated and p.gm == seat.gm and not p.revoked]
        if (person := lookup(free, seat.name)) is None:
            campaign = await deps.campaigns.change(
                campaign.id, partial(with_person, name=seat.name, gm=seat.gm, now=deps.now())
            )
            person = campaign.people[-1]
        record = await deps.amend(record.id, partial(_giving, seat, person))
    return campaign, record


def _giving(seat: Seat, person: Person, record: Record) -> Access:
    return given_to(record.access, seat, person)


async def _require_fit(member: Member, system: str) -> None:
    campaigns, campaign = member.deps.campaigns, member.campaign
    if system != campaign.ruleset:
        message = (
            f"This campaign plays {campaign.ruleset}, and that encounter {system}. Make another campaign."
        )
        raise Refusal(Code.INVALID_INPUT, message, "ruleset")
    listed = [*await campaigns.encounters(campaign.id), *await campaigns.encounters(campaign.id, past=True)]
    if len(listed) >= limits.CAMPAIGN_ENCOUNTERS:
        message = f"A campaign is limited to {limits.CAMPAIGN_ENCOUNTERS:,} encounters. Make another."
        raise Refusal(Code.LIMIT_EXCEEDED, message)
