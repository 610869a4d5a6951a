"""Client keys: the identities of bots. Redis holds only their hashes."""

import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256

from rollkeeper.base.names import hint
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.store import keys
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.connection import Connection
from rollkeeper.store.webhooks import Webhooks

PREFIX = "rkc_"
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")


class Clients:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def name_of(self, key: str) -> str | None:
        name: bytes | None = await self._connection.call("HGET", keys.CLIENTS, _hashed(key))
        return name.decode() if name else None

    async def all(self) -> dict[str, str]:
        """Each key's hash, with its client's name."""
        found = await self._connection.call("HGETALL", keys.CLIENTS)
        return {hashed.decode(): name.decode() for hashed, name in found.items()}

    async def add(self, name: str) -> str:
        """A new key. Encounters belong to the name, so a second key for it reaches the same ones."""
        if not _NAME.fullmatch(name):
            message = "A client's name is up to 64 lower-case letters, digits, dots, dashes and underscores."
            raise Refusal(Code.INVALID_INPUT, message, "name")
        key = PREFIX + secrets.token_hex(24)
        await self.put(_hashed(key), name)
        return key

    async def put(self, hashed: str, name: str) -> None:
        await self._connection.call("HSET", keys.CLIENTS, hashed, name)

    async def standing(self, saved: Mapping[str, str]) -> dict[str, str]:
        """What `all` once gave, without any key that this store has seen revoked."""
        revoked = await self._connection.call("SMEMBERS", keys.REVOKED_CLIENTS)
        return {hashed: name for hashed, name in saved.items() if hashed.encode() not in revoked}

    async def revoke(self, name: str) -> int:
        """Make all of a client's keys stop working, and say how many there were."""
        known = await self.all()
        hashes = [hashed for hashed, holder in known.items() if holder == name]
        if not hashes:
            raise Refusal(Code.UNKNOWN_NAME, f'No client is called "{name}". {hint(name, known.values())}')
        # In this order, because a full Redis still deletes.
        await self._connection.call("HDEL", keys.CLIENTS, *hashes)
        with suppress(Refusal):
            # Whoever held a leaked key may have added one.
            await Webhooks(Attachments.of_client(self._connection, name)).clear()
            await self._connection.call("SADD", keys.REVOKED_CLIENTS, *hashes)
        return len(hashes)


def _hashed(key: str) -> str:
    return sha256(key.encode(errors="replace")).hexdigest()
