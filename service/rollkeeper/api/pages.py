"""The pages: fixed files, which fetch all that they show from the public API."""

from functools import cache, partial
from pathlib import Path
from string import Template

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from rollkeeper.api.accept import preferred

_STATIC = Path(__file__).parents[1] / "web"

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    # Whoever has an encounter's address may read it, so neither other sites nor search engines get it.
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
    "X-Content-Type-Options": "nosniff",
    # Modules import one another by name, so after an upgrade none may be stale.
    "Cache-Control": "no-cache",
}


def routes() -> list[BaseRoute]:
    return [
        Route("/", partial(_serve, "home", root="./")),
        Route("/new", partial(_serve, "setup", root="./")),
        Route("/t/{encounter}", partial(_serve, "table", root="../")),
        Route("/e/{encounter}", partial(_serve, "encounter", root="../")),
        Route("/r/{receipt}", partial(_serve, "receipt", root="../")),
        Mount("/static", _Assets(directory=_STATIC)),
    ]


def wants_explorer(request: Request) -> bool:
    """Whether this is a browser opening the GraphQL address, rather than a client sending an operation."""
    if request.method != "GET" or "query" in request.query_params:
        return False
    return preferred(request.headers.get("accept", ""), ("application/json", "text/html")) == "text/html"


def explorer() -> Response:
    return HTMLResponse(_page("explorer", root="./"), headers=_HEADERS | {"Vary": "Accept"})


async def _serve(name: str, _: Request, root: str) -> Response:
    return HTMLResponse(_page(name, root), headers=_HEADERS)


@cache
def _page(name: str, root: str) -> str:
    """`root` is the way back to `/`. Every link is relative, so that a proxy may add a path."""
    shell, main, token_form, log = (
        Template((_STATIC / "pages" / f"{part}.html").read_text(encoding="utf-8"))
        for part in ("shell", name, "token-form", "log")
    )
    filled = main.substitute(root=root, token_form=token_form.template, log=log.template)
    return shell.substitute(root=root, page=name, main=filled)


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response
