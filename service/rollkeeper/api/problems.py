"""A refusal as HTTP: its status, and an RFC 9457 problem."""

import json
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from rollkeeper.refusal import Code, Refusal

PROBLEM_JSON = "application/problem+json"

# All the rest are refusals by the rules, which conflict with the state of the game: 409.
_STATUSES = {
    400: (Code.UNREADABLE_FILE,),
    401: (Code.BAD_TOKEN,),
    403: (Code.FORBIDDEN, Code.HIDDEN),
    404: (Code.UNKNOWN_ENCOUNTER, Code.UNKNOWN_ROUTE),
    422: (
        *(Code.INVALID_INPUT, Code.INVALID_NOTATION, Code.INVALID_RECEIPT, Code.LIMIT_EXCEEDED),
        *(Code.UNKNOWN_RULESET, Code.UNKNOWN_COMMAND, Code.UNKNOWN_ENTRY, Code.UNKNOWN_NAME),
        Code.REQUEST_ID_REUSED,
    ),
    429: (Code.RATE_LIMITED,),
    500: (Code.INTERNAL,),
    503: (Code.UNAVAILABLE, Code.OUTCOME_UNKNOWN, Code.MISCONFIGURED),
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}


class BodyTooLarge(Refusal):
    def __init__(self, limit: int) -> None:
        super().__init__(Code.LIMIT_EXCEEDED, f"A request's body is limited to {limit >> 20} MiB here.")


def status_of(refusal: Refusal) -> int:
    if isinstance(refusal, BodyTooLarge):
        return 413
    return next((status for status, codes in _STATUSES.items() if refusal.code in codes), 409)


def problem(refusal: Refusal, status: int | None = None) -> Response:
    status = status or status_of(refusal)
    body = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": refusal.message,
    }
    body |= {"code": refusal.code} | ({"field": refusal.field} if refusal.field else {})
    return Response(json.dumps(body), status, _HEADERS.get(status), PROBLEM_JSON)


async def refused(_: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    return problem(refusal)


async def misdirected(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    response = problem(
        Refusal(Code.UNKNOWN_ROUTE, "No such route. /openapi.json lists them."), error.status_code
    )
    response.headers.update(error.headers or {})
    return response


async def hung_up(_: Request, __: Exception) -> Response:
    return problem(Refusal(Code.UNREADABLE_FILE, "The request's body broke off."))


async def failed(_: Request, __: Exception) -> Response:
    return problem(Refusal(Code.INTERNAL, "The server failed at this. Its log says why."))
