"""Noticing an entry that was altered in Redis, and letting every replica know."""

import logging
import secrets
from contextlib import suppress

import orjson

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.entry import digest, hash_of
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.connection import Connection

_NOTED = "damaged"

log = logging.getLogger(__name__)


class DamagedEntry(Refusal):
    def __init__(self, seq: int) -> None:
        message = (
            f"Entry {seq} of this encounter's stored ledger does not match its hash, so it cannot be shown. "
            'The host must repair it: see "A damaged ledger" in docs/hosts/recovery.md.'
        )
        super().__init__(Code.MISCONFIGURED, message)
        self.seq = seq


def intact(encounter: str, seq: int, stored: bytes, is_copy: bool = False) -> Json | None:
    """The entry, if it is the one that belongs there, and it and its body are as they were hashed.

    A witness's copy lacks the bodies that are still secret.
    """
    with suppress(ValueError, LookupError, TypeError):
        entry: Json = orjson.loads(stored)
        body = digest(entry["body"]) if "body" in entry else None
        committed = entry["secret"]["commitment"] if "secret" in entry and (body or not is_copy) else None
        if (entry["encounter"], entry["seq"], entry["hash"], body) == (
            encounter,
            seq,
            hash_of(entry),
            committed,
        ):
            return entry
    return None


async def note_damage(connection: Connection, encounter: str, seq: int) -> DamagedEntry:
    """Each note is unlike the last, so that no check which was made before it is trusted after it."""
    refusal = DamagedEntry(seq)
    log.error("%s", refusal.message, extra={"encounter": encounter})
    with suppress(Refusal):
        await Attachments.of_encounter(connection, encounter).put(_NOTED, f"{seq} {secrets.token_hex(8)}")
    return refusal


async def damage_noted(connection: Connection, encounter: str) -> tuple[int, str]:
    """The entry that was last found damaged, or 0, and the note's own mark. It may have been repaired."""
    seq, mark = (await Attachments.of_encounter(connection, encounter).get(_NOTED) or "0 -").split()
    return int(seq), mark
