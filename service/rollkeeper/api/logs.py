"""The log: one JSON object a line, on standard error. It holds nothing that opens an encounter."""

import logging
import os
import re
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime

import orjson

from rollkeeper.base import metrics
from rollkeeper.base.model import Json
from rollkeeper.ledger.entry import ENCOUNTER_ID

# Enough to find an encounter's lines, and 80 bits short of its id, which lets its holder read it.
ID_PREFIX = 8

_SECRETS = re.compile(
    rf"(?P<token>rk[scp]_)\w+|(?P<password>://)[^/\s]*(?=@)|(?<![a-z0-9])(?P<id>{ENCOUNTER_ID})(?![a-z0-9])"
)
_BACKLOG = 20_000
_PAUSE_SECONDS = 0.1
_STANDARD_ERROR = 2

# The line that will be logged of the request in hand. Whoever learns something of it may add to it.
request_line: ContextVar[Json | None] = ContextVar("request_line", default=None)


def scrubbed(text: str) -> str:
    """With tokens, client keys, the passwords in URLs and most of each encounter's id taken out."""
    return _SECRETS.sub(
        lambda found: f"{found['token'] or found['password'] or found[0][:ID_PREFIX]}...", text
    )


class Log(logging.Handler):
    """A thread does the writing, so that a log which nobody reads loses lines and never stalls a fight."""

    def __init__(self, level: str) -> None:
        super().__init__(level.upper())
        self._lines: deque[bytes] = deque()
        self._urgent = threading.Event()
        self._closing = False

    def write(self, level: int, message: str, facts: Json) -> None:
        """The quick way in, for facts that are known to be harmless."""
        if level < self.level:
            return
        if len(self._lines) >= _BACKLOG:
            metrics.LOG_LINES_DROPPED.inc()
            return
        line = {"time": datetime.now(UTC), "level": logging.getLevelName(level).lower(), "message": message}
        self._lines.append(orjson.dumps(line | facts, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE))

    def emit(self, record: logging.LogRecord) -> None:
        facts = {"logger": record.name}
        if request := request_line.get():
            facts["requestId"] = request["requestId"]
        if encounter := getattr(record, "encounter", None):
            facts["encounter"] = encounter[:ID_PREFIX]
        if record.exc_info:
            facts["error"] = _fit(logging.Formatter().formatException(record.exc_info))
        self.write(record.levelno, _fit(record.getMessage().strip()), facts)
        self._urgent.set()

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Libraries get in only with warnings: at lower levels they would log what clients send."""
        writer, root = threading.Thread(target=self._write_out, daemon=True), logging.getLogger()
        logging.getLogger("rollkeeper").setLevel(self.level)
        logging.captureWarnings(True)
        root.addHandler(self)
        writer.start()
        try:
            yield
        finally:
            root.removeHandler(self)
            self._closing = True
            self._urgent.set()
            writer.join(1)

    def _write_out(self) -> None:
        while self._lines or not self._closing:
            self._urgent.wait(_PAUSE_SECONDS)
            self._urgent.clear()
            batch = b"".join([self._lines.popleft() for _ in range(len(self._lines))])
            with suppress(OSError):
                while batch:
                    batch = batch[os.write(_STANDARD_ERROR, batch) :]


def _fit(text: str) -> str:
    return scrubbed(text).encode(errors="replace").decode()
