"""Refusing a body that is too large, before it has all been read.

Starlette's `RequestBodyLimitMiddleware` replaces the answer with plain text, which has no code and
names no limit.
"""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rollkeeper.api.hangups import receiving
from rollkeeper.api.problems import BodyTooLarge
from rollkeeper.base import limits

IMPORT_PATH, WITNESS_PATH, CAMPAIGN_PATH = "/v1/sheets", "/v1/witnessed/", "/v1/campaigns/"


class BodyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        limit = (
            limits.IMPORT_BYTES
            if scope["path"].startswith((IMPORT_PATH, WITNESS_PATH, CAMPAIGN_PATH))
            else limits.BODY_BYTES
        )
        declared = next((int(value) for name, value in scope["headers"] if name == b"content-length"), 0)
        received = 0
        receiving.set(receive)

        async def receive_within_limit() -> Message:
            nonlocal received
            if declared > limit:
                raise BodyTooLarge(limit)
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise BodyTooLarge(limit)
            return message

        await self._app(scope, receive_within_limit, send)
