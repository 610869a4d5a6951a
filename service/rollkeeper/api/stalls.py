"""Dropping a connection whose reader takes nothing. A polite close would wait for it to read, for ever."""

import socket
import struct
import time
from asyncio import Transport
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

# Linger for no time, so that the kernel too throws away what it holds for the reader.
_RESET = struct.pack("ii", 1, 0)


class _Backlog(NamedTuple):
    size: int
    # When it began, or last shrank.
    since: float


class Stalls:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._backlogs: dict[Transport, _Backlog] = {}

    def drop(self, transports: Iterable[Transport]) -> None:
        """Call it regularly, with every open connection."""
        now, before, self._backlogs = time.monotonic(), self._backlogs, {}
        for transport in transports:
            if not (size := transport.get_write_buffer_size()):
                continue
            known = before.get(transport)
            since = known.since if known and size >= known.size else now
            if now - since < self._seconds:
                self._backlogs[transport] = _Backlog(size, since)
                continue
            with suppress(OSError):
                transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET)
            transport.abort()
