"""Starting the bot: its commands, where each press goes, and following the server."""

import asyncio
import logging
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.client.owner import Owner
from rollkeeper.clients.discord import campaigns, fights, picker, playing, sheets
from rollkeeper.clients.discord.bot import PERMISSIONS, Bot, Interaction, defer, explained, tell
from rollkeeper.clients.discord.controls import Control, data_of
from rollkeeper.clients.discord.directory import Directory

log = logging.getLogger(__name__)

_COMMANDS: tuple[app_commands.Command[Any, ..., None] | app_commands.Group, ...] = (
    *(fights.fight, campaigns.library, sheets.sheet, sheets.npc),
    *(playing.roll, playing.do, playing.turn, playing.show, playing.link),
)
# By a control's verb. All others are the picker's.
_HANDLERS: dict[str, Callable[[Interaction, Control], Awaitable[None]]] = {
    "turn": picker.take_turn,
    "secret": playing.show_secret,
    "sheet": sheets.pasted,
    "npc": sheets.pasted,
}
# Each waits on the server for one user or one channel.
_THREADS = 32
_RECONNECT_SECONDS = 2


def run(owner: Owner, token: str, site: str) -> None:
    # At `INFO`, httpx would log every request.
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    log.setLevel(logging.INFO)
    logging.getLogger("discord.client").addFilter(lambda record: "voice will NOT" not in record.getMessage())
    # Before Discord hears of the bot: no command misses its channel's fight, and a wrong key is refused.
    directory = Directory(owner)
    for each in owner.encounters():
        directory.learn(each["externalId"])
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(Bot(directory, site), token))


async def _serve(bot: Bot, token: str) -> None:
    loop = asyncio.get_running_loop()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    tree = _wire(bot)
    async with bot:
        try:
            await bot.login(token)
            await tree.sync()
        except discord.LoginFailure:
            message = (
                "Discord refused ROLLKEEPER_DISCORD_TOKEN. Reset the token on your application's Bot page."
            )
            raise Refusal(Code.MISCONFIGURED, message) from None
        except (OSError, discord.HTTPException) as error:
            raise Refusal(Code.UNAVAILABLE, f"Cannot reach Discord: {error}") from None
        assert bot.application_id is not None
        invitation = discord.utils.oauth_url(bot.application_id, permissions=PERMISSIONS)
        log.info("Logged in as %s. To add the bot to a Discord server, open %s", bot.user, invitation)
        threading.Thread(target=_follow, args=(bot, loop), daemon=True).start()
        await bot.connect()


def _wire(bot: Bot) -> app_commands.CommandTree[Bot]:
    tree = app_commands.CommandTree(
        bot,
        allowed_contexts=app_commands.AppCommandContext(guild=True),
        allowed_installs=app_commands.AppInstallationType(guild=True),
    )
    for command in _COMMANDS:
        tree.add_command(command)

    @tree.error
    async def on_error(interaction: Interaction, error: app_commands.AppCommandError) -> None:
        await _report(interaction, getattr(error, "original", error))

    @bot.event
    async def on_interaction(interaction: Interaction) -> None:
        if custom_id := data_of(interaction).get("custom_id"):
            try:
                control = Control.read(custom_id)
                await _HANDLERS.get(control.verb, picker.use)(interaction, control)
            except Exception as error:
                await _report(interaction, error)

    return tree


async def _report(interaction: Interaction, error: Exception) -> None:
    told = explained(error)
    if not interaction.response.is_done():
        await defer(interaction)
    await tell(interaction, told)


def _follow(bot: Bot, loop: asyncio.AbstractEventLoop) -> None:
    """Wake the poster for all that it may have missed, and then for each entry, whoever sent it."""

    directory = bot.directory

    def wake(external_id: str | None) -> None:
        if binding := directory.learn(external_id):
            loop.call_soon_threadsafe(bot.poster.wake, binding)

    while not loop.is_closed():
        try:
            owned = [each for each in directory.owner.encounters() if directory.learn(each["externalId"])]
            for each in owned:
                wake(each["externalId"])
            for external_id in directory.owner.changes({each["id"]: each["seq"] for each in owned}):
                wake(external_id)
        except Exception as error:
            log.warning("Following again shortly: %s", error, exc_info=not isinstance(error, Refusal))
        time.sleep(_RECONNECT_SECONDS)
