"""A client key, and the encounters that it opened."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from rollkeeper.base.model import Json
from rollkeeper.clients.client.seat import Seat
from rollkeeper.clients.client.server import Server

_FOLLOW = """subscription($after: [BookmarkInput!]) {
    clientEntries(after: $after, keepGoing: true) { encounter { externalId } } }"""
_OWNED = """query($after: String) {
    encounters(after: $after) { nodes { id seq externalId } pageInfo { hasNextPage endCursor } } }"""


@dataclass(frozen=True)
class Owner:
    server: Server
    key: str = field(repr=False)

    def for_user(self, user: str) -> "Owner":
        """Its requests use that user's share of the server, whichever seat they act as."""
        return Owner(self.server.for_user(user), self.key)

    def read_sheets(self, sheets: bytes, params: Json) -> Json:
        return self.server.read_sheets(sheets, params, self.key)

    def seat(self, encounter: str, **acting: str) -> Seat:
        """The seat that `asSeat` or `asUser` names, or else a spectator's."""
        return Seat(self.server, encounter, self.key, acting)

    def find(self, external_id: str, fields: str) -> Json | None:
        document = f"query($id: String!) {{ encounterByExternalId(externalId: $id) {{ {fields} }} }}"
        found: Json | None = self.server.query(document, self.key, {"id": external_id})
        return found

    def encounters(self) -> Iterator[Json]:
        after, more = None, True
        while more:
            page = self.server.query(_OWNED, self.key, {"after": after})
            yield from page["nodes"]
            after, more = page["pageInfo"]["endCursor"], page["pageInfo"]["hasNextPage"]

    def changes(self, after: Mapping[str, int]) -> Iterator[str]:
        """The external id of each encounter that grows past its seq in `after`, until the stream ends."""
        cursors = [{"encounterId": encounter, "seq": seq} for encounter, seq in after.items()]
        for answer in self.server.subscribe(_FOLLOW, self.key, {"after": cursors}):
            entry = (answer.get("data") or {}).get("clientEntries")
            if entry and entry["encounter"]["externalId"]:
                yield entry["encounter"]["externalId"]

    def open(self, external_id: str, file: Json) -> None:
        """`file` has an encounter file's text as `file`, or its bytes as `base64`."""
        self.server.mutate_named("createEncounterFromFile", self.key, file | {"externalId": external_id})

    def set_data(self, encounter: str, data: str) -> None:
        self.server.mutate_named("setClientData", self.key, {"encounterId": encounter, "data": data})

    def release(self, encounter: str) -> None:
        self.server.mutate_named("releaseExternalId", self.key, {"encounterId": encounter})
