"""What the operator is told of every campaign and encounter, to find one that was lost, or is too large."""

from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.referee.dependencies import Dependencies, day_of
from rollkeeper.store.memory import footprint


async def list_everything(deps: Dependencies, wanted: str) -> tuple[list[Json], list[Json]]:
    """The campaigns, and the encounters."""
    campaigns = []
    for name in sorted({each async for each in deps.campaigns.all_ids()}):
        if campaign := await deps.campaigns.load(name):
            people = [person.name for person in campaign.people]
            if any(fold(wanted) in fold(text) for text in (name, campaign.title, *people)):
                campaigns.append({"id": name, "title": campaign.title, "people": people})
    return campaigns, await _encounters(deps, wanted)


async def _encounters(deps: Dependencies, wanted: str) -> list[Json]:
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
                "campaign": record.access.campaign,
                "lastPlayed": day_of(record.head.time),
                "entries": record.head.seq,
                "bytes": footprint(record),
                "closed": closed and ("deleted" if closed.deleted_at else closed.cause.value),
            }
    return [found[key] for key in sorted(found, reverse=True)]
