"""What Rollkeeper is measured against, served as it is served. Run with a file of one real reply a system."""

import gc
import json
import sys
from pathlib import Path
from typing import Annotated, Any

import strawberry
import uvicorn
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route
from strawberry.asgi import GraphQL
from strawberry.extensions import ParserCache, ValidationCache
from strawberry.schema.config import StrawberryConfig
from strawberry.tools import create_type

from rollkeeper.api.graphql.mutations import Mutation
from rollkeeper.api.graphql.scalars import SCALARS
from rollkeeper.rules.registry import find_ruleset


@strawberry.type
class UserError:
    code: str
    message: str


@strawberry.type
class Event:
    type: str
    text: str


@strawberry.type
class Payload:
    user_errors: list[UserError]
    seq: int
    receipt: str
    events: list[Event]


@strawberry.type
class Query:
    idle: bool = True


def constant(system, reply):
    """The real mutation's name and input type, with a resolver that does nothing."""
    name = f"send{find_ruleset(system).prefix}Command"
    (real,) = (field for field in Mutation.__strawberry_definition__.fields if field.graphql_name == name)
    events = [Event(**event) for event in reply["events"]]
    payload = Payload(user_errors=[], seq=reply["seq"], receipt=reply["receipt"], events=events)

    async def resolve(
        given: Annotated[Any, strawberry.argument(name="input", graphql_type=real.arguments[0].type)],
    ) -> Payload:
        return payload

    resolve.__name__ = name
    return strawberry.mutation(resolve, name=name)


async def echo(request):
    return Response(await request.body(), media_type="application/json")


def application(kind, replies):
    if kind == "echo":
        return Starlette(routes=[Route("/graphql", echo, methods=["POST"])])
    mutation = create_type("Mutation", [constant(system, reply) for system, reply in replies.items()])
    extensions = [ParserCache, ValidationCache] if kind == "idle" else []
    schema = strawberry.Schema(
        Query, mutation, extensions=extensions, config=StrawberryConfig(scalar_map=SCALARS)
    )
    return Starlette(routes=[Route("/graphql", GraphQL(schema))])


if __name__ == "__main__":
    kind, port, replies = sys.argv[1:]
    app = application(kind, json.loads(Path(replies).read_text()))
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
    uvicorn.run(
        app, port=int(port), loop="uvloop", http="httptools", log_level="warning", server_header=False
    )
