"""A campaign, as one of its people or the client that made it reaches it."""

import secrets
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from rollkeeper.base.model import Json
from rollkeeper.clients.client.server import Server

PERSON = "name gm revoked link"
ITEM = "kind name listedIn"
STOCKED = f"stocked {{ added {{ {ITEM} }} skipped {{ file name reason }} warnings }}"


@dataclass(frozen=True)
class Campaign:
    server: Server
    id: str
    # A person's link, or a client key.
    token: str = field(repr=False)

    @classmethod
    def create(cls, server: Server, given: Json, client_key: str | None) -> Self:
        """With an `externalId` it stays in the client's hands. Otherwise it is in its founder's."""
        own = "externalId" in given
        given = given if own else given | {"requestId": secrets.token_hex(16)}
        made = server.mutate_named("createCampaign", client_key, given, "link campaign { id }")
        return cls(server, made["campaign"]["id"], client_key if own and client_key else made["link"])

    def ask(self, fields: str, declared: str = "", variables: Json | None = None) -> Any:
        document = f"query($id: ID!, {declared}) {{ campaign(id: $id) {{ {fields} }} }}"
        return self.server.query(document, self.token, {"id": self.id} | (variables or {}))

    def change(self, mutation: str, given: Json, fields: str = "") -> Json:
        return self.server.mutate_named(mutation, self.token, {"campaignId": self.id} | given, fields)

    def add_files(self, files: Sequence[tuple[str, bytes]]) -> Json:
        """Over REST, which takes more than GraphQL does."""
        upload = {"files": [{"name": name, "base64": b64encode(data).decode()} for name, data in files]}
        return self.server.post(f"/v1/campaigns/{self.id}/library", self.token, upload)

    def search(self, text: str) -> list[Json]:
        return list(
            self.ask(f"library(search: $text) {{ {ITEM} }}", "$text: String!", {"text": text})["library"]
        )
