"""Giving every request an id, counting it and logging it."""

import logging
import random
import re
from functools import cache
from http import HTTPMethod
from time import perf_counter

from prometheus_client import Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rollkeeper.api.logs import ID_PREFIX, Log, request_line, scrubbed
from rollkeeper.base import metrics
from rollkeeper.base.model import Json
from rollkeeper.ledger.entry import ENCOUNTER_ID

_HARMLESS_ID = re.compile(rb"[\w.-]{1,64}")
_ENCOUNTER = re.compile(ENCOUNTER_ID)
_METHODS = frozenset(HTTPMethod.__members__)
_PROBES = ("/healthz", "/readyz", "/metrics")
_OPENINGS = {"websocket.accept": 101, "websocket.close": 403}
# What proxies log for a client that hung up before any reply.
_UNANSWERED = 499


def note_refusal(code: str) -> None:
    """GraphQL refuses with a status of 200, so each door says when it does."""
    metrics.REFUSALS.labels(code).inc()
    if line := request_line.get():
        line["code"] = code


def note_write(encounter: str, seq: int) -> None:
    if line := request_line.get():
        line.update(encounter=encounter[:ID_PREFIX], seq=seq)


class Observed:
    """It logs a route's pattern, and never a path or a query, which may hold an id or a receipt."""

    def __init__(self, app: ASGIApp, log: Log) -> None:
        self._app, self._log = app, log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        began, request_id = perf_counter(), _request_id(scope)
        line: Json = {"requestId": request_id}
        request_line.set(line)
        status, seconds = _UNANSWERED, 0.0

        async def send_and_note(message: Message) -> None:
            nonlocal status, seconds
            if not seconds:
                status, seconds = message.get("status") or _OPENINGS[message["type"]], perf_counter() - began
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id.encode())]
            await send(message)

        try:
            await self._app(scope, receive, send_and_note)
        finally:
            self._record(scope, line, status, seconds or perf_counter() - began)

    def _record(self, scope: Scope, line: Json, status: int, seconds: float) -> None:
        route, method = getattr(scope.get("route"), "path", "unknown"), scope.get("method", "GET")
        method = method if method in _METHODS else "OTHER"
        requests, latency = _series(route, method, status)
        requests.inc()
        latency.observe(seconds)
        level = logging.DEBUG if status == 200 and route in _PROBES else logging.INFO
        if level < self._log.level:
            return
        line.update(method=method, route=route, status=status, ms=round(seconds * 1000, 2))
        if client := scope.get("client"):
            line["address"] = client[0][:45]
        if _ENCOUNTER.fullmatch(encounter := scope.get("path_params", {}).get("id", "")):
            line["encounter"] = encounter[:ID_PREFIX]
        self._log.write(level, "request", line)


@cache
def _series(route: str, method: str, status: int) -> tuple[Counter, Histogram]:
    return metrics.REQUESTS.labels(route, method, status), metrics.LATENCY.labels(route)


def _request_id(scope: Scope) -> str:
    """The client's own, unless it is unfit for a log. Repeating an Idempotency-Key can get a GM's token."""
    headers = dict(scope["headers"])
    given: bytes | None = headers.get(b"x-request-id")
    if given and _HARMLESS_ID.fullmatch(given) and given != headers.get(b"idempotency-key", b"").strip(b'"'):
        text = given.decode()
        if scrubbed(text) == text:
            return text
    return f"{random.getrandbits(64):016x}"
