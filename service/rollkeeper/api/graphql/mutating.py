"""The form of every mutation: one `input`, and a payload whose `userErrors` hold any refusal."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

import strawberry

from rollkeeper.api.graphql.context import Context, Info, about
from rollkeeper.api.graphql.derive import input_object
from rollkeeper.api.graphql.payloads import errors_of
from rollkeeper.api.naming import capitalised
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Refusal

Fields = dict[str, tuple[Any, str]]
Work = Callable[[Context, Json], Awaitable[Any]]

ENCOUNTER: Fields = {"encounterId": (strawberry.ID, "The encounter.")}


def mutation(name: str, description: str, fields: Fields, payload: Any, work: Work) -> Any:
    given = input_object(f"{capitalised(name)}Input", f"The input of `{name}`.", fields)

    async def resolve(info: Info, input: Annotated[Any, about("The request.", given)]) -> Any:  # noqa: A002
        try:
            return await work(info.context, input)
        except Refusal as refusal:
            return payload(user_errors=errors_of(refusal))

    resolve.__name__ = name
    return strawberry.mutation(resolve, name=name, description=description, graphql_type=payload)
