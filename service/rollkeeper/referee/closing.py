"""What only a founder may do, such as deleting an encounter, which closes it until it is erased."""

from contextlib import suppress

from rollkeeper.base.names import find
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.access import Caller, Identity, founder_of, owns, seat_of
from rollkeeper.referee.dependencies import Dependencies, unknown_encounter
from rollkeeper.store.access import Access, ClosedBecause, Closure
from rollkeeper.store.campaigns import Retired
from rollkeeper.store.hints import Deadline
from rollkeeper.store.record import Record


async def delete(deps: Dependencies, encounter: str, bearer: str | None) -> None:
    """The owning client may also free the id of one that is archived, whose file is then the evidence."""
    identity = await deps.identify(Caller(bearer))
    note = await deps.maintenance.archived(encounter)
    if note and note.owner and note.owner == identity.client:
        await erase(deps, encounter)
        return

    def close(record: Record) -> Access:
        _require_founder(deps, record, identity, "delete")
        closed = record.access.closed or Closure(
            cause=ClosedBecause.DELETED, signature=deps.closing_signature(encounter, record.head)
        )
        return record.access.but(closed=closed.but(deleted_at=closed.deleted_at or deps.now()))

    if owner := (await deps.amend(encounter, close)).access.owner:
        await deps.hints.remove_client_encounter(owner, encounter)


async def reopen(deps: Dependencies, encounter: str, bearer: str | None) -> None:
    identity = await deps.identify(Caller(bearer))

    def undelete(record: Record) -> Access:
        _require_founder(deps, record, identity, "reopen")
        if (closed := record.access.closed) is None or closed.deleted_at is None:
            raise Refusal(Code.NOTHING_TO_DO, "This encounter has not been deleted.")
        still = None if closed.cause is ClosedBecause.DELETED else closed.but(deleted_at=None)
        return record.access.but(closed=still)

    # First, so that the turn which was under way cannot lapse at once.
    undelete(record := await deps.load(encounter))
    await deps.hints.note_hindrance(record, deps.now())
    record = await deps.amend(encounter, undelete)
    if record.access.owner:
        await deps.hints.add_client_encounter(record.access.owner, encounter)
    if record.due is not None:
        await deps.hints.add_deadline(Deadline(encounter, record.due))


async def hand_over(deps: Dependencies, encounter: str, bearer: str | None, name: str) -> None:
    """Make another GM's seat the founder."""
    identity = await deps.identify(Caller(bearer))

    def appoint(record: Record) -> Access:
        _require_founder(deps, record, identity, "hand over")
        seat = find(record.encounter.register.seats, name, "seat", "seat")
        if seat.revoked or not seat.gm:
            message = f'"{seat.name}" is not a GM\'s seat in use. Add one with `addSeat NAME gm` first.'
            raise Refusal(Code.INVALID_TARGET, message, "seat")
        return record.access.but(founder=seat.id)

    await deps.amend(encounter, appoint)


async def erase_expired(deps: Dependencies) -> None:
    async for encounter in deps.encounters.all_ids():
        # One whose stored state is damaged is left for the operator.
        with suppress(ValueError):
            last = await deps.maintenance.snapshot(encounter)
            if last and (due := last.access.erased_at) and due <= deps.now():
                await erase(deps, encounter, unless_revised_since=last.revision)


async def erase(deps: Dependencies, encounter: str, unless_revised_since: str | None = None) -> int:
    """Leave only its closing line and the date. Returns how many entries it had. It takes a campaign too."""
    if campaign := await deps.campaigns.load(encounter):
        await deps.campaigns.retire(campaign, Retired(archived=False, time=deps.now()))
        return 0
    last = await deps.maintenance.snapshot(encounter)
    if not (note := deps.note_of(encounter, last) if last else await deps.maintenance.archived(encounter)):
        raise unknown_encounter(encounter)
    await deps.maintenance.erase(encounter, note.but(time=deps.now()), unless_revised_since)
    if note.owner:
        await deps.hints.remove_client_encounter(note.owner, encounter)
    return note.entries


def _require_founder(deps: Dependencies, record: Record, identity: Identity, verb: str) -> None:
    founder = founder_of(record)
    who = (
        f'Only its founder, the seat "{founder.name}", or the client that opened it, may {verb} an encounter.'
    )
    if owns(identity, record):
        return
    seat = seat_of(deps.keyring.secret, record, identity)
    if seat is None and record.encounter.register.private:
        who = f"Only its founder, or the client that opened it, may {verb} an encounter."
    if identity.caller.bearer is None:
        raise Refusal(Code.BAD_TOKEN, f"{who} Send `Authorization: Bearer TOKEN`.")
    if seat != founder:
        raise Refusal(Code.FORBIDDEN, who)
