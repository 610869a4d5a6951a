"""What every handler shares: the server, the poster, permissions, and answers that only the asker sees."""

import asyncio
import logging
from collections.abc import Iterable

import discord
from discord.utils import escape_markdown

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.client.seat import Posting
from rollkeeper.clients.discord.bindings import BoundEncounter
from rollkeeper.clients.discord.controls import Control
from rollkeeper.clients.discord.directory import Binding, Directory
from rollkeeper.clients.discord.posting import Poster
from rollkeeper.clients.discord.text import pages_of

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    read_message_history=True,
)
OWN_VIEW = Posting("discord", own_view=True)
_MOST_PAGES = 5


class Bot(discord.Client):
    def __init__(self, directory: Directory, site: str) -> None:
        """`site` is where browsers reach the server."""
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.directory, self.site = directory, site
        self.poster = Poster(self, directory)

    def invitation(self, bound: BoundEncounter, token: str) -> str:
        return f"<{self.site}/t/{bound.id}#{token}>"


Interaction = discord.Interaction[Bot]


def binding_of(interaction: Interaction) -> Binding:
    assert interaction.channel_id is not None
    return Binding(interaction.channel_id)


def directory_of(interaction: Interaction) -> Directory:
    """Every handler reaches the server through this, so that its user uses up only their own share."""
    return interaction.client.directory.for_user(interaction.user.id)


async def defer(interaction: Interaction) -> None:
    """Discord allows 3 seconds for a first answer, so this comes before the server is asked anything."""
    await interaction.response.defer(ephemeral=True, thinking=True)


async def require_access(interaction: Interaction) -> None:
    """Before anything is rolled that could not then be posted."""
    channel, held = interaction.channel, interaction.app_permissions
    needed = discord.Permissions(PERMISSIONS.value)
    if isinstance(channel, discord.Thread):
        needed.send_messages = False
    else:
        needed.send_messages_in_threads = False
    # Without it, the bot could not read its posts back.
    needed.connect = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    if lacking := [name for name, lacked in needed & ~held if lacked]:
        names = ", ".join(lacking).replace("read_messages", "view_channel").replace("_", " ").title()
        raise Refusal(Code.MISCONFIGURED, f"The bot needs these permissions here: {names}.")
    if isinstance(channel, discord.Thread) and not held.manage_threads:
        await _require_open_to(interaction.client, channel)


async def _require_open_to(bot: Bot, thread: discord.Thread) -> None:
    """An interaction's permissions are those of the thread's channel, and say nothing of the thread."""
    if thread.locked:
        raise Refusal(Code.MISCONFIGURED, "This thread is locked, so the bot cannot post in it. Unlock it.")
    if thread.is_private():
        try:
            await bot.fetch_channel(thread.id)
        except discord.Forbidden:
            message = (
                "The bot is not in this private thread, so nobody would see its posts. "
                f"To add it, mention <@{bot.user and bot.user.id}> in a message here. Then try again."
            )
            raise Refusal(Code.MISCONFIGURED, message) from None


async def bound_to(interaction: Interaction, control: Control | None = None) -> BoundEncounter:
    bound = await asyncio.to_thread(BoundEncounter.at, directory_of(interaction), binding_of(interaction))
    if control and not bound.id.startswith(control.encounter):
        raise Refusal(Code.UNKNOWN_ENCOUNTER, "That belongs to a fight that has been closed.")
    return bound


async def tell(interaction: Interaction, lines: Iterable[str]) -> None:
    """Answer an interaction that has been deferred."""
    first, *rest = pages_of(lines)
    await interaction.edit_original_response(content=first)
    await add_pages(interaction, rest)


async def add_pages(interaction: Interaction, pages: list[str]) -> None:
    if len(pages) > _MOST_PAGES:
        pages = [*pages[: _MOST_PAGES - 1], "The rest is too long for Discord. /link opens the browser."]
    for page in pages:
        await interaction.followup.send(page, ephemeral=True)


async def play(interaction: Interaction, bound: BoundEncounter, line: str, params: Json) -> list[str]:
    """Send a line from the user's seat. The poster tells the channel, and this gives what is theirs alone."""
    await require_access(interaction)
    bot = interaction.client
    reply = await asyncio.to_thread(bound.seat_of(interaction.user).relay, line, params, OWN_VIEW)
    bot.poster.wake(bound.binding)
    told = [f"Done, as entry #{reply['seq']}."]
    if bound.is_gm(interaction.user) and any(entry["secret"] for entry in reply["entries"]):
        told += (reply["post"] or "").splitlines()
    if reply["token"]:
        told.append(f"Send the seat's holder this, in private: {bot.invitation(bound, reply['token'])}")
    return told


def explained(error: Exception) -> list[str]:
    if not isinstance(error, Refusal):
        log.error("An interaction failed", exc_info=error)
        return ["The bot failed, and its log says why. If anything was played, its post will follow."]
    if error.code is Code.OUTCOME_UNKNOWN:
        return ["The dice server did not answer. If that was played, its post will follow."]
    if error.code is Code.UNAVAILABLE:
        log.warning("%s", error)
        return ["The dice server cannot be reached. Try again shortly."]
    # Not `escaped`, whose look-alikes would spoil the usage that a refusal ends with.
    return escape_markdown(error.message, ignore_links=False).splitlines()
