"""Opening an encounter: its first entry and its combatants, stored together or not at all."""

import math
import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.names import lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import in_a_thread_if, visitor
from rollkeeper.ledger.contents import Submission
from rollkeeper.ledger.receipt import base32
from rollkeeper.referee.access import (
    ID_BYTES,
    SHORTEST_SECRET_REQUEST_ID,
    Identity,
    derived_encounter_id,
    token_for,
)
from rollkeeper.referee.client_data import encounter_bound_to, release
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.pace import CROWD
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.requests import CreationParams, id_reused, seat_request, short_digest, unquoted
from rollkeeper.referee.write.entries import add_entries
from rollkeeper.referee.write.reply import Reply, reply
from rollkeeper.rules.commands.hosting import FIRST_GM
from rollkeeper.rules.commands.seats import AddSeat, AssignSeat, RenameSeat
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.decide import unopened
from rollkeeper.rules.files.setup import Setup
from rollkeeper.store.access import Access
from rollkeeper.store.campaigns import Campaign
from rollkeeper.store.changeset import Answer, Changeset
from rollkeeper.store.encounters import Appended
from rollkeeper.store.memory import footprint
from rollkeeper.store.record import Header, Record

_CREATION = "creation"


class SeatPlan(NamedTuple):
    seat: AddSeat
    person: int | None
    external_id: str | None = None


class Placement(NamedTuple):
    """Where in a campaign an encounter goes."""

    campaign: Campaign
    # The first takes the founding seat.
    seats: Sequence[SeatPlan]
    # For the successor of another: that one's id, its own, and any external id that it takes over.
    follows: str | None = None
    encounter: str | None = None
    external_id: str | None = None


async def create(
    deps: Dependencies,
    setup: Setup,
    params: CreationParams,
    identity: Identity,
    placement: Placement | None = None,
) -> Reply:
    owner = placement.campaign.owner if placement else identity.client
    vouched = owner is not None and (owner == identity.client or owner in (await deps.clients.all()).values())
    require_allowed(deps, identity, params, vouched)
    successor = placement and placement.encounter
    encounter = successor or await _new_id(deps, identity, params)
    asked = "-" if successor else short_digest([command.as_sent() for _, command in setup.commands()])
    access = Access(owner=owner, external_id=params.external_id)
    if placement:
        external_id = params.external_id or placement.external_id
        access = access.but(
            external_id=external_id, campaign=placement.campaign.id, follows=placement.follows
        )
    counted, redis = False, deps.encounters.identity
    for _ in range(5):
        record, answers = await deps.encounters.load(encounter, _CREATION)
        if record and (answer := answers.get(_CREATION)):
            if answer.asked != asked and params.external_id is None:
                raise id_reused()
            if record.encounter.ruleset.name != setup.ruleset.name:
                raise _bound_to_another_system(record)
            return await _reply_again(deps, record, identity, answer)
        if params.external_id is not None or params.request_id is not None or successor:
            await deps.require_not_archived(encounter)
        await deps.budget.require_room_to_open()
        opening = partial(
            _opening_entries,
            deps,
            setup,
            encounter,
            identity,
            access,
            placement.seats if placement else (),
            redis,
        )
        changeset = await in_a_thread_if(setup.opening.founders > CROWD, opening)
        changeset.requests[_CREATION] = Answer(1, changeset.record.head.seq, asked)
        if not counted:
            await count_creation(deps, identity)
        counted = True
        if placement:
            await deps.campaigns.list_encounter(placement.campaign.id, encounter)
        if owner:
            await deps.hints.add_client_encounter(owner, encounter)
            # After it is listed, so that a webhook which is being added meanwhile cannot miss it.
            await deps.deliveries.begin_for_client(owner, encounter)
        if await deps.encounters.append(changeset, None) is Appended.YES:
            deps.budget.charge(footprint(changeset.record))
            return await _reply(deps, changeset.record, identity, changeset.entries)
        # Taken at once, before a write to another shard of a Cluster replaces it.
        redis = deps.encounters.identity
    raise Refusal(
        Code.UNAVAILABLE, "The store keeps changing hands. Retry shortly, with the same request id."
    )


def _bound_to_another_system(record: Record) -> Refusal:
    message = (
        f"That external id belongs to an encounter of {record.encounter.ruleset.title}. "
        "Free it with `releaseExternalId` first."
    )
    return Refusal(Code.NAME_TAKEN, message, "externalId")


async def count_creation(deps: Dependencies, identity: Identity) -> None:
    address = visitor.get().address
    if identity.client or not deps.settings.rate_limit:
        return
    if await deps.hints.count_creation(address) > limits.ENCOUNTERS_AN_HOUR:
        raise _too_many(await deps.hints.seconds_until_next_hour(address))


def _too_many(seconds: int) -> Refusal:
    message = (
        f"An address is limited to {limits.ENCOUNTERS_AN_HOUR} new encounters and campaigns an hour. "
        f"Wait {math.ceil(seconds / 60)} min, or ask the host for a client key."
    )
    return Refusal(Code.RATE_LIMITED, message, retry_after=seconds)


async def _reply_again(deps: Dependencies, record: Record, identity: Identity, answer: Answer) -> Reply:
    gm = record.encounter.register.seats[0]
    # Repeating a request must not get round a revocation. A client key could act as any seat regardless.
    reissued = any(grant.seat == gm.id and grant.reissued for grant in record.access.grants)
    if identity.client is None and identity.person is None and (gm.revoked or reissued):
        raise Refusal(
            Code.BAD_TOKEN, "That request made an encounter whose GM's token has since been replaced."
        )
    entries = await Reader(deps, record, identity, gm).entries(answer.first, answer.last)
    return await _reply(deps, record, identity, entries)


async def _reply(deps: Dependencies, record: Record, identity: Identity, entries: list[Json]) -> Reply:
    """A person gets their own seat's token, which may not be the founder's."""
    if identity.person is None:
        return await reply(Reader(deps, record, identity, record.encounter.register.seats[0]), entries)
    reader = Reader.of(deps, record, identity)
    token = token_for(deps.keyring.secret, record, reader.seat) if reader.seat else None
    return replace(await reply(reader, entries), token=token)


def require_allowed(
    deps: Dependencies, identity: Identity, params: CreationParams, vouched: bool = False
) -> None:
    """A campaign that a client key made is `vouched` for while that key stands."""
    if identity.client is not None:
        return
    if deps.settings.require_client_key and not vouched:
        raise Refusal(
            Code.BAD_TOKEN, "This server opens encounters only for a client key. Ask its host for one."
        )
    if params.external_id is not None:
        raise Refusal(Code.FORBIDDEN, "An encounter's externalId needs a client key.", "externalId")
    if params.request_id is not None and len(params.request_id) < SHORTEST_SECRET_REQUEST_ID:
        message = (
            "Whoever repeats this request gets the GM's token, so its id must be hard to guess: "
            f"use a UUID, or at least {SHORTEST_SECRET_REQUEST_ID} random characters."
        )
        raise Refusal(Code.INVALID_INPUT, message, "requestId")


async def _new_id(deps: Dependencies, identity: Identity, params: CreationParams) -> str:
    """Derived where a request can be repeated, so that no index is needed to find it again.

    A deleted encounter's id is passed over, or its honest receipts would look like a fork of the new ledger.
    """
    secret, was_deleted = deps.keyring.secret, deps.maintenance.was_deleted
    # So that nobody outside a campaign can repeat a request of its GM's.
    client = f"campaign {identity.campaign.id}" if identity.campaign else identity.client
    if params.external_id is not None and client is not None:
        while await was_deleted(encounter := await encounter_bound_to(deps, client, params.external_id)):
            await release(deps, client, params.external_id, encounter)
        return encounter
    if params.request_id is not None:
        as_sent, bare = (
            derived_encounter_id(secret, client, "request", spelling)
            for spelling in (params.request_id, unquoted(params.request_id))
        )
        # The first release kept the quotes.
        encounter = as_sent if as_sent != bare and await deps.encounters.head_seq(as_sent) else bare
        while await was_deleted(encounter):
            encounter = derived_encounter_id(secret, client, "after", encounter)
        return encounter
    return base32(secrets.token_bytes(ID_BYTES))


def _opening_entries(
    deps: Dependencies,
    setup: Setup,
    encounter: str,
    identity: Identity,
    access: Access,
    seats: Sequence[SeatPlan],
    redis: str,
) -> Changeset:
    blank = Record(
        Header(ruleset=setup.ruleset.id), access, unopened(setup.ruleset, encounter, setup.opening)
    )
    changeset, now = Changeset(blank, redis), deps.now()
    for index, command in setup.commands():
        seat = None if index is None else changeset.record.encounter.register.seats[0]
        with setup.blaming(index):
            add_entries(
                deps.writer, changeset, Submission(command, seat, by_client=identity.client is not None), now
            )
    for place, plan in enumerate(seats):
        _add_seat(deps, changeset, plan, identity, now, founding=place == 0)
    return changeset


def _add_seat(
    deps: Dependencies, changeset: Changeset, plan: SeatPlan, identity: Identity, now: int, founding: bool
) -> None:
    encounter, commands = changeset.record.encounter, list[Command]()
    if not founding:
        # Version 1 cannot rename the founding seat, whose name may then be this one's.
        taken = lookup(encounter.register.seats, plan.seat.name)
        commands.append(plan.seat.but(name=f"{plan.seat.name} 2") if taken else plan.seat)
    elif encounter.ruleset.has(RenameSeat.needs) and plan.seat.name != FIRST_GM:
        commands.append(RenameSeat(name=FIRST_GM, new_name=plan.seat.name))
    if founding and plan.seat.combatants:
        commands.insert(0, AssignSeat(name=FIRST_GM, combatants=plan.seat.combatants))
    for command in commands:
        sender = changeset.record.encounter.register.seats[0]
        add_entries(deps.writer, changeset, Submission(command, sender, identity.client is not None), now)
    record = changeset.record
    seat = record.encounter.register.seats[-1].id
    grants = (
        g.but(person=plan.person, external_id=plan.external_id) if g.seat == seat else g
        for g in record.access.grants
    )
    changeset.grant(record.access.but(grants=tuple(grants)))
    if plan.external_id:
        changeset.requests[seat_request(plan.external_id)] = Answer(seat, seat, "-")
