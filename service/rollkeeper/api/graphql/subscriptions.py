"""The root of all following."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

import strawberry

from rollkeeper.api.graphql.context import AsSeat, AsUser, EncounterId, Info, about
from rollkeeper.api.graphql.entries import Entry
from rollkeeper.base.refusal import Refusal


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
        referee, caller = info.context.referee, info.context.caller(as_seat, as_user)
        async with aclosing(referee.follow(encounter_id, caller, after)) as views:
            async for view in views:
                yield Entry(view=view)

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
        keep_going: Annotated[
            bool, about("After the error of one encounter's cursor, go on: with that one from now.")
        ] = False,
    ) -> AsyncGenerator[Entry, None]:
        referee, caller = info.context.referee, info.context.caller()
        cursors = {str(cursor.encounter_id): cursor.seq for cursor in after or ()}
        async with aclosing(referee.follow_client(caller, cursors)) as views:
            async for view in views:
                if not isinstance(view, Refusal):
                    yield Entry(view=view)
                elif keep_going:
                    # graphql-core answers with an error that is yielded, and ends only at one that is raised.
                    yield view  # type: ignore[misc]
                else:
                    raise view
