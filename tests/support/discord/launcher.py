"""`rollkeeper discord`, with discord.py pointed at the stand-in whose address is the first argument."""

import sys

import discord.gateway
import discord.http
import yarl

from rollkeeper.clients.cli.main import main


def only_loopback(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect"):
        host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
        if host != "127.0.0.1":
            raise SystemExit(f"The bot tried to reach {host}.")


stand_in = yarl.URL(sys.argv.pop(1))
discord.http.Route.BASE = str(stand_in / "api/v10")
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = stand_in.with_scheme("ws") / "gateway"
sys.addaudithook(only_loopback)
main()
