"""The root of all following."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

import strawberry

from rollkeeper.api.graphql.context import AsSeat, AsUser, EncounterId, Info, about
from rollkeeper.api.graphql.entries import Entry
from rollkeeper.referee.shown import Shown


@strawberry.input(description="How far a client has read in one encounter.")
class BookmarkInput:
    encounter_id: strawberry.ID = strawberry.field(description="The encounter.")
    seq: int = strawberry.field(description="The last entry that it has.")


@strawberry.type(
    description="Following. A subscription that ends in an error can be resumed from its last seq."
)
class Subscription:
    @strawberry.subscription(
        description="An encounter's entries as they are written, in order and once each."
    )
    async def entries(
        self,
        info: Info,
        encounter_id: EncounterId,
        after: Annotated[int | None, about("Resume after this seq. 0 is the start, and null is now.")] = None,
        as_seat: AsSeat = None,
        as_user: AsUser = None,
    ) -> AsyncGenerator[Entry, None]:
        live, caller = info.context.referee.live, info.context.caller(as_seat, as_user)
        async with aclosing(live.follow(encounter_id, caller, after)) as updates:
            async for reader, entry in updates:
                yield Entry(shown=Shown(reader, entry))

    @strawberry.subscription(
        description=(
            "For a client key: the entries of all its encounters, new ones too, as a spectator sees them."
        )
    )
    async def client_entries(
        self,
        info: Info,
        after: Annotated[
            list[BookmarkInput] | None, about("Where to resume. The rest go on from now.")
        ] = None,
    ) -> AsyncGenerator[Entry, None]:
        live, caller = info.context.referee.live, info.context.caller()
        bookmarks = {str(bookmark.encounter_id): bookmark.seq for bookmark in after or ()}
        async with aclosing(live.follow_client(caller, bookmarks)) as updates:
            async for reader, entry in updates:
                yield Entry(shown=Shown(reader, entry))
