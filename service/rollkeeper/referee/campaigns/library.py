"""Filling and searching a campaign's library. Only a GM reads it."""

import base64
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from rollkeeper.base import limits
from rollkeeper.base.model import Model
from rollkeeper.base.names import find, lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.campaigns.members import Member
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.workers import Workers
from rollkeeper.rules.library.entries import EntryKind, LibraryEntry, entries_of
from rollkeeper.rules.lines.shorthand import full_name
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.sheets.library.archive import MOST_FILES
from rollkeeper.sheets.library.stock import Skipped, Stock
from rollkeeper.sheets.library.stocking import read_files
from rollkeeper.store.library import LibraryItem, StoredLibrary

# Its label, and its places in the index.
_BESIDE_AN_ENTRY = 600


class LibraryFile(Model):
    """A file or a zip."""

    name: str
    """Its name or path. A roll table in a spreadsheet is named after it."""
    base64: str
    """Its bytes, in base 64."""


class Upload(Model):
    """Files for a library."""

    files: Annotated[tuple[LibraryFile, ...], Field(min_length=1, max_length=MOST_FILES)]
    """Send those that refer to one another together."""


class Stocked(Model):
    """What went into a library."""

    added: tuple[LibraryItem, ...]
    """Each took the place of any that had its name."""
    skipped: tuple[Skipped, ...] = ()
    """What did not go in, and why."""
    warnings: tuple[str, ...] = ()
    """What was left out of, or assumed about, something that did."""


async def add_files(member: Member, workers: Workers, upload: Upload) -> Stocked:
    member.require_gm("fill its library")
    stock = await workers.run(_read_in_a_worker, upload, member.campaign.ruleset)
    added = await _put(member.deps, member.campaign.id, stock.added)
    return Stocked(added=added, skipped=tuple(stock.skipped), warnings=tuple(stock.warnings))


def _read_in_a_worker(upload: Upload, system: str) -> Stock:
    try:
        files = [
            (file.name, base64.b64decode("".join(file.base64.split()), validate=True))
            for file in upload.files
        ]
    except ValueError:
        raise Refusal(Code.INVALID_INPUT, "A file's `base64` is not valid base 64.", "files") from None
    return read_files(files, find_ruleset(system))


async def add_combatant(reader: Reader, name: str, only: str | None) -> Stocked:
    """Its sheet and each thing on it, or `only` the one of those that has that name."""
    campaign, encounter = campaign_for_a_gm(reader), reader.record.encounter
    combatant = encounter.game[full_name(reader.sight, name, "combatant")]
    entries = list(entries_of(find_ruleset(encounter.ruleset.name), combatant))
    if only is not None:
        entries = [find(entries, only, "thing", "only")]
    return Stocked(added=await _put(reader.deps, campaign, entries))


async def remove(member: Member, name: str | None, kind: EntryKind | None) -> int:
    """How many entries it took out: all of that name, or of that kind, or else all."""
    member.require_gm("change its library")
    library = StoredLibrary(member.deps.connection, member.campaign.id)
    items = [item for item in await library.items() if kind in (None, item.kind)]
    chosen = [item for item in items if name is None or lookup([item], name)]
    if name is not None and not chosen:
        find(items, name, "entry in the library", "name")
    await library.remove(chosen)
    return len(chosen)


async def search(
    asker: Member | Reader, text: str, kinds: Sequence[EntryKind], count: int
) -> list[LibraryItem]:
    if not 0 <= count <= limits.PAGE:
        raise Refusal(Code.LIMIT_EXCEEDED, f"A page is limited to {limits.PAGE} entries.", "first")
    if isinstance(asker, Member):
        asker.require_gm("read its library")
    campaign = asker.campaign.id if isinstance(asker, Member) else campaign_for_a_gm(asker)
    library = StoredLibrary(asker.deps.connection, campaign)
    return await library.search(text[: limits.NAME], list(dict.fromkeys(kinds)) or list(EntryKind), count)


def campaign_for_a_gm(reader: Reader) -> str:
    if not reader.sight.gm:
        raise Refusal(Code.FORBIDDEN, "Only a GM may read or fill the library.")
    if reader.record.access.campaign is None:
        raise Refusal(Code.AGAINST_THE_RULES, "This encounter is in no campaign, so it has no library.")
    return reader.record.access.campaign


async def _put(deps: Dependencies, campaign: str, entries: Sequence[LibraryEntry]) -> tuple[LibraryItem, ...]:
    library = StoredLibrary(deps.connection, campaign)
    before, after = await library.size(), await library.size_with(entries)
    if after.entries > limits.LIBRARY_ENTRIES or after.bytes > limits.LIBRARY_BYTES:
        message = (
            f"A library is limited to {limits.LIBRARY_ENTRIES:,} entries and "
            f"{limits.LIBRARY_BYTES >> 20} MiB, so none of these was added. Remove some, or add fewer."
        )
        raise Refusal(Code.LIMIT_EXCEEDED, message)
    was, will_be = (size.bytes + _BESIDE_AN_ENTRY * size.entries for size in (before, after))
    await deps.budget.require_room(will_be)
    deps.budget.charge(will_be - was)
    # First and last, so that an archive which is being made meanwhile is not trusted.
    await _touch(deps, campaign)
    await library.put(entries)
    await _touch(deps, campaign)
    return tuple(map(LibraryItem.of, entries))


async def _touch(deps: Dependencies, campaign: str) -> None:
    await deps.campaigns.change(campaign, lambda now: now.but(changed_at=max(deps.now(), now.changed_at + 1)))
