"""GraphQL over HTTP, graphql-transport-ws and server-sent events."""

import asyncio
from typing import Any

import orjson
from cross_web import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.subscriptions import GRAPHQL_SSE_PROTOCOL, GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.types import ExecutionResult

from rollkeeper.api.callers import address_of
from rollkeeper.api.graphql.context import Context
from rollkeeper.api.graphql.schema import schema
from rollkeeper.api.problems import status_of
from rollkeeper.referee.service import Referee
from rollkeeper.refusal import Code, Refusal

MODERN_JSON = "application/graphql-response+json"
# A reader that takes nothing for this long is dropped.
STALLED_SECONDS = 30


class GraphQLView(GraphQL[Context, None]):
    def __init__(self, referee: Referee, served: Any = schema) -> None:
        super().__init__(
            served,
            graphql_ide=None,
            subscription_protocols=(GRAPHQL_TRANSPORT_WS_PROTOCOL, GRAPHQL_SSE_PROTOCOL),
            allowed_origins=referee.desk.settings.cors_origins,
        )
        self._referee = referee

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_or_drop(message: Message) -> None:
            async with asyncio.timeout(STALLED_SECONDS):
                await send(message)

        try:
            if scope["type"] == "websocket":
                await self.run(WebSocket(scope, receive, send_or_drop))
            else:
                response = await self._respond(Request(scope, receive))
                await response(scope, receive, send if hasattr(response, "body") else send_or_drop)
        except* TimeoutError:
            pass

    async def _respond(self, request: Request) -> Response:
        try:
            response = await self.run(request)
        except HTTPException as error:
            response = _request_error(error.status_code, Refusal(Code.INVALID_INPUT, error.reason))
            if error.status_code == 405 or "not allowed when using GET" in error.reason:
                response.status_code, response.headers["allow"] = (
                    405,
                    "POST" if request.method == "GET" else "GET, POST",
                )
        except Refusal as refusal:
            response = _request_error(status_of(refusal), refusal)
        if hasattr(response, "body"):
            modern = MODERN_JSON in request.headers.get("accept", "")
            response.headers["content-type"] = (
                f"{MODERN_JSON if modern else 'application/json'}; charset=utf-8"
            )
        return response

    async def get_context(self, request: Request | WebSocket, response: Response | WebSocket) -> Context:
        return Context(self._referee, request.headers.get("authorization"), address_of(request))

    async def execute_single(self, *arguments: Any, **named: Any) -> ExecutionResult:
        if not isinstance(named["request_data"].operation_name, str | None):
            raise HTTPException(400, "The `operationName` must be a string or null.")
        result = await super().execute_single(*arguments, **named)
        if _never_ran(result) and MODERN_JSON in named["request"].headers.get("accept", ""):
            named["sub_response"].status_code = 400
        return result

    async def process_result(self, request: Request, result: ExecutionResult) -> Any:
        answer = await super().process_result(request, result)
        return {"errors": answer["errors"]} if _never_ran(result) else answer

    def decode_json(self, data: str | bytes) -> object:
        return orjson.loads(data)

    def parse_json(self, data: str | bytes) -> Any:
        try:
            parsed = orjson.loads(data)
        except orjson.JSONDecodeError as error:
            raise HTTPException(400, f"The request is not valid JSON: {error}.") from None
        if not isinstance(parsed, dict | None):
            raise HTTPException(400, "The request, and its `variables`, must each be one JSON object.")
        return parsed or {}

    def encode_json(self, data: object) -> str:
        # Text, because a WebSocket would send bytes as a binary frame.
        return orjson.dumps(data).decode()


def _never_ran(result: ExecutionResult) -> bool:
    return (
        result.data is None and bool(result.errors) and not any(error.path for error in result.errors or ())
    )


def _request_error(status: int, refusal: Refusal) -> Response:
    errors = [{"message": refusal.message, "extensions": {"code": refusal.code}}]
    return Response(orjson.dumps({"errors": errors}), status)
