"""Sheets as people have them, read into combatants."""

import base64

import strawberry

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.entry import canonical


@strawberry.type(description="A combatant that was read from a sheet.")
class ImportedCombatant:
    join: strawberry.Private[Json]

    @strawberry.field(description="Its name.")
    def name(self) -> str:
        return str(self.join["name"])

    @strawberry.field(description="It as JSON, for an encounter file's `combatants`.")
    def json(self) -> str:
        return canonical(self.join).decode()

    @strawberry.field(description="The command that adds it, for `sendLine`.")
    def line(self) -> str:
        return canonical({"join": self.join}).decode()


@strawberry.type(description="What was read from some sheets.")
class ImportedSheets:
    combatants: list[ImportedCombatant] = strawberry.field(description="Everyone that was found.")
    warnings: list[str] = strawberry.field(description="What was not understood, or was given a default.")


def text_or_bytes(text: str | None, encoded: str | None, field: str = "text") -> str | bytes:
    if text is not None and encoded is None:
        return text
    if encoded is None or text is not None:
        raise Refusal(Code.INVALID_INPUT, f"Give either `{field}` or `base64`.", field)
    try:
        return base64.b64decode("".join(encoded.split()), validate=True)
    except ValueError:
        raise Refusal(Code.INVALID_INPUT, "`base64` is not valid base 64.", "base64") from None
