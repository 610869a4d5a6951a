"""What is kept beside an encounter or a client, outside any ledger: pieces of text, each under a name."""

from collections.abc import Mapping
from typing import Self

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.store import keys
from rollkeeper.store.connection import Connection, Script

_ATTACH, _ATTACH_EVEN_IF_FULL = Script("attach"), Script("attach", even_if_full=True)


class Attachments:
    def __init__(self, connection: Connection, key: str, *while_exists: str) -> None:
        self._connection, self._key, self._while_exists = connection, key, while_exists

    @classmethod
    def of_encounter(cls, connection: Connection, encounter: str) -> Self:
        place = keys.keys_of(encounter)
        return cls(connection, place.attachments, place.state)

    @classmethod
    def of_client(cls, connection: Connection, client: str) -> Self:
        return cls(connection, keys.attachments_of_client(client))

    async def get(self, name: str) -> str | None:
        found: bytes | None = await self._connection.call("HGET", self._key, name)
        return None if found is None else found.decode()

    async def all(self, prefix: str = "") -> dict[str, str]:
        """Those whose names begin so, by the rest of their names."""
        found = self._connection.scan_hash(self._key, f"{prefix}*")
        return {name.decode().removeprefix(prefix): text.decode() async for name, text in found}

    async def put(self, name: str, text: str, expected: str | None = None) -> bool:
        """Whether it was put. Given `expected`, it must hold that, or be unset if that is empty."""
        arguments = (name, text) if expected is None else (name, text, expected)
        script = _ATTACH_EVEN_IF_FULL if len(text) < len(expected or "") else _ATTACH
        return await self._write(script, *arguments)

    async def put_lacking(self, texts: Mapping[str, str]) -> None:
        for name, text in texts.items():
            await self.put(name, text, expected="")

    async def remove(self, name: str) -> None:
        await self._write(_ATTACH_EVEN_IF_FULL, name)

    async def _write(self, script: Script, *arguments: str) -> bool:
        done = await self._connection.commit(script, (self._key, *self._while_exists), arguments)
        if done < 0:
            raise Refusal(
                Code.UNKNOWN_ENCOUNTER, "This encounter has just been deleted or archived.", "encounterId"
            )
        return bool(done)
