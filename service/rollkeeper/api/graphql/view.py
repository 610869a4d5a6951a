"""GraphQL over HTTP, graphql-transport-ws and server-sent events."""

from typing import Any

import orjson
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.http import process_result
from strawberry.schema.exceptions import CannotGetOperationTypeError, InvalidOperationTypeError
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.types import ExecutionResult
from strawberry.types.graphql import OperationType

from rollkeeper.api import pages
from rollkeeper.api.accept import preferred
from rollkeeper.api.graphql.context import Context
from rollkeeper.api.graphql.event_stream import EVENT_STREAM, EventStream
from rollkeeper.api.graphql.schema import schema
from rollkeeper.api.graphql.sharing import SharedAnswers
from rollkeeper.api.graphql.sockets import Handler, Socket
from rollkeeper.api.observing import note_refusal
from rollkeeper.api.problems import WrongMediaType, WrongMethod, headers_of, status_of
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee import Referee

JSON = "application/json"
MODERN_JSON = "application/graphql-response+json"
_OBJECTS = ("variables", "extensions")


class GraphQLView(GraphQL[Context, None]):
    """Strawberry's view serves only WebSockets: over HTTP, its layers cost more than a small query."""

    websocket_adapter_class = Socket
    graphql_transport_ws_handler_class = Handler

    def __init__(self, referee: Referee, served: Any = schema) -> None:
        super().__init__(
            served,
            graphql_ide=None,
            subscription_protocols=(GRAPHQL_TRANSPORT_WS_PROTOCOL,),
            # The handler has a limit of its own, whose error has a code.
            max_subscriptions_per_connection=None,
            allowed_origins=referee.settings.cors_origins,
        )
        self._referee, self._shared = referee, SharedAnswers()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self.run(WebSocket(scope, receive, send))
        else:
            response = await self._respond(Request(scope, receive))
            await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response | EventStream:
        if pages.wants_explorer(request):
            return pages.explorer()
        accept = request.headers.get("accept", "")
        kind = preferred(accept, (JSON, MODERN_JSON))
        try:
            asked = await _operation_in(request)
            if preferred(accept, (JSON, MODERN_JSON, EVENT_STREAM)) == EVENT_STREAM:
                return EventStream(
                    await self.schema.stream(**asked, context_value=await self.get_context(request))
                )
            result = await self.schema.execute(**asked, context_value=await self.get_context(request))
        except CannotGetOperationTypeError as error:
            return _request_error(_malformed(error.as_http_error_reason()), kind)
        except InvalidOperationTypeError as error:
            return _request_error(_misplaced(error.operation_type), kind)
        except Refusal as refusal:
            return _request_error(refusal, kind)
        answer = process_result(result)
        if _never_ran(result):
            return _response({"errors": answer["errors"]}, 400 if kind == MODERN_JSON else 200, kind)
        return _response(answer, 200, kind)

    async def get_context(self, request: Request | WebSocket, response: object = None) -> Context:
        return Context(self._referee, request.headers.get("authorization"), self._shared, connection=request)

    def decode_json(self, data: str | bytes) -> object:
        return orjson.loads(data)

    def encode_json(self, data: object) -> str:
        # Text, because a WebSocket would send bytes as a binary frame.
        return orjson.dumps(data).decode()


async def _operation_in(request: Request) -> Json:
    """What a request asks, as the arguments of the schema's `execute` and `stream`."""
    given: Json
    if request.method == "POST":
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != JSON:
            raise WrongMediaType
        given = _json_object(await request.body())
    elif request.method == "GET":
        given = dict(request.query_params)
        given |= {name: _json_object(given[name] or "{}") for name in _OBJECTS if name in given}
    else:
        raise WrongMethod("GET, POST")
    if not (given.get("query") and isinstance(given["query"], str)):
        raise _malformed('The request has no `query` string. POST {"query": "{ rulesets { name } }"}.')
    if not isinstance(given.get("operationName"), str | None):
        raise _malformed("The `operationName` must be a string or null.")
    for name in _OBJECTS:
        if not isinstance(given.get(name), dict | None):
            raise _malformed(f"The `{name}` must be an object or null.")
    return {
        "query": given["query"],
        "variable_values": given.get("variables"),
        "operation_name": given.get("operationName"),
        "allowed_operation_types": OperationType.from_http("GET" if request.method == "GET" else "POST"),
    }


def _json_object(text: str | bytes) -> Json:
    try:
        parsed = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise Refusal(Code.UNREADABLE_FILE, f"The request is not valid JSON: {error}.") from None
    if not isinstance(parsed, dict | None):
        raise _malformed("The request, and its `variables`, must each be one JSON object.")
    return parsed or {}


def _malformed(message: str) -> Refusal:
    return Refusal(Code.INVALID_INPUT, message)


def _misplaced(operation: OperationType) -> Refusal:
    """Why an operation of this type cannot be had by the request that was made."""
    if operation is OperationType.MUTATION:
        return WrongMethod("POST")
    return _malformed(
        "A subscription needs a WebSocket (graphql-transport-ws), or `Accept: text/event-stream`."
    )


def _never_ran(result: ExecutionResult) -> bool:
    return (
        result.data is None and bool(result.errors) and not any(error.path for error in result.errors or ())
    )


def _request_error(refusal: Refusal, kind: str) -> Response:
    note_refusal(refusal.code)
    errors = [{"message": refusal.message, "extensions": {"code": refusal.code}}]
    # GraphQL over HTTP asks for 400 where REST says 422.
    status = 400 if refusal.code is Code.INVALID_INPUT and type(refusal) is Refusal else status_of(refusal)
    response = _response({"errors": errors}, status, kind)
    response.headers.update(headers_of(refusal))
    return response


def _response(answer: object, status: int, kind: str) -> Response:
    return Response(orjson.dumps(answer), status, {"Cache-Control": "no-store"}, f"{kind}; charset=utf-8")
