"""Requests to one server, sent again for as long as that is safe and may help."""

import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import httpx

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal

T = TypeVar("T")

PAUSES = (0.25, 1.0, 3.0)
_PASSING = (Code.UNAVAILABLE, Code.OUTCOME_UNKNOWN)
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+(?:/[\w./~%-]*)?", re.ASCII)


def address_in(typed: str) -> str:
    """Where a server's routes begin."""
    address = typed.strip().rstrip("/").removesuffix("/graphql")
    try:
        if _ADDRESS.fullmatch(address) and (httpx.URL(address).port or 0) < 2**16:
            return address
    except httpx.InvalidURL:
        pass
    raise Refusal(Code.INVALID_INPUT, "A server's address looks like https://dice.example.org.", "server")


def refusal_in(told: Json, message: str) -> Refusal:
    """A newer server may know a code that this client does not."""
    return Refusal(Code.__members__.get(told.get("code", ""), Code.INTERNAL), message, told.get("field"))


def _raise_errors(answer: Json) -> None:
    for error in answer.get("errors", ()):
        raise refusal_in(error.get("extensions", {}), error["message"])


class Server:
    def __init__(self, http: httpx.Client, pauses: Sequence[float] = PAUSES, user: str | None = None) -> None:
        self.address = str(http.base_url).rstrip("/")
        self._http, self._pauses, self._user = http, pauses, user

    def for_user(self, user: str) -> "Server":
        """The same server, which counts each request that has a client key as this user's."""
        return Server(self._http, self._pauses, user)

    def query(self, document: str, token: str | None, variables: Json) -> Any:
        """The value of the document's one root field."""

        def attempt() -> Any:
            answer = self._graphql(document, token, variables)
            _raise_errors(answer)
            return next(iter(answer["data"].values()))

        return self._persisting(attempt, writes=False)

    def mutate(self, document: str, token: str | None, variables: Json) -> Json:
        """Its payload. Every attempt sends the same variables, so they must hold a request id.

        Once there is a payload the command has happened, so errors in its fields become its `warnings`.
        """

        def attempt() -> Json:
            answer = self._graphql(document, token, variables)
            payload: Json | None = next(iter((answer.get("data") or {}).values()), None)
            if payload is None:
                _raise_errors(answer)
                raise self._stranger()
            for error in payload.pop("userErrors"):
                raise refusal_in(error, error["message"])
            return payload | {"warnings": [error["message"] for error in answer.get("errors", ())]}

        return self._persisting(attempt, writes=True)

    def mutate_named(self, name: str, token: str | None, given: Json, fields: str = "") -> Json:
        """A mutation that has only its `input`."""
        document = f"""mutation($input: {name[0].upper()}{name[1:]}Input!) {{
            {name}(input: $input) {{ userErrors {{ code message field }} {fields} }} }}"""
        return self.mutate(document, token, {"input": given})

    def subscribe(self, document: str, token: str, variables: Json) -> Iterator[Json]:
        """Each answer, errors and all, until the server ends the stream or the connection breaks."""
        headers = self._headers(token) | {"Accept": "text/event-stream"}
        request = {"query": document, "variables": variables}
        try:
            with self._http.stream("POST", "/graphql", json=request, headers=headers) as response:
                if not response.is_success:
                    raise self._stranger(response.status_code)
                for line in response.iter_lines():
                    if line.startswith("data: {"):
                        yield json.loads(line.removeprefix("data:"))
        except httpx.RequestError:
            raise Refusal(Code.UNAVAILABLE, f"The connection to {self.address} broke off.") from None

    def get(self, path: str, token: str | None) -> bytes:
        return self._persisting(lambda: self._rest("GET", path, token).content, writes=False)

    def post(self, path: str, token: str | None, body: Json) -> Json:
        """Of something that does no harm if it is sent twice."""
        return self._persisting(lambda: self._json(self._rest("POST", path, token, json=body)), writes=True)

    def delete(self, path: str, token: str | None) -> None:
        """What is not there counts as deleted, since an earlier attempt's reply may have been lost."""
        try:
            self._persisting(lambda: self._rest("DELETE", path, token), writes=True)
        except Refusal as refusal:
            if refusal.code is not Code.UNKNOWN_ENCOUNTER:
                raise

    def read_sheets(self, sheets: bytes, params: Json, token: str | None = None) -> Json:
        """Over REST, which takes a larger file than GraphQL does."""
        given = {name: value for name, value in params.items() if value is not None}
        return self._persisting(
            lambda: self._json(self._rest("POST", "/v1/sheets", token, content=sheets, params=given)),
            writes=False,
        )

    def _persisting(self, attempt: Callable[[], T], writes: bool) -> T:
        unsure = False
        for pause in (0, *self._pauses):
            time.sleep(pause)
            try:
                return attempt()
            except Refusal as refusal:
                if refusal.code not in _PASSING:
                    raise
                # A later failure to connect says nothing of an earlier attempt that was sent.
                unsure, why = unsure or refusal.code is Code.OUTCOME_UNKNOWN, refusal.message
        raise Refusal(Code.OUTCOME_UNKNOWN if unsure and writes else Code.UNAVAILABLE, why)

    def _graphql(self, document: str, token: str | None, variables: Json) -> Json:
        response = self._request("POST", "/graphql", token, json={"query": document, "variables": variables})
        answer = self._json(response)
        if "data" not in answer and "errors" not in answer:
            raise self._problem(response)
        return answer

    def _rest(self, method: str, path: str, token: str | None, **parts: Any) -> httpx.Response:
        response = self._request(method, path, token, **parts)
        if not response.is_success:
            raise self._problem(response)
        return response

    def _headers(self, token: str | None) -> dict[str, str]:
        given = {"Authorization": token and f"Bearer {token}", "Rollkeeper-User": self._user}
        return {name: value for name, value in given.items() if value}

    def _request(self, method: str, path: str, token: str | None, **parts: Any) -> httpx.Response:
        try:
            return self._http.request(method, path, headers=self._headers(token), **parts)
        except UnicodeError:
            message = "Some of that is not valid text. Check that the terminal is set to UTF-8."
            raise Refusal(Code.INVALID_INPUT, message) from None
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            message = f"Cannot reach {self.address}: {error}. Check the address, and that its server runs."
            raise Refusal(Code.UNAVAILABLE, message) from None
        except httpx.RequestError:
            raise Refusal(Code.OUTCOME_UNKNOWN, f"The connection to {self.address} broke off.") from None

    def _json(self, response: httpx.Response) -> Json:
        try:
            answer = response.json()
        except ValueError:
            answer = None
        if isinstance(answer, dict):
            return answer
        raise self._stranger(response.status_code)

    def _problem(self, response: httpx.Response) -> Refusal:
        told = self._json(response)
        if "code" in told and "detail" in told:
            return refusal_in(told, told["detail"])
        return self._stranger(response.status_code)

    def _stranger(self, status: int = 200) -> Refusal:
        # A proxy answers so for a server that went away, perhaps after taking the command.
        if status in (502, 503, 504):
            return Refusal(Code.OUTCOME_UNKNOWN, f"{self.address} answered {status}.")
        message = f"{self.address} answered {status}, and not as Rollkeeper does. Check the address."
        return Refusal(Code.MISCONFIGURED, message)


@contextmanager
def connected(address: str, patient: bool = True) -> Iterator[Server]:
    address = address_in(address)
    # A proxy in the environment could not reach this machine's own server, and would see the token.
    remote = httpx.URL(address).host not in _LOOPBACK
    timeout = httpx.Timeout(60, connect=5) if patient else httpx.Timeout(3)
    with httpx.Client(base_url=address, trust_env=remote, timeout=timeout) as http:
        yield Server(http, PAUSES if patient else ())
