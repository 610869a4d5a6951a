"""What a mutation returns."""

from typing import Any

import strawberry

from rollkeeper.api.graphql.derive import enum_type
from rollkeeper.api.graphql.encounters import Encounter
from rollkeeper.api.graphql.entries import EVENTS, Entry
from rollkeeper.api.graphql.posts import Format, MaxLength, OwnView
from rollkeeper.api.observing import note_refusal, note_write
from rollkeeper.api.problems import retry_after
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee import Reply, post_of
from rollkeeper.rules.engine.event import Event
from rollkeeper.views.words.markup import PostFormat


@strawberry.type(description="Why a request was refused.")
class UserError:
    code: Any = strawberry.field(description="The kind of refusal.", graphql_type=enum_type(Code))
    message: str = strawberry.field(description="The cause and the way out, in words.")
    field: str | None = strawberry.field(description="The path of the input at fault, if one is.")
    retry_after: int | None = strawberry.field(description="Seconds to wait before a retry, if one may help.")

    @classmethod
    def of(cls, refusal: Refusal) -> "UserError":
        wait = retry_after(refusal)
        return cls(code=refusal.code, message=refusal.message, field=refusal.field, retry_after=wait)


@strawberry.type(description="What became of a request. If it was refused, only `userErrors` holds anything.")
class Payload:
    user_errors: list[UserError] = strawberry.field(
        description="Empty, unless it was refused. The first says why, and any others are further bad fields."
    )
    entries: list[Entry] = strawberry.field(
        default_factory=list, description="The entries that it wrote: one, or one for each combatant added."
    )
    seq: int | None = strawberry.field(default=None, description="The number of the last of them.")
    hash: str | None = strawberry.field(default=None, description="Its hash, which is what `saw` wants.")
    encounter: Encounter | None = strawberry.field(
        default=None, description="The encounter as it now stands."
    )
    token: str | None = strawberry.field(
        default=None,
        description="The token of the seat that it added or reissued, or a new encounter's GM's.",
    )

    @strawberry.field(description="The receipt of the last entry, which vouches for all before it.")
    def receipt(self) -> str | None:
        return self.entries[-1].view.receipt if self.entries else None

    @strawberry.field(description="Its entries as text to paste, with HP, who is next and the receipt.")
    async def post(
        self,
        format: Format = PostFormat.PLAIN,  # noqa: A002
        max_length: MaxLength = None,
        own_view: OwnView = False,
    ) -> str | None:
        return await post_of([entry.view for entry in self.entries], format, max_length, own_view)

    @strawberry.field(description="What happened, with its working.", graphql_type=EVENTS)
    def events(self) -> list[Event]:
        return [event for entry in self.entries for event in entry.view.events]


@strawberry.type(description="What became of a request to delete an encounter.")
class Deletion:
    user_errors: list[UserError] = strawberry.field(description="Empty, unless it was refused.")
    deleted_id: strawberry.ID | None = strawberry.field(
        default=None, description="The id of the encounter that was deleted."
    )


@strawberry.type(description="What became of a request that writes no entry.")
class Done:
    user_errors: list[UserError] = strawberry.field(description="Empty, unless it was refused.")


def errors_of(refusal: Refusal) -> list[UserError]:
    note_refusal(refusal.code)
    return [UserError.of(fault) for fault in (refusal, *refusal.others)]


def payload_of(reply: Reply) -> Payload:
    note_write(reply.reader.id, reply.entries[-1]["seq"])
    return Payload(
        user_errors=[],
        entries=[Entry(view=view) for view in reply.views()],
        seq=reply.entries[-1]["seq"],
        hash=reply.entries[-1]["hash"],
        encounter=Encounter(reader=reply.reader),
        token=reply.token,
    )
