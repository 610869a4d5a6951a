"""What the operator is told of every encounter, to find one that was lost or one that takes too much room."""

from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.referee.dependencies import Dependencies, day_of
from rollkeeper.store.memory import footprint


async def list_encounters(deps: Dependencies, wanted: str) -> list[Json]:
    """Those with that text in their id, their title or a seat's name, the last played first."""
    found = {}
    async for encounter in deps.encounters.all_ids():
        if (record := (await deps.encounters.load(encounter))[0]) is None:
            continue
        register, closed = record.encounter.register, record.access.closed
        seats = [seat.name for seat in register.seats]
        if any(fold(wanted) in fold(text) for text in (encounter, register.title, *seats)):
            found[record.head.time, encounter] = {
                "id": encounter,
                "title": register.title,
                "seats": seats,
                "lastPlayed": day_of(record.head.time),
                "entries": record.head.seq,
                "bytes": footprint(record),
                "closed": closed and ("deleted" if closed.deleted_at else closed.cause.value),
            }
    return [found[key] for key in sorted(found, reverse=True)]
