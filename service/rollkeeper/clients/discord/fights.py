"""`/fight`: opening a channel's encounter, seating people at it, and closing it."""

import asyncio
import json
from base64 import b64encode
from contextlib import suppress

import discord
from discord import app_commands

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.discord import suggesting
from rollkeeper.clients.discord.bindings import BoundEncounter
from rollkeeper.clients.discord.bot import (
    Interaction,
    binding_of,
    bound_to,
    defer,
    directory_of,
    require_access,
    tell,
)
from rollkeeper.clients.discord.campaigns import campaign_of
from rollkeeper.clients.discord.sheets import bytes_of
from rollkeeper.clients.discord.text import escaped

fight = app_commands.Group(
    name="fight", description="Open, run and close the fight in this channel or thread"
)


@fight.command(name="open", description="Open a fight here, with you as its GM")
@app_commands.describe(
    system="The rules to play by",
    title="What the fight is called",
    file="In place of both: an encounter file, with house rules or a saved party",
)
@app_commands.autocomplete(system=suggesting.systems)
async def open_(
    interaction: Interaction,
    system: str | None = None,
    title: str | None = None,
    file: discord.Attachment | None = None,
) -> None:
    await defer(interaction)
    await require_access(interaction)
    bot, directory, binding = interaction.client, directory_of(interaction), binding_of(interaction)
    if (system is None) == (file is None) or (file and title):
        raise Refusal(Code.INVALID_INPUT, "Give a system, or else only an encounter file.")
    if file:
        # In base 64 it has to fit in a request.
        source = {"base64": b64encode(await bytes_of(file, limits.BODY_BYTES // 2)).decode()}
    else:
        called = title or getattr(interaction.channel, "name", "A fight")
        ruleset = await asyncio.to_thread(suggesting.system_meant, directory.owner, system or "")
        source = {"file": json.dumps({"ruleset": ruleset, "title": called})}

    def open_and_sit() -> None:
        bound = BoundEncounter.find(directory, binding)
        # One where nobody sits was left by a bot that died just here.
        if bound and not any(seat.user for seat in bound.seats):
            directory.owner.release(bound.id)
            bound = None
        if bound or not directory.open(binding, source):
            raise Refusal(Code.NAME_TAKEN, "A fight is open here already. /fight close frees the channel.")
        bound = BoundEncounter.at(directory, binding)
        bound.sit(interaction.user, gm=True)
        # The fight is open whatever comes of this, which /library and /fight next try again.
        with suppress(Refusal):
            campaign_of(bound, interaction)

    async with bot.poster.locks[binding]:
        await asyncio.to_thread(open_and_sit)
    bot.poster.wake(binding)
    await tell(interaction, ["You are the GM here. Bring in NPCs with /npc, and then press **Take turn**."])


@fight.command(description="As the GM, give someone a character who has joined, or seat another GM")
@app_commands.describe(
    user="Who", character="Whom they are to play", gm="Let them see and do all that you can"
)
@app_commands.autocomplete(character=suggesting.combatants)
async def seat(
    interaction: Interaction, user: discord.User, character: str | None = None, gm: bool = False
) -> None:
    await defer(interaction)
    await require_access(interaction)
    poster, played = interaction.client.poster, (character,) if character else ()
    async with poster.locks[binding_of(interaction)]:
        bound = await bound_to(interaction)
        bound.require_gm(interaction.user, "seat someone")
        if gm and bound.find_seat(user) is None:
            await asyncio.to_thread(bound.sit, user, gm, played)
        elif gm and not bound.is_gm(user):
            raise Refusal(Code.NAME_TAKEN, "They have a player's seat here, which cannot become a GM's.")
        else:
            await asyncio.to_thread(bound.assign, user, played, str(interaction.id))
    poster.wake(bound.binding)
    await tell(interaction, [f"{user.mention} is seated."])


@fight.command(name="next", description="As the GM, carry the party and the seats on to a new encounter here")
@app_commands.describe(title="What it is called")
async def next_(interaction: Interaction, title: str | None = None) -> None:
    await defer(interaction)
    await require_access(interaction)
    poster = interaction.client.poster
    async with poster.locks[binding_of(interaction)]:
        bound = await bound_to(interaction)
        bound.require_gm(interaction.user, "open the next encounter")

        def carry_on() -> Json:
            campaign, given = campaign_of(bound, interaction), {"encounterId": bound.id, "title": title}
            return campaign.server.mutate_named("nextEncounter", campaign.token, given, "leftBehind")

        carried = await poster.close(bound, carry_on)
    poster.wake(bound.binding)
    left = [f"**Left behind:** {escaped(each)}" for each in carried["leftBehind"]]
    await tell(interaction, ["The party has moved on to a new encounter, in this channel.", *left])


@fight.command(description="Move the status message to the foot of the channel")
async def status(interaction: Interaction) -> None:
    await defer(interaction)
    await require_access(interaction)
    await interaction.client.poster.move_status((await bound_to(interaction)).binding)
    await interaction.delete_original_response()


@fight.command(
    description="As the GM or a moderator, free this channel for another fight. The ledger is kept."
)
async def close(interaction: Interaction) -> None:
    await defer(interaction)
    bot, told = interaction.client, ["Closed. Its receipts still verify."]
    async with bot.poster.locks[binding_of(interaction)]:
        bound = await bound_to(interaction)
        if not interaction.permissions.manage_messages:
            bound.require_gm(interaction.user, "close the fight, or someone who can manage messages here")
        if bound.is_gm(interaction.user):
            link = bot.invitation(bound, await asyncio.to_thread(bound.sit, interaction.user))
            told.append(f"Keep this private link, to play on or to save the party in a browser: {link}")
        await bot.poster.close(bound, lambda: bound.owner.release(bound.id))
    await tell(interaction, told)
