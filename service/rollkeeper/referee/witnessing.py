"""A GM's adding and removing of a table's witness."""

from contextlib import suppress
from dataclasses import replace

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.access import Identity, founder_of, owns
from rollkeeper.referee.dependencies import Dependencies, closed_encounter
from rollkeeper.referee.notify.addresses import Guard, read_address
from rollkeeper.referee.notify.credentials import Credentials
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.witness.calls import WitnessAway
from rollkeeper.referee.write.queue import CommandQueue
from rollkeeper.rules.commands.seats import RevokeSeat
from rollkeeper.store.access import Witness


async def add_witness(
    deps: Dependencies, queue: CommandQueue, reader: Reader, address: str, key: str | None
) -> None:
    """The same address again changes only its client key."""
    _as_a_gm(reader)
    url = read_address(address).copy_with(query=None)
    with suppress(OSError):
        await Guard(deps.settings.webhook_networks).addresses_of(url)
    key = key and key.strip()
    if key and not (
        key.startswith("rkc_") and key.isascii() and key[4:].isalnum() and len(key) < limits.LABEL
    ):
        raise Refusal(Code.INVALID_INPUT, "A witness's client key starts rkc_. Ask its host for one.", "key")
    witness = Witness(
        url=str(url).rstrip("/").removesuffix("/graphql"),
        client_key=Credentials(deps.keyring.secret).encrypted(key) if key else None,
    )
    await seat_witness(deps, queue, reader, witness)


async def seat_witness(deps: Dependencies, queue: CommandQueue, reader: Reader, witness: Witness) -> None:
    if (seated := reader.record.access.witness) and seated.url != witness.url:
        raise Refusal(
            Code.AGAINST_THE_RULES, "A table has one witness at a time. Remove the one that it has.", "url"
        )
    try:
        # It gets the whole ledger first, so that one which would refuse it is never seated.
        witness = witness.but(key=await queue.upkeep.asking.update(reader.record, witness))
    except WitnessAway as away:
        raise Refusal(Code.INVALID_INPUT, f"That witness {away.why}.", "url") from None
    if seated:
        changed = seated.but(client_key=witness.client_key, trouble=None)
        await deps.amend(reader.id, lambda now: now.access.but(witness=now.access.witness and changed))
    else:
        seating = await queue.send_for(_as_a_gm(reader), reader.id, witness)
        await deps.hints.add_witnessed(reader.id)
        with suppress(WitnessAway):
            await queue.upkeep.require_reachable(seating.reader.record)


async def remove_witness(queue: CommandQueue, reader: Reader) -> None:
    gm, witness = _as_a_gm(reader), reader.record.access.witness
    if witness is None:
        raise Refusal(Code.NOTHING_TO_DO, "This table has no witness.")
    seat = next(seat for seat in reader.record.encounter.register.seats if seat.id == witness.seat)
    await queue.send_for(gm, reader.id, RevokeSeat(name=seat.name))


def _as_a_gm(reader: Reader) -> Identity:
    if not (reader.sight.gm or owns(reader.identity, reader.record)):
        code = Code.FORBIDDEN if reader.identity.caller.bearer else Code.BAD_TOKEN
        raise Refusal(code, "Only its GM, or the client that opened it, chooses an encounter's witness.")
    if closed := reader.record.access.closed:
        raise closed_encounter(closed)
    if reader.seat:
        return reader.identity
    return replace(
        reader.identity, caller=reader.identity.caller._replace(as_seat=founder_of(reader.record).name)
    )
