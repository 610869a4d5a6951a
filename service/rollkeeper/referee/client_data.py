"""What a client keeps on its own encounters: an external id, which it can release, and a little data."""

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.access import Identity, derived_encounter_id, owns
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.record import Record

_DATA = "clientData"
# Followed by an external id: how often it has been released.
_RELEASES = "releases:"


async def encounter_bound_to(deps: Dependencies, client: str, external_id: str) -> str:
    """The id of the encounter that has this external id now, or had it last, or will be given it."""
    releases = await Attachments.of_client(deps.connection, client).get(_RELEASES + external_id)
    return _id_after(deps, client, external_id, releases)


async def external_id_of(deps: Dependencies, record: Record, identity: Identity) -> str | None:
    """None for all but its owner, and once it has been released."""
    client, given = identity.client, record.access.external_id
    if client is None or given is None or not owns(identity, record):
        return None
    return given if await encounter_bound_to(deps, client, given) == record.id else None


async def release_external_id(deps: Dependencies, record: Record, identity: Identity) -> None:
    client, given = _owner(record, identity), record.access.external_id
    if given is None:
        raise Refusal(Code.NOTHING_TO_DO, "This encounter was opened without an external id.")
    await release(deps, client, given, record.id)


async def release(deps: Dependencies, client: str, given: str, encounter: str) -> None:
    attached = Attachments.of_client(deps.connection, client)
    releases = await attached.get(_RELEASES + given)
    # A repeat must not release it from the encounter that has it by now.
    if _id_after(deps, client, given, releases) == encounter:
        await attached.put(_RELEASES + given, str(int(releases or 0) + 1), expected=releases or "")


async def pass_on(deps: Dependencies, client: str, given: str, encounter: str) -> tuple[str, str] | None:
    """Release an external id for an encounter's successor: that one's id, and the external id.

    None if the encounter gave it up earlier, and another may have it by now.
    """
    attached = Attachments.of_client(deps.connection, client)
    await release(deps, client, given, encounter)
    releases = await attached.get(_RELEASES + given)
    before = None if releases in (None, "1") else str(int(releases or 0) - 1)
    successor = _id_after(deps, client, given, releases)
    if _id_after(deps, client, given, before) != encounter or await deps.maintenance.was_deleted(successor):
        return None
    taken = await deps.maintenance.snapshot(successor)
    return None if taken and taken.access.follows != encounter else (successor, given)


async def data_of(deps: Dependencies, record: Record, identity: Identity) -> str | None:
    attached = Attachments.of_encounter(deps.connection, record.id)
    return await attached.get(_DATA) if owns(identity, record) else None


async def set_data(deps: Dependencies, record: Record, identity: Identity, data: str | None) -> None:
    _owner(record, identity)
    attached = Attachments.of_encounter(deps.connection, record.id)
    if data is None:
        await attached.remove(_DATA)
    elif len(data) > limits.CLIENT_DATA:
        message = f"A client's data is limited to {limits.CLIENT_DATA:,} characters an encounter."
        raise Refusal(Code.LIMIT_EXCEEDED, message, "data")
    else:
        await attached.put(_DATA, data)


def _id_after(deps: Dependencies, client: str, external_id: str, releases: str | None) -> str:
    kind = "external" if releases is None else f"external {releases}"
    return derived_encounter_id(deps.keyring.secret, client, kind, external_id)


def _owner(record: Record, identity: Identity) -> str:
    if identity.client is None or not owns(identity, record):
        raise Refusal(Code.FORBIDDEN, "Only the client key that opened this encounter may do that.")
    return identity.client
