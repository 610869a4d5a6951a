"""The encounters that a client key has created."""

from collections.abc import AsyncIterator

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.access import Caller, Identity, owns
from rollkeeper.referee.client_data import encounter_bound_to
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.read.reader import Reader


def require_client(identity: Identity) -> str:
    if identity.client is None:
        raise Refusal(Code.BAD_TOKEN, "This needs a client key: send `Authorization: Bearer rkc_...`.")
    return identity.client


async def ids_of(deps: Dependencies, client: str, after: str = "") -> AsyncIterator[str]:
    """Some may not exist, because an id is listed before its encounter is stored."""
    while page := await deps.hints.client_encounters(client, after, limits.PAGE):
        for after in page:
            yield after


async def heads_of(deps: Dependencies, client: str) -> dict[str, int]:
    """The latest seq of each, which is 0 for one that has not been stored."""
    return {encounter: await deps.encounters.head_seq(encounter) async for encounter in ids_of(deps, client)}


async def page_of(deps: Dependencies, caller: Caller, after: str, count: int) -> tuple[list[Reader], bool]:
    """Also whether there are more."""
    if not 0 <= count <= limits.PAGE:
        raise Refusal(Code.LIMIT_EXCEEDED, f"A page is limited to {limits.PAGE} encounters.", "first")
    identity = await deps.identify(caller)
    readers: list[Reader] = []
    async for encounter in ids_of(deps, require_client(identity), after):
        record, _ = await deps.encounters.load(encounter)
        if record and owns(identity, record) and not record.access.deleted_at:
            if len(readers) == count:
                return readers, True
            readers.append(Reader.of(deps, record, identity))
    return readers, False


async def by_external_id(deps: Dependencies, caller: Caller, external_id: str) -> Reader | None:
    identity = await deps.identify(caller)
    record, _ = await deps.encounters.load(
        await encounter_bound_to(deps, require_client(identity), external_id.strip())
    )
    return Reader.of(deps, record, identity) if record and not record.access.deleted_at else None
