"""What a write needs from outside the ledger: the time, earlier games, the library, a deadline's hint."""

from rollkeeper.base import limits
from rollkeeper.referee.clocks import is_ahead, ledger_lead
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.rules.commands.clock import due_at
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.library.entries import LibraryEntry
from rollkeeper.rules.library.spelling import Fetched, wanted
from rollkeeper.store.changeset import Changeset, EarlierGames
from rollkeeper.store.encounters import Appended
from rollkeeper.store.failures import StoreFull
from rollkeeper.store.hints import Deadline
from rollkeeper.store.library import StoredLibrary
from rollkeeper.store.record import Record


class GamesGone(Exception):
    """The store lacks a game that the state names, so the state is stale."""


async def time_for(deps: Dependencies, stored: Record) -> int:
    now = deps.now()
    return now + await ledger_lead(deps.encounters, stored, now)


async def earlier_games(deps: Dependencies, stored: Record) -> EarlierGames:
    found = await deps.encounters.stored_games(stored.id)
    if not found.keys() >= set(stored.header.games):
        raise GamesGone
    return found


async def from_the_library(deps: Dependencies, campaign: str, command: Command) -> Fetched:
    """Only what the command names. Most name nothing, and cost no round trip."""
    fetched: dict[str, list[LibraryEntry]] = {}
    while keys := wanted(command, fetched):
        fetched |= await StoredLibrary(deps.connection, campaign).starting_with(keys)
    return fetched


async def append(deps: Dependencies, changeset: Changeset, even_if_full: bool) -> Appended:
    was, due = due_at(changeset.base.encounter.game), due_at(changeset.record.encounter.game)
    now, lead = deps.now(), 0
    if is_ahead(changeset.record.head.time, now):
        changeset.anchor, lead = now, changeset.record.head.time - now
    # The hint for an earlier deadline will do for a later one: the timekeeper moves it when it comes up.
    if due is not None and (was is None or due < was or lead):
        try:
            await deps.hints.add_deadline(Deadline(changeset.record.id, due - lead))
        except StoreFull:
            if not even_if_full:
                raise
    rate = limits.COMMANDS_A_SECOND if deps.settings.rate_limit else None
    return await deps.encounters.append(changeset, rate, even_if_full=even_if_full)
