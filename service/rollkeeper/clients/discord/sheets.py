"""`/sheet` and `/npc`: combatants from a file, or from text pasted in a dialog."""

import asyncio
import json
from typing import Literal

import discord
from discord import app_commands

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.discord.bindings import BoundEncounter, User
from rollkeeper.clients.discord.bot import Interaction, binding_of, bound_to, defer, require_access, tell
from rollkeeper.clients.discord.controls import Control, dialog, field, typed_in
from rollkeeper.clients.discord.text import escaped

_HIDING: dict[str, Json] = {
    "sheet": {"hiddenSheet": True},
    "everything": {"hiddenSheet": True, "hidden": True},
    "nothing": {},
}
_FILE = "A post, stat block, CSV, JSON, YAML or Foundry actor. Leave it out to paste text."
_NAME, _SIDE = (
    "If the sheet has none, or to give another",
    "Whose side they are on, if the sheet does not say",
)


@app_commands.command(description="Bring in your character")
@app_commands.describe(file=_FILE, name=_NAME, side=_SIDE)
async def sheet(
    interaction: Interaction,
    file: discord.Attachment | None = None,
    name: app_commands.Range[str, 1, limits.NAME] | None = None,
    side: app_commands.Range[str, 1, limits.NAME] | None = None,
) -> None:
    await _begin(interaction, Control("sheet"), file, {"name": name, "side": side})


@app_commands.command(description="As the GM, bring in NPCs. Nobody else sees what you send.")
@app_commands.describe(
    file=_FILE,
    name=_NAME,
    side=_SIDE,
    count="How many of each: 2 makes Ghoul 1 and Ghoul 2",
    hide="What players are not to know. By default, the sheet.",
)
async def npc(
    interaction: Interaction,
    file: discord.Attachment | None = None,
    name: app_commands.Range[str, 1, limits.NAME] | None = None,
    side: app_commands.Range[str, 1, limits.NAME] | None = None,
    count: app_commands.Range[int, 1, limits.COMBATANTS] | None = None,
    hide: Literal["sheet", "everything", "nothing"] = "sheet",
) -> None:
    control = Control("npc", subject=hide, detail=str(count or ""))
    await _begin(interaction, control, file, {"name": name, "side": side})


async def pasted(interaction: Interaction, control: Control) -> None:
    await defer(interaction)
    typed = typed_in(interaction)
    await _bring_in(interaction, control, typed.pop("sheet").encode(), typed)


async def bytes_of(file: discord.Attachment, most: int) -> bytes:
    if file.size > most:
        raise Refusal(Code.LIMIT_EXCEEDED, f"That file is over the limit of {most >> 10:,} KiB.")
    return await file.read()


async def _begin(
    interaction: Interaction, control: Control, file: discord.Attachment | None, params: Json
) -> None:
    if file is not None:
        await defer(interaction)
        await _bring_in(interaction, control, await bytes_of(file, limits.IMPORT_BYTES), params)
        return
    optional = {"required": False, "max_length": limits.NAME}
    fields = (
        field("sheet", "Sheet", "For more than 4,000 characters, send a file", style=discord.TextStyle.long),
        field("name", "Name", _NAME, default=params["name"], **optional),
        field("side", "Side", _SIDE, default=params["side"], **optional),
    )
    title = "Bring in NPCs" if control.verb == "npc" else "Bring in your character"
    await interaction.response.send_modal(dialog(control, title, *fields))


async def _bring_in(interaction: Interaction, control: Control, sheets: bytes, params: Json) -> None:
    await require_access(interaction)
    poster, binding = interaction.client.poster, binding_of(interaction)
    async with poster.locks[binding]:
        bound = await bound_to(interaction)
        poster.wake(binding)
        told = await asyncio.to_thread(
            _join, bound, interaction.user, control, sheets, params, interaction.id
        )
    await tell(interaction, told)


def _join(
    bound: BoundEncounter, user: User, control: Control, sheets: bytes, params: Json, request: int
) -> list[str]:
    is_npc = control.verb == "npc"
    if is_npc:
        bound.require_gm(user, "bring in an NPC")
        seat = bound.seat_of(user)
        extra = _HIDING[control.subject] | ({"count": int(control.detail)} if control.detail else {})
    else:
        # This refuses a revoked seat, before anyone has joined.
        bound.find_seat(user)
        # A sheet's own `count` would give the player a crowd.
        seat, extra = bound.gm_seat, {"count": 1}
    params = {key: value or None for key, value in params.items()} | {"ruleset": bound.ruleset, "npc": is_npc}
    found = bound.owner.read_sheets(sheets, params)
    joined, told = [], []
    for number, join in enumerate(found["combatants"]):
        try:
            seat.relay(json.dumps({"join": join | extra}), {"requestId": f"{request}/{number}"})
        except Refusal as refusal:
            told.append(f"**Stopped at {escaped(join['name'])}:** {escaped(refusal.message)}")
            break
        joined.append(join["name"])
    if joined:
        if not is_npc:
            bound.assign(user, tuple(joined), str(request))
        told.insert(0, f"**Joined:** {escaped(', '.join(joined))}. /show tells what was understood.")
    return told + [f"**Check:** {escaped(warning)}" for warning in found["warnings"]]
