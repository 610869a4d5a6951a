"""Making the roll that a witnessed encounter has saved. Any replica that meets one does this first."""

from functools import partial

from rollkeeper.base.sharing import in_a_thread_if
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.pace import is_heavy
from rollkeeper.referee.witness.calls import WitnessAway
from rollkeeper.referee.witness.upkeep import Upkeep
from rollkeeper.referee.write.appending import append, earlier_games, time_for
from rollkeeper.referee.write.witnessed import finish_roll, intent_in
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.store.access import Access
from rollkeeper.store.changeset import Changeset
from rollkeeper.store.encounters import Appended
from rollkeeper.store.memory import footprint
from rollkeeper.store.record import Record


class Dropped(WitnessAway):
    """The saved roll will never be made."""


async def finish(deps: Dependencies, upkeep: Upkeep, record: Record, just_saved: bool) -> Changeset | None:
    """What it stored, or None if the state has moved on. `just_saved` is for the first attempt at a roll.

    Only that attempt can know that the witness never had the question, and so only it may drop the roll.
    """
    if not just_saved:
        record = await _made_irrevocable(deps, record.id)
    saved, witness = record.access.saved_roll, record.access.witness
    if not (saved and witness) or record.access.closed:
        return None
    try:
        if (answer := await upkeep.asking.ask(record, witness, intent_in(record))) is None:
            if (await deps.load(record.id)).head != record.head:
                return None
            raise WitnessAway("holds entries that this server has lost")
    except WitnessAway as away:
        dropped = just_saved and not away.may_have_answered and await _drop(deps, record)
        await upkeep.note_trouble(record, away.why)
        raise Dropped(away.why) if dropped else away from None
    known, identity = catalogue(record.encounter.ruleset), record.header.identity
    undoing = any(known.read_command(part, from_host=True).may_undo for part in saved.parts)
    for _ in range(3):
        changeset = Changeset(record, identity, await earlier_games(deps, record) if undoing else None)
        rolling = partial(finish_roll, deps.writer, changeset, answer, await time_for(deps, record))
        await in_a_thread_if(is_heavy(record), rolling)
        # Even in a full Redis, since an answer that has been given must be used.
        appended = await append(deps, changeset, even_if_full=True)
        if appended is not Appended.STORE_CHANGED:
            break
        identity = deps.encounters.identity
    upkeep.look_at(record.id)
    if appended is not Appended.YES:
        return None
    deps.budget.charge(footprint(changeset.record) - footprint(record))
    return changeset


async def _made_irrevocable(deps: Dependencies, encounter: str) -> Record:
    def marked(record: Record) -> Access:
        saved = record.access.saved_roll
        return record.access.but(saved_roll=saved and saved.but(irrevocable=True))

    return await deps.amend(encounter, marked)


async def _drop(deps: Dependencies, record: Record) -> bool:
    """Unless another replica has begun to ask for it meanwhile."""
    ours, dropped = record.access.saved_roll, False

    def without_it(now: Record) -> Access:
        nonlocal dropped
        dropped = now.access.saved_roll == ours and not (ours and ours.irrevocable)
        return now.access.but(saved_roll=None) if dropped else now.access

    await deps.amend(record.id, without_it)
    return dropped
