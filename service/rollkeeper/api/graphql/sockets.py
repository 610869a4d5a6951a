"""graphql-transport-ws. Strawberry's handler trusts each message's shape, and this one checks it first."""

import logging
from contextlib import aclosing, suppress
from typing import Any

from starlette.websockets import WebSocketDisconnect, WebSocketState
from strawberry.asgi import ASGIWebSocketAdapter
from strawberry.http.exceptions import WebSocketDisconnected
from strawberry.subscriptions.protocols.graphql_transport_ws.handlers import (
    BaseGraphQLTransportWSHandler,
    Operation,
)
from strawberry.types import ExecutionResult
from strawberry.types.execution import PreExecutionError

from rollkeeper.api.graphql.context import Context
from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, without_tokens

_TYPES = ("connection_init", "subscribe", "complete", "ping", "pong")
# The protocol repeats an id in a close frame, which holds 123 bytes.
_LONGEST_ID = 80

# Uvicorn closes a socket whose text is not UTF-8, as it should, but logs the client's fault as its own.
logging.getLogger("uvicorn.error").addFilter(lambda record: "Invalid UTF-8" not in str(record.msg))


class Socket(ASGIWebSocketAdapter):
    """Several operations share it, so any of them may find that it has just been closed."""

    async def send_json(self, message: Any) -> None:
        if self.ws.application_state is not WebSocketState.CONNECTED:
            raise WebSocketDisconnected
        await super().send_json(message)

    async def close(self, code: int, reason: str) -> None:
        if self.ws.application_state is WebSocketState.CONNECTED:
            with suppress(WebSocketDisconnect):
                await super().close(code, without_tokens(reason))


class Handler(BaseGraphQLTransportWSHandler[Context, None]):
    async def handle_message(self, message: Any) -> None:
        if fault := _fault_in(message):
            await self.handle_invalid_message(fault)
        else:
            # Clients send null for a payload that they leave out.
            given: Any = {key: value for key, value in message.items() if value is not None}
            await super().handle_message(given)

    async def handle_subscribe(self, message: Any) -> None:
        if len(self.operations) < limits.OPERATIONS_A_SOCKET or message["id"] in self.operations:
            await super().handle_subscribe(message)
            return
        error: Any = {
            "message": f"A WebSocket is limited to {limits.OPERATIONS_A_SOCKET} operations at once.",
            "extensions": {"code": Code.LIMIT_EXCEEDED},
        }
        await self.send_message({"id": message["id"], "type": "error", "payload": [error]})

    async def run_operation(self, operation: Operation[Context, None]) -> None:
        """A bad document fails alone, where Strawberry would close the socket on the others too."""
        results = await self.schema.stream(
            operation.query, operation.variables, self.context, operation_name=operation.operation_name
        )
        with suppress(WebSocketDisconnected):
            async with aclosing(results):
                async for result in results:
                    assert isinstance(result, ExecutionResult)
                    if isinstance(result, PreExecutionError):
                        await operation.send_initial_errors(result.errors or [])
                    else:
                        await operation.send_next(result)
            await operation.send_operation_message({"id": operation.id, "type": "complete"})


def _fault_in(message: object) -> str | None:
    if not isinstance(message, dict) or message.get("type") not in _TYPES:
        return f"A message is a JSON object whose `type` is one of: {', '.join(_TYPES)}."
    kind, operation, payload = message["type"], message.get("id"), message.get("payload")
    if kind in ("subscribe", "complete") and not (
        isinstance(operation, str) and len(operation.encode()) <= _LONGEST_ID
    ):
        return f"The `id` must be a string of up to {_LONGEST_ID} bytes."
    if kind != "subscribe":
        return None
    if not isinstance(payload, dict) or not isinstance(payload.get("query"), str):
        return "The `payload` must be an object whose `query` is a string."
    if not isinstance(payload.get("variables"), dict | None):
        return "The `variables` must be an object or null."
    if not isinstance(payload.get("operationName"), str | None):
        return "The `operationName` must be a string or null."
    return None
