"""The pages: fixed files, which fetch all that they show from the public API."""

import gzip
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from string import Template

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from rollkeeper.api.accept import preferred
from rollkeeper.api.page_assets import joined_script, joined_styles

_STATIC = Path(__file__).resolve().parents[1] / "web"
_PAGES = ("home", "setup", "campaign", "table", "encounter", "receipt", "explorer")
_TYPES = {"js": "text/javascript", "css": "text/css"}

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "manifest-src 'self'",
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
    # After an upgrade, no script may be stale.
    "Cache-Control": "no-cache",
}


def routes() -> list[BaseRoute]:
    return [
        Route("/", partial(_serve, "home", root="./")),
        Route("/new", partial(_serve, "setup", root="./")),
        Route("/c/{campaign}", partial(_serve, "campaign", root="../")),
        Route("/t/{encounter}", partial(_serve, "table", root="../")),
        Route("/e/{encounter}", partial(_serve, "encounter", root="../")),
        Route("/r/{receipt}", partial(_serve, "receipt", root="../")),
        # As deep as the modules are, which find the API from their own address.
        *(
            Route(f"/static/{page}/all.{kind}", partial(_serve_joined, page, kind))
            for page in _PAGES
            for kind in _TYPES
        ),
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


async def _serve_joined(page: str, kind: str, request: Request) -> Response:
    plain, packed, tag = _joined(page, kind)
    headers = _HEADERS | {"ETag": tag, "Vary": "Accept-Encoding"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(packed, headers=headers | {"Content-Encoding": "gzip"}, media_type=_TYPES[kind])
    return Response(plain, headers=headers, media_type=_TYPES[kind])


@cache
def _joined(page: str, kind: str) -> tuple[bytes, bytes, str]:
    """As it is, compressed, and its ETag."""
    if kind == "js":
        text = joined_script(_STATIC, _STATIC / page / "page.js")
    else:
        text = "".join(
            joined_styles(_STATIC / n) for n in ("css/base.css", "css/controls.css", f"{page}/page.css")
        )
    plain = text.encode()
    return plain, gzip.compress(plain), f'W/"{sha256(plain).hexdigest()[:32]}"'


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response
