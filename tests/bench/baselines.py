"""What Rollkeeper is measured against, served as it is served. Run with a file of real replies by system."""

import gc
import json
import sys
from itertools import cycle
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

from rollkeeper.api.graphql.derive import output_type
from rollkeeper.api.graphql.mutations import Mutation
from rollkeeper.api.graphql.scalars import SCALARS
from rollkeeper.base.model import Model
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.registry import find_ruleset, newest_rulesets


@strawberry.type
class UserError:
    code: str
    message: str


@strawberry.type(name="Event")
class EventAsText:
    type: str
    text: str


@strawberry.type
class Query:
    idle: bool = True


def typed(value):
    """An event as instances of the real GraphQL types, made once."""
    if isinstance(value, Model):
        return output_type(type(value))(**{name: typed(inner) for name, inner in vars(value).items()})
    return list(map(typed, value)) if isinstance(value, tuple) else value


def constant(system, replies, payload_type, event_of):
    """The real mutation's name and input type, with a resolver that only hands out real replies in turn."""
    ruleset = find_ruleset(system)
    name = f"send{ruleset.prefix}Command"
    (real,) = (field for field in Mutation.__strawberry_definition__.fields if field.graphql_name == name)
    payloads = cycle(
        [
            payload_type(
                user_errors=[],
                seq=r["seq"],
                receipt=r["receipt"],
                events=[event_of(ruleset, e) for e in r["events"]],
            )
            for r in replies
        ]
    )

    async def resolve(
        given: Annotated[Any, strawberry.argument(name="input", graphql_type=real.arguments[0].type)],
    ) -> payload_type:
        return next(payloads)

    resolve.__name__ = name
    return strawberry.mutation(resolve, name=name)


def schema_of(replies, as_text, extensions):
    @strawberry.type
    class Payload:
        user_errors: list[UserError]
        seq: int
        receipt: str
        events: list[EventAsText if as_text else output_type(Event)]

    def event_of(ruleset, event):
        if as_text:
            return EventAsText(type=event["type"], text=event["text"])
        return typed(catalogue(ruleset).read_event({key: event[key] for key in event.keys() - {"text"}}))

    output_type(Event).__strawberry_definition__.resolve_type = lambda value, *_: type(value).__name__
    events = (
        []
        if as_text
        else {output_type(kind) for r in newest_rulesets() for kind in catalogue(r).events.values()}
    )
    mutation = create_type("Mutation", [constant(*pair, Payload, event_of) for pair in replies.items()])
    config = StrawberryConfig(scalar_map=SCALARS)
    return strawberry.Schema(Query, mutation, types=events, extensions=extensions, config=config)


@strawberry.input
class SendLineInput:
    encounter_id: strawberry.ID
    line: str
    request_id: str


@strawberry.type
class SmallPayload:
    seq: int
    receipt: str


def small_schema(reply):
    payload = SmallPayload(seq=reply["seq"], receipt=reply["receipt"])

    @strawberry.type
    class Mutation:
        @strawberry.mutation
        async def send_line(self, input: SendLineInput) -> SmallPayload:  # noqa: A002
            return payload

    return strawberry.Schema(Query, Mutation, extensions=[ParserCache, ValidationCache])


async def echo(request):
    return Response(await request.body(), media_type="application/json")


def application(kind, replies):
    if kind == "echo":
        return Starlette(routes=[Route("/graphql", echo, methods=["POST"])])
    if kind == "idle small":
        return Starlette(routes=[Route("/graphql", GraphQL(small_schema(replies)))])
    schema = schema_of(
        replies, kind != "idle typed", [] if kind == "stock" else [ParserCache, ValidationCache]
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
