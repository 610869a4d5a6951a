"""Buttons, menus and dialogs. Each carries its meaning in its custom id, so that it outlives the process."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import discord
from discord import ui

from rollkeeper.clients.discord.text import clipped

MOST_OPTIONS = 25
LONGEST_VALUE = 100
# An option whose value begins so turns to the page that follows it.
PAGE = ">"

Item = ui.Button[ui.View] | ui.Select[ui.View]


class Control(NamedTuple):
    verb: str
    # The start of the encounter's id, which tells it from the channel's other encounters.
    encounter: str = ""
    # The entry at which it was drawn.
    seq: int = 0
    subject: str = ""
    detail: str = ""

    @classmethod
    def of(cls, verb: str, encounter: str, seq: int = 0) -> Self:
        return cls(verb, encounter[:8], seq)

    @classmethod
    def read(cls, custom_id: str) -> Self:
        verb, encounter, seq, subject, detail = custom_id.split(":")
        return cls(verb, encounter, int(seq), subject, detail)

    def __str__(self) -> str:
        return ":".join(map(str, self))

    def to(self, verb: str, detail: str = "") -> Self:
        return self._replace(verb=verb, detail=detail)


def button(control: Control, label: str, primary: bool = False, disabled: bool = False) -> Item:
    style = discord.ButtonStyle.primary if primary else discord.ButtonStyle.secondary
    return ui.Button(custom_id=str(control), label=clipped(label, 80), style=style, disabled=disabled)


def option(value: str, label: str, about: str | None = None, chosen: bool = False) -> discord.SelectOption:
    description = clipped(about, 100) if about else None
    return discord.SelectOption(
        value=value, label=clipped(label, 100), description=description, default=chosen
    )


def select(
    control: Control,
    placeholder: str,
    options: Sequence[discord.SelectOption],
    page: int | None = None,
    most: int | None = None,
) -> Item:
    """With `most`, several may be chosen. Too many options are shown by pages: at first the chosen one's."""
    shown = list(options)
    if len(options) > MOST_OPTIONS:
        size = MOST_OPTIONS - 1
        pages = -(-len(options) // size)
        if page is None:
            page = next((index for index, each in enumerate(options) if each.default), 0) // size
        page %= pages
        more = option(f"{PAGE}{page + 1}", "More…", f"This is page {page + 1} of {pages}")
        shown, most = [*options[page * size :][:size], more], most and most + 1
    return ui.Select(
        custom_id=str(control),
        placeholder=clipped(placeholder, 150),
        options=shown,
        min_values=0 if most else 1,
        max_values=min(most or 1, len(shown)),
        # Discord allows a minimum of 0 only where this is false.
        required=not most,
    )


def view_of(*rows: Iterable[Item]) -> ui.View:
    view = ui.View(timeout=None)
    for number, row in enumerate(rows):
        for item in row:
            item.row = number
            view.add_item(item)
    # So that discord.py does not keep it. Presses are routed by their custom ids.
    view.stop()
    return view


def view_in(message: discord.Message, disabled: bool) -> ui.View:
    view = ui.View.from_message(message, timeout=None)
    for item in view.children:
        if disabled and isinstance(item, ui.Button | ui.Select):
            item.disabled = True
        if isinstance(item, ui.Select):
            # discord.py does not copy this.
            item.required = item.min_values > 0
    view.stop()
    return view


def components_in(message: discord.Message) -> dict[str, Any]:
    """By their custom ids."""
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return {child.custom_id: child for row in rows for child in row.children if child.custom_id}


def field(name: str, label: str, about: str | None = None, **details: Any) -> ui.Label[ui.Modal]:
    box: ui.TextInput[ui.Modal] = ui.TextInput(custom_id=name, **details)
    return ui.Label(text=clipped(label, 45), description=about and clipped(about, 100), component=box)


def dialog(control: Control, title: str, *fields: ui.Label[ui.Modal]) -> ui.Modal:
    modal = ui.Modal(title=clipped(title, 45), custom_id=str(control))
    for each in fields:
        modal.add_item(each)
    modal.stop()
    return modal


def data_of(interaction: discord.Interaction[Any]) -> dict[str, Any]:
    return dict(interaction.data or {})


def typed_in(interaction: discord.Interaction[Any]) -> dict[str, str]:
    """What was typed in a dialog, by the fields' names."""
    boxes = (label["component"] for label in data_of(interaction)["components"])
    return {box["custom_id"]: (box.get("value") or "").strip() for box in boxes}
