"""Running the application on a socket until it is told to stop."""

import asyncio
import gc
import logging
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from rollkeeper.api.addresses import WILDCARDS
from rollkeeper.api.head_limit import HeadLimit
from rollkeeper.api.stalls import Stalls
from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee import Referee

DRAIN_SECONDS = 15
_TICKS_A_SECOND = 10

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        message = f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        raise Refusal(Code.MISCONFIGURED, message) from None


def url_of(listening: socket.socket) -> str:
    """For this computer's own browser."""
    host, port = listening.getsockname()[:2]
    host = WILDCARDS.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, referee: Referee, on_ready: Callable[[], None]) -> None:
        proxies = [str(network) for network in referee.settings.trusted_proxies]
        super().__init__(
            uvicorn.Config(
                app,
                loop="uvloop",
                http=HeadLimit,
                proxy_headers=bool(proxies),
                forwarded_allow_ips=proxies,
                ws_max_size=limits.BODY_BYTES,
                # Each compressor would cost a subscriber more memory than all the rest.
                ws_per_message_deflate=False,
                timeout_graceful_shutdown=DRAIN_SECONDS,
                access_log=False,
                server_header=False,
                log_config=None,
            )
        )
        self._referee = referee
        self._on_ready = on_ready
        self._stalls = Stalls(referee.settings.stalled_seconds)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # The schema and the models never become garbage, and each full collection would walk them all.
        gc.collect()
        gc.freeze()
        gc.set_threshold(20_000, 20, 20)
        log.info("Serving, and signing with the key %s", self._referee.public_keys[0])
        self._on_ready()

    async def on_tick(self, counter: int) -> bool:
        if counter % _TICKS_A_SECOND == 0:
            self._stalls.drop([connection.transport for connection in self.server_state.connections])
            for connection in list(self.server_state.connections):
                if isinstance(connection, HeadLimit):
                    connection.drop_if_late(self._referee.settings.stalled_seconds)
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Serve on while load balancers notice, then end the subscriptions and finish what is in flight."""
        log.info("Draining")
        self._referee.draining = True
        await asyncio.sleep(self._referee.settings.drain_delay)
        self._referee.end_subscriptions()
        await super().shutdown(sockets)
        log.info("Stopped")

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn's own raises the signal again afterwards, which would leave the private Redis running."""
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, self.handle_exit)
        yield
