"""The two scalars that GraphQL lacks."""

from datetime import datetime
from typing import Any, NewType

import strawberry

from rollkeeper.rules.secrecy.sight import moment

BigInt = NewType("BigInt", int)
DateTime = NewType("DateTime", object)


def _iso(value: datetime | int) -> str:
    when = moment(value) if isinstance(value, int) else value
    return when.isoformat(timespec="milliseconds").replace("+00:00", "Z")


SCALARS: dict[object, Any] = {
    BigInt: strawberry.scalar(
        name="BigInt", serialize=int, description="A whole number that may pass 32 bits, but never 53."
    ),
    DateTime: strawberry.scalar(
        name="DateTime", serialize=_iso, description="A moment in UTC, such as `2030-01-31T18:00:00.000Z`."
    ),
}
