"""Webhooks, as whoever manages them sees them."""

from typing import Any, Self

import strawberry

from rollkeeper import referee
from rollkeeper.api.graphql import scalars
from rollkeeper.api.graphql.derive import enum_type
from rollkeeper.rules.secrecy.sight import moment

FORMAT = enum_type(referee.WebhookFormat)


@strawberry.type(description="An attempt to deliver that failed.")
class WebhookFailure:
    time: Any = strawberry.field(description="When.", graphql_type=scalars.DateTime)
    reason: str = strawberry.field(description="Why, in words.")


@strawberry.type(description="An address that is told what a spectator would see.")
class Webhook:
    id: strawberry.ID = strawberry.field(description="Its id.")
    host: str = strawberry.field(description="Its address's host. The rest is a secret, and is never shown.")
    format: Any = strawberry.field(description="What it is sent.", graphql_type=FORMAT)
    last_failure: WebhookFailure | None = strawberry.field(description="Null if it has never failed.")
    failing: bool = strawberry.field(description="Whether nothing has been delivered since that failure.")
    stopped: bool = strawberry.field(description="Whether it has been given up on, until a test succeeds.")

    @classmethod
    def of(cls, held: referee.Webhook) -> Self:
        failed = held.failure and WebhookFailure(time=moment(held.failed_at or 0), reason=held.failure)
        return cls(
            id=strawberry.ID(held.id),
            host=held.host,
            format=held.format,
            last_failure=failed or None,
            failing=held.failing,
            stopped=held.stopped,
        )
