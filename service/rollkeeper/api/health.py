"""What an orchestrator asks of a replica."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest, start_http_server
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollkeeper.api.rest import json_response
from rollkeeper.base import metrics
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee import Referee


def routes(referee: Referee) -> list[Route]:
    async def alive(_: Request) -> Response:
        return json_response({"status": "alive"})

    async def ready(_: Request) -> Response:
        if referee.draining:
            raise Refusal(Code.UNAVAILABLE, "This server is stopping. Use another.")
        room = await referee.store_has_room()
        metrics.STORE_FULL.set(not room)
        # Still a 200: reading, revoking and deleting work, and deleting is the way out.
        return json_response({"status": "ready" if room else "full"})

    async def measures(_: Request) -> Response:
        metrics.FOLLOWERS.set(referee.followers)
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    probes = [Route("/healthz", alive), Route("/readyz", ready)]
    return [*probes, Route("/metrics", measures)] if referee.settings.metrics_port is None else probes


@contextmanager
def metrics_apart(referee: Referee) -> Iterator[None]:
    """Serve the metrics on a port of their own, if the settings give one."""
    host, port = referee.settings.host, referee.settings.metrics_port
    if port is None:
        yield
        return
    metrics.FOLLOWERS.set_function(lambda: referee.followers)
    try:
        server, _ = start_http_server(port, host)
    except OSError as error:
        message = f"Cannot listen on {host}:{port}: {error.strerror}. Choose another ROLLKEEPER_METRICS_PORT."
        raise Refusal(Code.MISCONFIGURED, message) from None
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
