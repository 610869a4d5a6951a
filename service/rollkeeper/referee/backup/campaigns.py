"""A campaign and its library, as one section of a backup."""

from collections.abc import Iterator

from rollkeeper.base.model import Json
from rollkeeper.ledger.entry import canonical
from rollkeeper.referee.access import hash_of_token, link_for
from rollkeeper.referee.backup.archive import ArchiveWriter
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.rules.library.entries import LibraryEntry
from rollkeeper.store.campaigns import Campaign, Retired
from rollkeeper.store.library import StoredLibrary


async def save_campaign(deps: Dependencies, name: str, archive: ArchiveWriter) -> Campaign | None:
    """None if only a note of it is left, which is saved too."""
    if (campaign := await deps.campaigns.load(name)) is None:
        if note := await deps.campaigns.retired(name):
            archive.add(canonical({"campaign": name, "retired": note.as_json()}))
            archive.end_section()
        return None
    links = [p.old_link or hash_of_token(link_for(deps.keyring.secret, name, p)) for p in campaign.people]
    listed = {
        "current": await deps.campaigns.encounters(name),
        "past": await deps.campaigns.encounters(name, True),
    }
    archive.add(canonical({"campaign": name, "record": campaign.as_json(), "links": links} | listed))
    async for entry in StoredLibrary(deps.connection, name).all():
        # A library may hold fractions, which canonical JSON may not.
        archive.add(entry.model_dump_json().encode())
    archive.end_section()
    return campaign


async def restore_campaign(
    deps: Dependencies, heading: Json, lines: Iterator[Json], is_own: bool, replace: bool
) -> bool:
    """Whether it was put back. One that the store holds is kept, since it may have revoked a link since."""
    name, campaigns = heading["campaign"], deps.campaigns
    if "retired" in heading:
        await campaigns.restore_note(name, Retired.model_validate(heading["retired"]))
        return False
    campaign, held = Campaign.model_validate(heading["record"]), await campaigns.load(name)
    # Until its library is whole it is dated 0, so that an interrupted restore is taken up again.
    if held and held.changed_at and not (replace and is_own):
        return False
    if not is_own:
        people = zip(campaign.people, heading["links"], strict=True)
        campaign = campaign.but(people=tuple(person.but(old_link=link) for person, link in people))
    await campaigns.put(campaign.but(changed_at=0), replacing=True)
    for part in ("current", "past"):
        for encounter in heading[part]:
            await campaigns.list_encounter(name, encounter, past=part == "past")
    await StoredLibrary(deps.connection, name).put(list(map(LibraryEntry.model_validate, lines)))
    await campaigns.change(name, lambda now: now.but(changed_at=deps.now()))
    return True
