"""Telling whose a request is, and making a visitor who has had their slice of the event loop wait."""

from starlette.requests import HTTPConnection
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
        request = HTTPConnection(scope)
        visitor.set(Visitor(address_of(request)))
        if user := request.headers.get("rollkeeper-user"):
            key = request.headers.get("authorization", "").rpartition(" ")[2]
            await self._referee.count_as_user(key, user[: limits.LABEL])
        await visitors_pace().pause()

        async def receive_in_turn() -> Message:
            message = await receive()
            await visitors_pace().pause()
            return message

        await self._app(scope, receive_in_turn if scope["type"] == "websocket" else receive, send)
