"""Telling whose a request is, and making a visitor who has had their slice of the event loop wait."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rollkeeper.api.callers import address_of
from rollkeeper.base import limits
from rollkeeper.base.sharing import Visitor, visitor
from rollkeeper.referee import Referee, visitors_pace


class Visitors:
    def __init__(self, app: ASGIApp, referee: Referee) -> None:
        self._app, self._referee = app, referee

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        visitor.set(Visitor(address_of(scope["client"][0] if scope.get("client") else "")))
        headers = dict(scope["headers"])
        if user := headers.get(b"rollkeeper-user"):
            key = headers.get(b"authorization", b"").rpartition(b" ")[2]
            await self._referee.count_as_user(key.decode("latin-1"), user[: limits.LABEL].decode("latin-1"))
        await visitors_pace().pause()

        async def receive_in_turn() -> Message:
            message = await receive()
            await visitors_pace().pause()
            return message

        await self._app(scope, receive_in_turn if scope["type"] == "websocket" else receive, send)
