"""`/library`, and its campaign. A GM has one in each system, for all the channels of a Discord server."""

import asyncio

import discord
from discord import app_commands

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.clients.client.campaign import STOCKED, Campaign
from rollkeeper.clients.discord import suggesting
from rollkeeper.clients.discord.bindings import BoundEncounter
from rollkeeper.clients.discord.bot import Interaction, bound_to, defer, tell
from rollkeeper.clients.discord.sheets import bytes_of
from rollkeeper.clients.discord.text import escaped

_LISTED = 15

library = app_commands.Group(
    name="library", description="As the GM, keep your own foes, things and roll tables"
)


def campaign_of(bound: BoundEncounter, interaction: Interaction) -> Campaign:
    """Anyone can open a fight, so one that the whole Discord server shared would show players the library."""
    owner, system = bound.owner, bound.ruleset.partition("/")[0]
    if known := owner.seat(bound.id).ask("custody { campaignId }")["custody"]["campaignId"]:
        return Campaign(owner.server, known, owner.key)
    external_id = f"discord/{interaction.guild_id}/{interaction.user.id}/{system}"
    given = {"title": f"{interaction.user.name} in Discord", "ruleset": system, "externalId": external_id}
    campaign = Campaign.create(owner.server, given, owner.key)
    campaign.change("moveEncounter", {"encounterId": bound.id})
    return campaign


@library.command(description="Add foes, things or roll tables from a file or a zip")
@app_commands.describe(file="Sheets, a spreadsheet, YAML or Foundry documents, or a zip of them")
async def add(interaction: Interaction, file: discord.Attachment) -> None:
    _, campaign = await _as_its_gm(interaction)
    # In base 64 it has to fit in a request.
    data = await bytes_of(file, limits.IMPORT_BYTES * 2 // 3)
    await tell(interaction, _told(await asyncio.to_thread(campaign.add_files, [(file.filename, data)])))


@library.command(description="Add a combatant's sheet, and each thing on it")
@app_commands.describe(character="Whose")
@app_commands.autocomplete(character=suggesting.combatants)
async def keep(interaction: Interaction, character: str) -> None:
    bound, campaign = await _as_its_gm(interaction)
    given = {"encounterId": bound.id, "combatant": character, "asUser": str(interaction.user.id)}
    reply = await asyncio.to_thread(
        campaign.server.mutate_named, "keepInLibrary", campaign.token, given, STOCKED
    )
    await tell(interaction, _told(reply["stocked"]))


@library.command(description="Search it. Use what you find with /do add, /do grant or /do roll on.")
@app_commands.describe(text="The beginning of a name, or of any word in it")
async def search(interaction: Interaction, text: str = "") -> None:
    _, campaign = await _as_its_gm(interaction)
    found = await asyncio.to_thread(campaign.search, text)
    lines = [f"{escaped(each['name'])} ({each['listedIn'] or each['kind']})" for each in found]
    await tell(interaction, _some(lines) or ["Nothing was found."])


async def _as_its_gm(interaction: Interaction) -> tuple[BoundEncounter, Campaign]:
    await defer(interaction)
    bound = await bound_to(interaction)
    bound.require_gm(interaction.user, "use the library")
    return bound, await asyncio.to_thread(campaign_of, bound, interaction)


def _told(stocked: Json) -> list[str]:
    skipped = [
        f"**Skipped:** {escaped(': '.join(filter(None, each.values())))}" for each in stocked["skipped"]
    ]
    warnings = [f"**Check:** {escaped(warning)}" for warning in stocked["warnings"]]
    return [f"**Added:** {len(stocked['added']):,}.", *_some([*skipped, *warnings])]


def _some(lines: list[str]) -> list[str]:
    more = len(lines[_LISTED:])
    return [*lines[:_LISTED], *[f"There are {more:,} more."] * bool(more)]
