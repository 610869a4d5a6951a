"""What an operator may do to encounters. None of it plays any part in a game."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import suppress

from rollkeeper.base.names import find
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.access import founder_of, granted, link_for, token_for
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.write.queue import CommandQueue
from rollkeeper.rules.commands.hosting import RotateKey
from rollkeeper.rules.commands.seats import ReissueSeat
from rollkeeper.store import keys
from rollkeeper.store.access import ClosedBecause


async def reissue(deps: Dependencies, encounter: str, name: str | None) -> tuple[str, str]:
    """The name of a GM's seat, and its new token. For a campaign's id, a person's name and link."""
    if campaign := await deps.campaigns.load(encounter):
        person = find(campaign.people, name, "person", "seat") if name else campaign.people[0]
        person = person.but(nonce=secrets.token_hex(12), revoked=False, old_link=None)
        await deps.campaigns.change(encounter, lambda now: now.with_person(person))
        return person.name, link_for(deps.keyring.secret, encounter, person)
    await require_key_in_service(deps)
    record = await deps.load(encounter)
    seat = find(record.encounter.register.seats, name, "seat", "seat") if name else founder_of(record)
    if not seat.gm:
        message = f'"{seat.name}" is a player\'s seat. The GM gives it a new token, with `reissueSeat`.'
        raise Refusal(Code.FORBIDDEN, message, "seat")
    if (closed := record.access.closed) and closed.cause is ClosedBecause.KEYS_LOST:
        # Its ledger cannot say so, but the token can only read.
        record = await deps.amend(encounter, lambda now: granted(now.access, seat, None))
        return seat.name, token_for(deps.keyring.secret, record, seat)
    reply = await CommandQueue(deps).send_as_host(encounter, ReissueSeat(name=seat.name))
    assert reply.token is not None
    return seat.name, reply.token


async def hand_on(deps: Dependencies) -> AsyncIterator[tuple[str, Refusal | None]]:
    """Hand each ledger that an older key signs on to the current one. Yields it, with any refusal."""
    await require_key_in_service(deps)
    queue = CommandQueue(deps)
    async for encounter in deps.encounters.all_ids():
        try:
            record = await deps.load(encounter)
            if record.head.key != deps.keyring.current and not record.access.closed_for_good:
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
