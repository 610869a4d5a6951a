"""Opening an encounter: its first entry and its combatants, stored together or not at all."""

import math
import secrets
from functools import partial

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import in_a_thread_if, visitor
from rollkeeper.ledger.contents import Submission
from rollkeeper.ledger.receipt import base32
from rollkeeper.referee.access import (
    ID_BYTES,
    SHORTEST_SECRET_REQUEST_ID,
    Caller,
    Identity,
    derived_encounter_id,
    identify,
)
from rollkeeper.referee.client_data import encounter_bound_to, release
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.pace import CROWD
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.requests import CreationParams, id_reused, short_digest, unquoted
from rollkeeper.referee.write.entries import add_entries
from rollkeeper.referee.write.reply import Reply, reply
from rollkeeper.rules.engine.decide import unopened
from rollkeeper.rules.files.setup import Setup
from rollkeeper.store.access import Access
from rollkeeper.store.changeset import Answer, Changeset
from rollkeeper.store.encounters import Appended
from rollkeeper.store.memory import footprint
from rollkeeper.store.record import Header, Record

_CREATION = "creation"


async def create(deps: Dependencies, setup: Setup, params: CreationParams, bearer: str | None) -> Reply:
    identity = await identify(Caller(bearer), deps.clients)
    _require_allowed(deps, identity, params)
    encounter = await _new_id(deps, identity, params)
    asked = short_digest([command.as_sent() for _, command in setup.commands()])
    counted = identity.client is not None or not deps.settings.rate_limit
    redis = deps.encounters.identity
    for _ in range(5):
        record, answers = await deps.encounters.load(encounter, _CREATION)
        if record and (answer := answers.get(_CREATION)):
            if answer.asked != asked and params.external_id is None:
                raise id_reused()
            if record.encounter.ruleset.name != setup.ruleset.name:
                raise _bound_to_another_system(record)
            return await _reply_again(deps, record, identity, answer)
        if params.external_id is not None or params.request_id is not None:
            await deps.require_not_archived(encounter)
        await deps.budget.require_room_to_open()
        opening = partial(_opening_entries, deps, setup, encounter, identity, params, redis)
        changeset = await in_a_thread_if(setup.opening.founders > CROWD, opening)
        changeset.requests[_CREATION] = Answer(1, changeset.record.head.seq, asked)
        if not counted and await deps.hints.count_creation(visitor.get().address) > limits.ENCOUNTERS_AN_HOUR:
            raise _too_many(await deps.hints.seconds_until_next_hour(visitor.get().address))
        counted = True
        if identity.client:
            await deps.hints.add_client_encounter(identity.client, encounter)
            # After it is listed, so that a webhook which is being added meanwhile cannot miss it.
            await deps.deliveries.begin_for_client(identity.client, encounter)
        if await deps.encounters.append(changeset, None) is Appended.YES:
            deps.budget.charge(footprint(changeset.record))
            gm = changeset.record.encounter.register.seats[0]
            return await reply(Reader(deps, changeset.record, identity, gm), changeset.entries)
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


def _too_many(seconds: int) -> Refusal:
    message = (
        f"An address is limited to {limits.ENCOUNTERS_AN_HOUR} new encounters an hour. "
        f"Wait {math.ceil(seconds / 60)} min, or ask the host for a client key."
    )
    return Refusal(Code.RATE_LIMITED, message, retry_after=seconds)


async def _reply_again(deps: Dependencies, record: Record, identity: Identity, answer: Answer) -> Reply:
    gm = record.encounter.register.seats[0]
    # Repeating a request must not get round a revocation. A client key could act as any seat regardless.
    reissued = any(grant.seat == gm.id and grant.reissued for grant in record.access.grants)
    if identity.client is None and (gm.revoked or reissued):
        raise Refusal(
            Code.BAD_TOKEN, "That request made an encounter whose GM's token has since been replaced."
        )
    reader = Reader(deps, record, identity, gm)
    return await reply(reader, await reader.entries(answer.first, answer.last))


def _require_allowed(deps: Dependencies, identity: Identity, params: CreationParams) -> None:
    if identity.client is not None:
        return
    if deps.settings.require_client_key:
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
    secret, client, was_deleted = deps.keyring.secret, identity.client, deps.maintenance.was_deleted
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
    deps: Dependencies, setup: Setup, encounter: str, identity: Identity, params: CreationParams, redis: str
) -> Changeset:
    access = Access(owner=identity.client, external_id=params.external_id)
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
    return changeset
