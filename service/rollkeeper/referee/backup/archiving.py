"""Moving idle encounters and campaigns out of Redis, each into a backup of its own."""

from dataclasses import dataclass, field
from pathlib import Path

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.backup.archive import check_backup, written
from rollkeeper.referee.backup.campaigns import save_campaign
from rollkeeper.referee.backup.restoring import dry_run
from rollkeeper.referee.backup.saving import Saved, save_encounter
from rollkeeper.referee.campaigns.members import has_encounters
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.store.campaigns import Campaign, Retired
from rollkeeper.store.maintenance import Snapshot

_DAY_MS = 86_400_000
_CHANGED = "It was written to while it was being archived."


class _Unsaved(Exception):
    """Raised so that no file appears."""


@dataclass
class Moved:
    # Each encounter's file.
    files: dict[str, Path] = field(default_factory=dict)
    # Those of campaigns, which go once none of their encounters is left.
    campaigns: dict[str, Path] = field(default_factory=dict)
    # Why each idle encounter that stays could not be archived.
    failed: dict[str, str] = field(default_factory=dict)


async def archive_idle(deps: Dependencies, folder: Path, days: int, only_list: bool = False) -> Moved:
    """One whose turn is being timed is not idle, however long the turn. A deleted one waits to be erased."""
    moved, since = Moved(), deps.now() - days * _DAY_MS
    async for encounter in deps.encounters.all_ids():
        try:
            # First, so that any write after the test of idleness moves the head.
            snapshot = await deps.maintenance.snapshot(encounter)
            idle = await deps.encounters.head_time(encounter) <= since
        except ValueError:
            moved.failed[encounter] = "Its stored state is damaged."
            continue
        if (
            snapshot is None
            or not idle
            or snapshot.access.deleted_at
            or await deps.encounters.due_at(encounter) is not None
        ):
            continue
        # With the head in its name, no file takes the place of another history's.
        file = folder / f"{encounter}.{snapshot.seq}.{snapshot.hash[:8]}.jsonl.gz"
        if not only_list and (why := await _archive(deps, encounter, snapshot, file)):
            moved.failed[encounter] = why
        else:
            moved.files[encounter] = file
    for name in {each async for each in deps.campaigns.all_ids()}:
        campaign = await deps.campaigns.load(name)
        if campaign and campaign.changed_at <= since and not await has_encounters(deps, name):
            file = folder / f"campaign.{name}.{campaign.changed_at}.jsonl.gz"
            if only_list or await _archive_campaign(deps, campaign, file):
                moved.campaigns[name] = file
    return moved


async def _archive_campaign(deps: Dependencies, campaign: Campaign, file: Path) -> bool:
    """False if it was changed meanwhile, and so is no longer idle."""
    _make_folder(file.parent)
    with written(file, deps.keyring.secret, deps.now()) as archive:
        await save_campaign(deps, campaign.id, archive)
    check_backup(file, deps.keyring.secret)
    note = Retired(archived=True, time=deps.now())
    return not await has_encounters(deps, campaign.id) and await deps.campaigns.retire(campaign, note)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(Code.UNREADABLE_FILE, f"Cannot write in {folder}: {error.strerror}.") from None


async def _archive(deps: Dependencies, encounter: str, snapshot: Snapshot, file: Path) -> str | None:
    """Why it was not archived, if it was not. It leaves Redis only once its file has been replayed."""
    _make_folder(file.parent)
    saved, secret = Saved(), deps.keyring.secret
    try:
        with written(file, secret, deps.now()) as archive:
            attachments = await save_encounter(deps, encounter, archive, file.parent, saved)
            if saved.entries != snapshot.seq:
                raise _Unsaved
    except _Unsaved:
        return saved.failed.get(encounter, _CHANGED)
    if failed := dry_run(deps.keyring, check_backup(file, secret), {encounter}).failed:
        return f"Its file, {file}, could not be restored. {failed[encounter]}"
    if not await deps.maintenance.archive(
        encounter, deps.note_of(encounter, snapshot), snapshot.revision, attachments
    ):
        return _CHANGED
    if snapshot.access.owner:
        await deps.hints.remove_client_encounter(snapshot.access.owner, encounter)
    return None
