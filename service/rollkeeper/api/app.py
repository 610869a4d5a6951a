"""The ASGI application."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.routing import Route, WebSocketRoute

from rollkeeper.api import health, pages, problems, rest
from rollkeeper.api.body_limit import BodyLimit
from rollkeeper.api.graphql.view import GraphQLView
from rollkeeper.api.visitors import Visitors
from rollkeeper.base.refusal import Refusal
from rollkeeper.referee import Referee


def application(referee: Referee) -> Starlette:
    graphql = GraphQLView(referee)
    middleware = [Middleware(Visitors, referee), Middleware(BodyLimit)]
    if origins := referee.settings.cors_origins:
        cors = Middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=("GET", "POST", "DELETE"),
            # No cookie is a credential here, and GraphQL clients add headers of their own.
            allow_headers=("*",),
            expose_headers=(
                "Location",
                "Retry-After",
                "Content-Disposition",
                "Rollkeeper-Entries",
                "X-Request-Id",
            ),
        )
        middleware.insert(0, cors)
    return Starlette(
        routes=[
            Route("/graphql", graphql),
            WebSocketRoute("/graphql", graphql),
            *rest.routes(referee),
            *health.routes(referee),
            *pages.routes(),
        ],
        middleware=middleware,
        exception_handlers={
            Refusal: problems.refused,
            HTTPException: problems.misdirected,
            ClientDisconnect: problems.hung_up,
            Exception: problems.failed,
        },
        lifespan=lambda _: referee.running(),
    )
