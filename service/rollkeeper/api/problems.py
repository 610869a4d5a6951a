"""A refusal as HTTP: its status, and an RFC 9457 problem."""

from http import HTTPStatus

import orjson
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from rollkeeper.api.observing import note_refusal
from rollkeeper.base.model import Model
from rollkeeper.base.refusal import Code, Refusal

PROBLEM_JSON = "application/problem+json"
FAILED = "The server failed at this. Its log says why."

# All the rest are refusals by the rules, which conflict with the state of the game: 409.
_STATUSES = {
    400: (Code.UNREADABLE_FILE,),
    401: (Code.BAD_TOKEN,),
    403: (Code.FORBIDDEN, Code.HIDDEN),
    404: (Code.UNKNOWN_ENCOUNTER, Code.UNKNOWN_ROUTE),
    410: (Code.ARCHIVED, Code.CLOSED),
    422: (
        *(Code.INVALID_INPUT, Code.INVALID_NOTATION, Code.INVALID_RECEIPT, Code.LIMIT_EXCEEDED),
        *(Code.UNKNOWN_RULESET, Code.UNKNOWN_COMMAND, Code.UNKNOWN_ENTRY, Code.UNKNOWN_NAME),
        Code.REQUEST_ID_REUSED,
    ),
    429: (Code.RATE_LIMITED,),
    500: (Code.INTERNAL,),
    503: (Code.UNAVAILABLE, Code.OUTCOME_UNKNOWN, Code.MISCONFIGURED),
}


class HttpFault(Model):
    """One input at fault."""

    detail: str
    """The cause and the way out, in words."""
    code: Code
    """The kind of refusal."""
    field: str | None = None
    """The input's path."""


class HttpProblem(Model):
    """Why a request was refused, as RFC 9457 has it."""

    type: str = "about:blank"
    """Always `about:blank`. The kind of problem is in `code`."""
    title: str
    """The status, in words."""
    status: int
    """The HTTP status."""
    detail: str
    """The cause and the way out, in words."""
    code: Code
    """The kind of refusal."""
    field: str | None = None
    """The path of the input at fault, if one is."""
    others: tuple[HttpFault, ...] | None = None
    """The further inputs at fault, if there are any."""


class BodyTooLarge(Refusal):
    def __init__(self, limit: int) -> None:
        super().__init__(Code.LIMIT_EXCEEDED, f"A request's body is limited to {limit >> 20} MiB here.")


class HeadTooLarge(Refusal):
    def __init__(self, limit: int) -> None:
        message = f"A request's URL and headers are limited to {limit >> 10} KiB. Send the rest in a body."
        super().__init__(Code.LIMIT_EXCEEDED, message)


class TooSlowToArrive(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.TOO_SLOW, "The request did not arrive whole in time. Send it again.")


class WrongMethod(Refusal):
    def __init__(self, allowed: str) -> None:
        super().__init__(Code.UNKNOWN_ROUTE, f"That is the wrong HTTP method here. Use: {allowed}.")
        self.allowed = allowed


class WrongMediaType(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.INVALID_INPUT, "Send JSON, with `Content-Type: application/json`.")


_OWN_STATUSES: dict[type[Refusal], int] = {
    WrongMethod: 405,
    TooSlowToArrive: 408,
    BodyTooLarge: 413,
    WrongMediaType: 415,
    HeadTooLarge: 431,
}


def status_for(code: Code) -> int:
    return next((status for status, codes in _STATUSES.items() if code in codes), 409)


def status_of(refusal: Refusal) -> int:
    return _OWN_STATUSES.get(type(refusal)) or status_for(refusal.code)


def retry_after(refusal: Refusal) -> int | None:
    """In seconds, if the same request may pass later."""
    return refusal.retry_after or (1 if status_of(refusal) in (429, 503) else None)


def headers_of(refusal: Refusal) -> dict[str, str]:
    if isinstance(refusal, WrongMethod):
        return {"Allow": refusal.allowed}
    if wait := retry_after(refusal):
        return {"Retry-After": str(wait)}
    return {"WWW-Authenticate": "Bearer"} if status_of(refusal) == 401 else {}


def problem(refusal: Refusal) -> Response:
    note_refusal(refusal.code)
    status = status_of(refusal)
    body = HttpProblem(
        title=HTTPStatus(status).phrase,
        status=status,
        detail=refusal.message,
        code=refusal.code,
        field=refusal.field or None,
        others=tuple(HttpFault(detail=o.message, code=o.code, field=o.field) for o in refusal.others) or None,
    )
    return Response(orjson.dumps(body.as_json()), status, headers_of(refusal), PROBLEM_JSON)


async def refused(_: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    return problem(refusal)


async def misdirected(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if error.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
        return problem(WrongMethod((error.headers or {}).get("Allow", "GET")))
    return problem(Refusal(Code.UNKNOWN_ROUTE, "No such route. /openapi.json lists them."))


async def hung_up(_: Request, __: Exception) -> Response:
    return problem(Refusal(Code.UNREADABLE_FILE, "The request's body broke off."))


async def failed(_: Request, __: Exception) -> Response:
    return problem(Refusal(Code.INTERNAL, FAILED))
