"""The commands of anyone at the table."""

import asyncio
import json

from discord import app_commands

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.discord import picker, suggesting
from rollkeeper.clients.discord.bindings import BoundEncounter
from rollkeeper.clients.discord.bot import (
    OWN_VIEW,
    Interaction,
    binding_of,
    bound_to,
    defer,
    directory_of,
    play,
    require_access,
    tell,
)
from rollkeeper.clients.discord.controls import Control
from rollkeeper.clients.discord.text import STANDING, escaped, standing_of

_SHEET = f"""combatant(name: $name) {{
    name health place {{ label }} {STANDING} sections {{ label rows {{ label value }} }} }}"""


@app_commands.command(description="Roll dice, with a receipt. It needs no fight.")
@app_commands.describe(
    dice="Such as 2d6+3, 4d6kh3 or 1d20 stealth", secret="In a fight: for the GM's eyes only, until revealed"
)
async def roll(interaction: Interaction, dice: str, secret: bool = False) -> None:
    await defer(interaction)
    await require_access(interaction)
    bot, directory, binding = interaction.client, directory_of(interaction), binding_of(interaction)
    if await asyncio.to_thread(BoundEncounter.find, directory, binding) is None:
        if secret:
            raise Refusal(Code.WRONG_PHASE, "Only a GM sees a secret roll, and no fight is open here.")
        binding = binding._replace(rolls_only=True)

    def seated() -> BoundEncounter:
        bound = BoundEncounter.find(directory, binding)
        if bound and bound.find_seat(interaction.user):
            return bound
        if binding.rolls_only and (bound is None or len(bound.seats) >= limits.SEATS):
            if bound:
                directory.owner.release(bound.id)
            # Dice roll alike in every system.
            file = {"ruleset": suggesting.systems_of(directory.owner)[0]["name"], "title": "Rolls"}
            directory.open(binding, {"file": json.dumps(file)})
        BoundEncounter.at(directory, binding).sit(interaction.user)
        return BoundEncounter.at(directory, binding)

    line = json.dumps({"roll": {"notation": dice, "secret": secret}})
    async with bot.poster.locks[binding]:
        told = await play(
            interaction, await asyncio.to_thread(seated), line, {"requestId": str(interaction.id)}
        )
    await tell(interaction, told)


@app_commands.command(description="Send any command as one line")
@app_commands.describe(line="Such as: attack Ghoul Pistol. Send help for a list.")
@app_commands.autocomplete(line=suggesting.lines)
async def do(interaction: Interaction, line: str) -> None:
    await defer(interaction)
    bound = await bound_to(interaction)
    if line.strip().lower() == "help":
        known = await asyncio.to_thread(bound.seat_of(interaction.user).help)
        await tell(interaction, (f"`{command['usage']}`" for command in known))
    else:
        await tell(interaction, await play(interaction, bound, line, {"requestId": str(interaction.id)}))


@app_commands.command(description="Choose what to do, as Take turn does")
async def turn(interaction: Interaction) -> None:
    await picker.take_turn(interaction)


@app_commands.command(description="See a combatant's sheet, as far as your seat may")
@app_commands.describe(name="Whose")
@app_commands.autocomplete(name=suggesting.combatants)
async def show(interaction: Interaction, name: str) -> None:
    await defer(interaction)
    seat = (await bound_to(interaction)).reader_for(interaction.user)
    found = (await asyncio.to_thread(seat.ask, _SHEET, "$name: String!", {"name": name}))["combatant"]
    lines = [f"**{escaped(found['name'])}** ({found['health']}) {standing_of(found)}"]
    for section in found["sections"]:
        rows = (f"{row['label']} {row['value']}" for row in section["rows"])
        lines.append(f"**{escaped(section['label'])}:** {escaped(' · '.join(rows))}")
    await tell(interaction, lines)


@app_commands.command(description="Get a private link to your seat in the browser")
async def link(interaction: Interaction) -> None:
    await defer(interaction)
    bound = await bound_to(interaction)
    bound.seat_of(interaction.user)
    address = interaction.client.invitation(bound, await asyncio.to_thread(bound.sit, interaction.user))
    await tell(interaction, [f"Whoever has this link holds your seat, so keep it to yourself: {address}"])


async def show_secret(interaction: Interaction, control: Control) -> None:
    """The entries of one post, as a GM sees them."""
    await defer(interaction)
    bound = await bound_to(interaction, control)
    bound.require_gm(interaction.user, "see that, until it is revealed")
    seat = bound.seat_of(interaction.user)
    post = await asyncio.to_thread(seat.post, int(control.subject), control.seq, OWN_VIEW)
    await tell(interaction, post.splitlines())
