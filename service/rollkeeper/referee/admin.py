"""What an operator or an owner may do to encounters. None of it plays any part in a game."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from rollkeeper.base.names import find
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.access import Caller, identify, owns, seat_of
from rollkeeper.referee.dependencies import Dependencies, unknown_encounter
from rollkeeper.referee.write.queue import CommandQueue
from rollkeeper.rules.commands.hosting import RotateKey
from rollkeeper.rules.commands.seats import ReissueSeat
from rollkeeper.store import keys
from rollkeeper.store.maintenance import Snapshot
from rollkeeper.store.record import Access


async def delete(deps: Dependencies, encounter: str) -> int:
    """How many entries it had. Any deadline hint is left for the timekeeper to clear."""
    if (last := await deps.maintenance.snapshot(encounter)) is None:
        if (note := await deps.maintenance.archived(encounter)) is None:
            raise unknown_encounter(encounter)
        last = Snapshot(note.entries, note.hash, Access(owner=note.owner))
    await deps.maintenance.delete(encounter, last, deps.now())
    if last.access.owner:
        await deps.hints.remove_client_encounter(last.access.owner, encounter)
    return last.seq


async def delete_for(deps: Dependencies, encounter: str, bearer: str | None) -> None:
    """For a GM, or for the owning client, which may also free the id of one that is archived."""
    identity = await identify(Caller(bearer), deps.clients)
    who = "Only its GM, or the client that opened it, may delete an encounter."
    if bearer is None:
        raise Refusal(Code.BAD_TOKEN, f"{who} Send `Authorization: Bearer TOKEN`.")
    note = await deps.maintenance.archived(encounter)
    if not (note and note.owner and note.owner == identity.client):
        record = await deps.load(encounter)
        seat = seat_of(deps.keyring.secret, record, identity)
        if not (owns(identity, record) or (seat and seat.gm)):
            raise Refusal(Code.FORBIDDEN, who)
    await delete(deps, encounter)


async def reissue(deps: Dependencies, encounter: str, name: str) -> tuple[str, str]:
    """The name of a GM's seat, and its new token."""
    await require_key_in_service(deps)
    seat = find((await deps.load(encounter)).encounter.register.seats, name, "seat", "seat")
    if not seat.gm:
        message = f'"{seat.name}" is a player\'s seat. The GM gives it a new token, with `reissueSeat`.'
        raise Refusal(Code.FORBIDDEN, message, "seat")
    reply = await CommandQueue(deps).send_as_host(encounter, ReissueSeat(name=seat.name))
    assert reply.token is not None
    return seat.name, reply.token


async def hand_on(deps: Dependencies) -> AsyncIterator[tuple[str, Refusal | None]]:
    """Hand each ledger that an older key signs on to the current one. Yields it, with any refusal."""
    await require_key_in_service(deps)
    queue = CommandQueue(deps)
    async for encounter in deps.encounters.all_ids():
        try:
            if (await deps.load(encounter)).head.key != deps.keyring.current:
                await queue.send_as_host(encounter, RotateKey())
                yield encounter, None
        except Refusal as refusal:
            if refusal.code in (Code.UNAVAILABLE, Code.OUTCOME_UNKNOWN):
                raise
            if refusal.code not in (Code.UNKNOWN_ENCOUNTER, Code.ARCHIVED):
                yield encounter, refusal


async def put_keys_in_service(deps: Dependencies) -> None:
    """A server does this as it starts, or as soon after as Redis answers."""
    while True:
        with suppress(Refusal):
            await deps.connection.call("SADD", keys.KEYS_IN_SERVICE, *deps.keyring.public_keys)
            return
        await asyncio.sleep(1)


async def require_key_in_service(deps: Dependencies) -> None:
    """A write hands its ledger on to the current key. A server without that key could write no more to it."""
    known = await deps.connection.call("SMEMBERS", keys.KEYS_IN_SERVICE)
    if known and deps.keyring.current.encode() not in known:
        message = (
            f"No server has started with the signing key {deps.keyring.current}, so none could carry on "
            "a ledger that it signs. Restart the servers with it first."
        )
        raise Refusal(Code.MISCONFIGURED, message)
