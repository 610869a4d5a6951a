"""What is done to whole stored encounters: copying one out, swapping one in, and removing one."""

import re
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from itertools import chain
from typing import Annotated, NamedTuple

from rollkeeper.base.model import Json, Model
from rollkeeper.ledger.entry import ENCOUNTER_ID
from rollkeeper.ledger.writer import Head
from rollkeeper.rules.engine.switches import ADDED
from rollkeeper.store import keys
from rollkeeper.store.access import Access
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.changeset import Answer
from rollkeeper.store.connection import Connection, Script
from rollkeeper.store.record import Header, Record, as_bytes

_SWAP, _DELETE = map(Script, ("swap", "delete"))
_BESIDE = ("attachments", "cursors")


class Snapshot(NamedTuple):
    """Where an encounter's ledger ended at one moment, and who could act then."""

    seq: int
    hash: str
    access: Access
    # The key that signs it. It is empty if the stored state is too damaged to say.
    key: str = ""
    revision: str = ""

    @property
    def head(self) -> Head:
        return Head(seq=self.seq, hash=self.hash, key=self.key)


class Archived(Model):
    """All that Redis keeps of an encounter that was moved into a file, or erased."""

    time: int
    entries: int
    hash: str
    owner: str | None = None
    # The note then keeps its id from being used again, and shows where its ledger ended.
    deleted: Annotated[bool, ADDED] = False
    # With these, it is the ledger's closing line.
    key: Annotated[str | None, ADDED] = None
    signature: Annotated[str | None, ADDED] = None


class Maintenance:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def snapshot(self, encounter: str) -> Snapshot | None:
        """It parses no game, so an encounter whose state is damaged can still be saved, or deleted."""
        if not re.fullmatch(ENCOUNTER_ID, encounter):
            return None
        state = keys.keys_of(encounter).state
        fields = ("seq", "hash", "access", "record", "revision")
        seq, head, access, header, revision = await self._connection.call("HMGET", state, *fields)
        if not head:
            return None
        key = ""
        with suppress(ValueError):
            key = Header.model_validate_json(header or "").head.key
        return Snapshot(
            int(seq), head.decode(), Access.model_validate_json(access), key, (revision or b"").decode()
        )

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
        hashes = (live.hash + live.revision if live else "", staged.head.hash + staged.revision)
        return bool(
            await self._connection.commit(_SWAP, places, (*hashes, *_news(staged.id, staged.access.owner)))
        )

    async def erase(self, encounter: str, note: Archived, unless_revised_since: str | None = None) -> None:
        left = as_bytes(note.but(deleted=True, owner=None))
        only_if = () if unless_revised_since is None else (note.hash + unless_revised_since, "")
        await self._connection.commit(
            _DELETE, _every_key(encounter), (*_news(encounter, note.owner), left, *only_if)
        )

    async def archive(self, encounter: str, note: Archived, revision: str, attachments: Json) -> bool:
        """Leave only a note of it. False, with nothing changed, if it is no longer as it was saved."""
        saved = (note.hash + revision, len(attachments), *chain(*attachments.items()))
        arguments = (*_news(encounter, note.owner), as_bytes(note), *saved)
        return bool(await self._connection.commit(_DELETE, _every_key(encounter), arguments))

    async def archived(self, encounter: str) -> Archived | None:
        note = await self._note(encounter)
        return None if note is None or note.deleted else note

    async def was_deleted(self, encounter: str) -> bool:
        """Whether or not it has been erased yet."""
        if live := await self.snapshot(encounter):
            return live.access.deleted_at is not None
        return await self.erased(encounter) is not None

    async def erased(self, encounter: str) -> Archived | None:
        note = await self._note(encounter)
        return note if note and note.deleted else None

    async def lost_keys(self) -> list[str]:
        """The public keys that signed what was restored without them."""
        return sorted(key.decode() for key in await self._connection.call("SMEMBERS", keys.LOST_KEYS))

    async def note_lost_keys(self, lost: Iterable[str]) -> None:
        for key in lost:
            await self._connection.call("SADD", keys.LOST_KEYS, key)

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


def _news(encounter: str, owner: str | None) -> tuple[str, str]:
    return keys.APPENDED, f"{encounter} {owner or ''}"
