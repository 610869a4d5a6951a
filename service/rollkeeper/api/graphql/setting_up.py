"""What a GM's screen asks while a table is set up: sheets to look over, and how to hand out invitations."""

import asyncio
import json
from typing import Annotated

import segno
import strawberry

from rollkeeper.api.addresses import addresses_for
from rollkeeper.api.graphql.context import Info, about
from rollkeeper.api.graphql.imports import ImportedCombatant, text_or_bytes
from rollkeeper.base.reading import read
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee import ReviewParams
from rollkeeper.sheets.reviewing import Reviewed

_QR_BYTES = 400

Text = Annotated[str | None, about("The text.")]
Base64 = Annotated[str | None, about("Or else a file's bytes, in base 64.")]


@strawberry.type(description="A sheet that was read, and cannot join as it is.")
class SheetToMend:
    place: int = strawberry.field(description="Its place among all the sheets, from 0, for `only`.")
    name: str | None = strawberry.field(description="Whose it is, if it says.")
    reason: str = strawberry.field(description="What is wrong with it.")
    field: str | None = strawberry.field(description="The path of the value at fault.")
    lacks: list[str] = strawberry.field(description="The required fields that it lacks, for `supplied`.")
    json: str | None = strawberry.field(description="If it lacks none: the combatant as it was read.")


@strawberry.type(description="What was read from some sheets, the faulty ones included.")
class ReviewedSheets:
    combatants: list[ImportedCombatant] = strawberry.field(description="Those who can join.")
    to_mend: list[SheetToMend] = strawberry.field(description="The others.")
    warnings: list[str] = strawberry.field(description="What was not understood, or was given a default.")


@strawberry.type
class SettingUp:
    @strawberry.field(description="As `importSheets`, but a faulty sheet does not refuse the others.")
    async def review_sheets(
        self,
        info: Info,
        ruleset: Annotated[str, about("The system that they are for.")],
        text: Text = None,
        base64: Base64 = None,
        side: Annotated[str | None, about("Everyone's side, whatever the sheets say.")] = None,
        npc: Annotated[bool | None, about("Whether they are NPCs, whatever the sheets say.")] = None,
        only: Annotated[int | None, about("The `place` of one sheet to read again.")] = None,
        supplied: Annotated[str | None, about("Values for what it `lacks`, as a JSON object.")] = None,
    ) -> ReviewedSheets | None:
        values = await info.context.referee.parse_file(supplied) if supplied else None
        asked = {"ruleset": ruleset, "side": side, "npc": npc, "only": only, "supplied": values}
        found = await info.context.referee.read_sheets(text_or_bytes(text, base64), read(ReviewParams, asked))
        assert isinstance(found, Reviewed)
        return ReviewedSheets(
            combatants=[ImportedCombatant(join=join) for join in found.combatants],
            to_mend=[
                SheetToMend(
                    place=each.place,
                    name=each.name,
                    reason=each.reason,
                    field=each.field,
                    lacks=list(each.lacks),
                    json=None if each.fields is None else json.dumps(each.fields, default=str),
                )
                for each in found.to_mend
            ],
            warnings=list(found.warnings),
        )

    @strawberry.field(description="A file of JSON or YAML as JSON text, to change before it is opened.")
    async def file_as_json(self, info: Info, text: Text = None, base64: Base64 = None) -> str | None:
        return json.dumps(await info.context.referee.parse_file(text_or_bytes(text, base64)), default=str)

    @strawberry.field(
        description="Where other devices reach this server, the likeliest first: its public URL, if it has "
        "one. Otherwise, only a browser on the server's own computer is told its addresses on the network."
    )
    def addresses(self, info: Info) -> list[str]:
        return addresses_for(info.context.referee.settings, info.context.local_port)

    @strawberry.field(description="A QR code's rows, with 1 for dark and no border. POST it if it is secret.")
    async def qr_code(
        self, text: Annotated[str, about("What it holds, such as a link.")]
    ) -> list[str] | None:
        if len(text.encode()) > _QR_BYTES:
            raise Refusal(Code.LIMIT_EXCEEDED, f"A QR code is limited to {_QR_BYTES} bytes.", "text")
        code = await asyncio.to_thread(segno.make_qr, text)
        return ["".join(map(str, row)) for row in code.matrix]
