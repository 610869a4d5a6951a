"""What an orchestrator asks of a replica."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollkeeper.api.rest import json_response
from rollkeeper.referee.service import Referee


def routes(referee: Referee) -> list[Route]:
    async def alive(_: Request) -> Response:
        return json_response({"status": "alive"})

    async def ready(_: Request) -> Response:
        await referee.desk.connection.call("PING")
        return json_response({"status": "ready"})

    return [Route("/healthz", alive), Route("/readyz", ready)]
