"""The commands of anyone at the table."""

import asyncio
import json

from discord import app_commands

from rollkeeper.core import limits
from rollkeeper.discord import picker, suggesting
from rollkeeper.discord.bot import (
    OWN_VIEW,
    Interaction,
    binding_of,
    defer,
    play,
    require_permissions,
    table_of,
    tell,
)
from rollkeeper.discord.controls import Control
from rollkeeper.discord.tables import Table
from rollkeeper.discord.text import STANDING, escaped, standing_of
from rollkeeper.refusal import Code, Refusal

_SHEET = f"""combatant(name: $name) {{
    name health place {{ label }} {STANDING} sections {{ label rows {{ label value }} }} }}"""


@app_commands.command(description="Roll dice, with a receipt. It needs no fight.")
@app_commands.describe(
    dice="Such as 2d6+3, 4d6kh3 or 1d20 stealth", secret="In a fight: for the GM's eyes only, until revealed"
)
async def roll(interaction: Interaction, dice: str, secret: bool = False) -> None:
    await defer(interaction)
    require_permissions(interaction)
    bot, binding = interaction.client, binding_of(interaction)
    if await asyncio.to_thread(Table.find, bot.owner, binding) is None:
        if secret:
            raise Refusal(Code.WRONG_PHASE, "Only a GM sees a secret roll, and no fight is open here.")
        binding = binding._replace(rolls_only=True)

    def seated() -> Table:
        table = Table.find(bot.owner, binding)
        if table and table.find_seat(interaction.user):
            return table
        if binding.rolls_only and (table is None or len(table.seats) >= limits.SEATS):
            if table:
                bot.owner.release(table.id)
            # Dice roll alike in every system.
            file = {"ruleset": suggesting.systems_of(bot.owner)[0]["name"], "title": "Rolls"}
            bot.owner.open(str(binding), {"file": json.dumps(file)})
        Table.at(bot.owner, binding).sit(interaction.user)
        return Table.at(bot.owner, binding)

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
    table = await table_of(interaction)
    if line.strip().lower() == "help":
        known = await asyncio.to_thread(table.seat_of(interaction.user).help)
        await tell(interaction, (f"`{command['usage']}`" for command in known))
    else:
        await tell(interaction, await play(interaction, table, line, {"requestId": str(interaction.id)}))


@app_commands.command(description="Choose what to do, as Take turn does")
async def turn(interaction: Interaction) -> None:
    await picker.take_turn(interaction)


@app_commands.command(description="See a combatant's sheet, as far as your seat may")
@app_commands.describe(name="Whose")
@app_commands.autocomplete(name=suggesting.combatants)
async def show(interaction: Interaction, name: str) -> None:
    await defer(interaction)
    seat = (await table_of(interaction)).reader_for(interaction.user)
    found = (await asyncio.to_thread(seat.ask, _SHEET, "$name: String!", {"name": name}))["combatant"]
    lines = [f"**{escaped(found['name'])}** ({found['health']}) {standing_of(found)}"]
    for section in found["sections"]:
        rows = (f"{row['label']} {row['value']}" for row in section["rows"])
        lines.append(f"**{escaped(section['label'])}:** {escaped(' · '.join(rows))}")
    await tell(interaction, lines)


@app_commands.command(description="Get a private link to your seat in the browser")
async def link(interaction: Interaction) -> None:
    await defer(interaction)
    table = await table_of(interaction)
    table.seat_of(interaction.user)
    address = interaction.client.invitation(table, await asyncio.to_thread(table.sit, interaction.user))
    await tell(interaction, [f"Whoever has this link holds your seat, so keep it to yourself: {address}"])


async def show_secret(interaction: Interaction, control: Control) -> None:
    """The entries of one post, as a GM sees them."""
    await defer(interaction)
    table = await table_of(interaction, control)
    table.require_gm(interaction.user, "see that, until it is revealed")
    seat = table.seat_of(interaction.user)
    post = await asyncio.to_thread(seat.post, int(control.subject), control.seq, OWN_VIEW)
    await tell(interaction, post.splitlines())
