"""What is done to whole stored encounters: copying one out, swapping one in, and removing one."""

import re
from collections.abc import AsyncIterator
from itertools import chain
from typing import Annotated, NamedTuple

from rollkeeper.base.model import Json, Model
from rollkeeper.ledger.entry import ENCOUNTER_ID
from rollkeeper.rules.engine.switches import ADDED
from rollkeeper.store import keys
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.changeset import Answer
from rollkeeper.store.connection import Connection, Script
from rollkeeper.store.record import Access, Record, as_bytes

_SWAP, _DELETE = map(Script, ("swap", "delete"))
_BESIDE = ("attachments", "cursors")


class Snapshot(NamedTuple):
    """Where an encounter's ledger ended at one moment, and who could act then."""

    seq: int
    hash: str
    access: Access


class Archived(Model):
    """All that Redis keeps of an encounter that was moved into a file, or deleted."""

    time: int
    entries: int
    hash: str
    owner: str | None = None
    # The note then serves only to keep its id from being used again.
    deleted: Annotated[bool, ADDED] = False


class Maintenance:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def snapshot(self, encounter: str) -> Snapshot | None:
        """It parses no game, so an encounter whose state is damaged can still be saved, or deleted."""
        if not re.fullmatch(ENCOUNTER_ID, encounter):
            return None
        state = keys.keys_of(encounter).state
        seq, head, access = await self._connection.call("HMGET", state, "seq", "hash", "access")
        return Snapshot(int(seq), head.decode(), Access.model_validate_json(access)) if head else None

    async def answers(self, encounter: str) -> AsyncIterator[tuple[str, Answer]]:
        """Every request id's answer, possibly with repeats."""
        async for request, answer in self._connection.scan_hash(keys.keys_of(encounter).requests):
            yield request.decode(), Answer.read(answer)

    async def beside(self, encounter: str) -> dict[str, dict[str, str]]:
        """What it has outside its ledger, by the part of its keys that holds it. Most have nothing."""
        place = keys.keys_of(encounter)._asdict()
        found = {part: await Attachments(self._connection, place[part]).all() for part in _BESIDE}
        return {part: texts for part, texts in found.items() if texts}

    async def stage_beside(self, encounter: str, saved: Json) -> None:
        place = keys.staged_keys_of(encounter)._asdict()
        for part in _BESIDE:
            await Attachments(self._connection, place[part]).put_lacking(saved.get(part, {}))

    async def clear_stage(self, encounter: str) -> None:
        await self._connection.call("UNLINK", *keys.staged_keys_of(encounter))

    async def swap_in(self, staged: Record, live: Snapshot | None) -> bool:
        """False, with nothing changed, if the live encounter or the staged one is no longer as given."""
        places = (*keys.keys_of(staged.id), *keys.staged_keys_of(staged.id), keys.archived(staged.id))
        hashes = (live.hash if live else "", staged.head.hash)
        return bool(await self._connection.commit(_SWAP, places, (*hashes, *_news(staged.id, staged.access))))

    async def delete(self, encounter: str, last: Snapshot, now: int) -> None:
        note = Archived(time=now, entries=last.seq, hash=last.hash, deleted=True)
        arguments = (*_news(encounter, last.access), as_bytes(note))
        await self._connection.commit(_DELETE, _every_key(encounter), arguments)

    async def archive(self, encounter: str, saved: Snapshot, attachments: Json, now: int) -> bool:
        """Leave only a note of it. False, with nothing changed, if it is no longer as it was saved."""
        note = Archived(time=now, entries=saved.seq, hash=saved.hash, owner=saved.access.owner)
        arguments = (
            *_news(encounter, saved.access),
            as_bytes(note),
            saved.hash,
            *chain(*attachments.items()),
        )
        return bool(await self._connection.commit(_DELETE, _every_key(encounter), arguments))

    async def archived(self, encounter: str) -> Archived | None:
        note = await self._note(encounter)
        return None if note is None or note.deleted else note

    async def was_deleted(self, encounter: str) -> bool:
        note = await self._note(encounter)
        return note is not None and note.deleted

    async def _note(self, encounter: str) -> Archived | None:
        if not re.fullmatch(ENCOUNTER_ID, encounter):
            return None
        note = await self._connection.call("GET", keys.archived(encounter))
        return Archived.model_validate_json(note) if note else None

    async def all_notes(self) -> AsyncIterator[tuple[str, Archived]]:
        """Possibly with repeats."""
        async for key in self._connection.scan(keys.ARCHIVED_PATTERN):
            if note := await self._note(encounter := keys.encounter_in(key)):
                yield encounter, note

    async def restore_note(self, encounter: str, note: Archived) -> None:
        if not await self._connection.call("EXISTS", keys.keys_of(encounter).state):
            await self._connection.call("SET", keys.archived(encounter), as_bytes(note), "NX")


def _every_key(encounter: str) -> tuple[str, ...]:
    return *keys.keys_of(encounter), *keys.staged_keys_of(encounter), keys.archived(encounter)


def _news(encounter: str, access: Access) -> tuple[str, str]:
    return keys.APPENDED, f"{encounter} {access.owner or ''}"
