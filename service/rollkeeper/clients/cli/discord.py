"""`rollkeeper discord`: the bot."""

import os
from importlib.util import find_spec
from typing import Annotated

import typer

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.output import refusals


def discord(
    server: Annotated[
        str, typer.Option(envvar="ROLLKEEPER_SERVER", help="The server's address.")
    ] = "http://127.0.0.1:8020",
    public_url: Annotated[
        str | None,
        typer.Option(envvar="ROLLKEEPER_PUBLIC_URL", help="Where players' browsers reach it, if elsewhere."),
    ] = None,
) -> None:
    """Run the Discord bot until Ctrl-C.

    It needs ROLLKEEPER_DISCORD_TOKEN and ROLLKEEPER_CLIENT_KEY. Neither has a flag, which `ps` would show.
    """
    with refusals(as_json=False):
        if find_spec("discord") is None:
            message = "The bot needs discord.py. In Rollkeeper's folder, run: pip install '.[discord]'"
            raise Refusal(Code.MISCONFIGURED, message)
        token = _secret("ROLLKEEPER_DISCORD_TOKEN", "the token from the Bot page of your Discord application")
        key = _secret("ROLLKEEPER_CLIENT_KEY", "a key from `rollkeeper clients add discord`")

        from rollkeeper.clients.client.owner import Owner
        from rollkeeper.clients.client.server import address_in, connected
        from rollkeeper.clients.discord.running import run

        with connected(server) as host:
            run(Owner(host, key), token, address_in(public_url or server))


def _secret(variable: str, what: str) -> str:
    value = os.environ.get(variable, "").strip()
    # An HTTP library would quote a header that it cannot send.
    if not (value and value.isascii() and value.isprintable()):
        raise Refusal(Code.MISCONFIGURED, f"Set {variable} to {what}.")
    return value
