"""Bounding a request's head, and its time to arrive. Uvicorn's httptools protocol bounds neither."""

import time
from asyncio import Transport
from http import HTTPStatus

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from rollkeeper.api.problems import HeadTooLarge, TooSlowToArrive, problem
from rollkeeper.base import limits
from rollkeeper.base.refusal import Refusal

# A body earns a second more for each this many bytes, so that a large one can come over a slow line.
_BYTES_A_SECOND = 32 << 10


class HeadLimit(HttpToolsProtocol):
    """It counts what arrives between one piece of body and the next, so trailers are bounded too."""

    _gathered = 0
    # When the request that is arriving began, moved on by the time that its body has earned.
    _began: float | None = None

    def connection_made(self, transport: Transport) -> None:  # type: ignore[override]
        self._began = time.monotonic()
        super().connection_made(transport)

    def drop_if_late(self, seconds: float) -> None:
        if self._began is None or time.monotonic() - self._began <= seconds or self.transport.is_closing():
            return
        self._refuse(TooSlowToArrive())

    def on_message_begin(self) -> None:
        self._began = time.monotonic()
        super().on_message_begin()

    def on_message_complete(self) -> None:
        self._began = None
        super().on_message_complete()

    def data_received(self, data: bytes) -> None:
        if self._began is None and (self.cycle is None or self.cycle.response_complete):
            # Blank lines begin no message, but they do stop uvicorn's timer for an idle connection.
            self._began = time.monotonic()
        while data and not self.transport.is_closing():
            room = limits.HEAD_BYTES - self._gathered
            if room <= 0:
                self._refuse(HeadTooLarge(limits.HEAD_BYTES))
                return
            piece, data = data[:room], data[room:]
            self._gathered += len(piece)
            super().data_received(piece)
            if self.transport.get_protocol() is not self:
                return

    def on_headers_complete(self) -> None:
        self._gathered = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._gathered = 0
        if self._began is not None:
            self._began += len(body) / _BYTES_A_SECOND
        super().on_body(body)

    def _refuse(self, refusal: Refusal) -> None:
        cycle = self.cycle
        if cycle is None or cycle.response_complete or (cycle.more_body and not cycle.response_started):
            answer = problem(refusal)
            status = f"HTTP/1.1 {answer.status_code} {HTTPStatus(answer.status_code).phrase}"
            head = [status.encode(), *map(b": ".join, answer.raw_headers)]
            self.transport.write(b"\r\n".join([*head, b"connection: close", b"", answer.body]))
        self.transport.close()
