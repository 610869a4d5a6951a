"""The picker that "Take turn" opens, which only its user sees. All that it remembers is in its message."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

import discord

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.discord import screens
from rollkeeper.clients.discord.bindings import BoundEncounter
from rollkeeper.clients.discord.bot import Interaction, add_pages, bound_to, defer, explained, play
from rollkeeper.clients.discord.controls import (
    PAGE,
    Control,
    components_in,
    data_of,
    dialog,
    field,
    typed_in,
    view_in,
)
from rollkeeper.clients.discord.screens import (
    LEAVE_OUT,
    NO,
    OPEN,
    TABLE,
    TYPE,
    VALUE,
    YES,
    FormValues,
    Screen,
)
from rollkeeper.clients.discord.text import pages_of

_STALE = "That button was out of date, so nothing was done. This is how things stand now."
# With the rest of its line, it has to fit in the form's footer.
_LONGEST_TYPED = 1500


async def take_turn(interaction: Interaction, control: Control | None = None) -> None:
    await defer(interaction)
    picker = _Picker(interaction, await bound_to(interaction, control))
    await picker.show(await picker.menu())


async def use(interaction: Interaction, control: Control) -> None:
    message, values = interaction.message, data_of(interaction).get("values", [])
    assert message is not None
    if control.verb == "type" or (control.verb == "pick" and values[0].startswith(TYPE)):
        await interaction.response.send_modal(_dialog_for(control, message, values))
        return
    # Greyed out until it is drawn again, so that nothing is sent with a choice that is still on its way.
    await interaction.response.edit_message(view=view_in(message, disabled=True))
    try:
        await _Picker(interaction, await bound_to(interaction, control)).respond(control, message, values)
    except Exception as error:
        notice = pages_of(explained(error))[0]
        await interaction.edit_original_response(content=notice, view=view_in(message, disabled=False))


def _dialog_for(control: Control, message: discord.Message, values: list[str]) -> discord.ui.Modal:
    """A dialog cannot be deferred, so it is made from the message alone."""
    pressed = components_in(message)[str(control)]
    name, about = control.detail, None
    if values:
        pressed = next(each for each in pressed.options if each.value == values[0])
        name, about = values[0].removeprefix(TYPE), pressed.description
    label, before = pressed.label.strip("✎ …"), FormValues.shown_in(message).given.get(name)
    box = field(
        name,
        label,
        about,
        style=discord.TextStyle.paragraph,
        required=False,
        max_length=_LONGEST_TYPED,
        default=before if isinstance(before, str) else None,
    )
    return dialog(control.to("typed"), label, box)


@dataclass(frozen=True)
class _Picker:
    interaction: Interaction
    bound: BoundEncounter

    async def respond(self, control: Control, message: discord.Message, values: list[str]) -> None:
        page = next((int(value[1:]) for value in values if value.startswith(PAGE)), None)
        match control.verb:
            case "action" | "actor" if page is not None:
                await self.show(await self.menu(control.subject, page))
            case "actor":
                await self.show(await self.menu(values[0][1:]))
            case "back":
                await self.show(await self.menu())
            case "action" | "quick":
                await self._begin(control, message, control.detail or values[0][1:])
            case "send":
                await self._confirm(control, message)
            case _:
                filled, focus = self._changed(control, message, values)
                await self.show(await self.form(control.subject, filled, focus, page))

    async def show(self, screen: Screen, notice: Iterable[str] = ()) -> None:
        first, *rest = pages_of(notice) or [""]
        await self.interaction.edit_original_response(content=first, embed=screen.embed, view=screen.view)
        await add_pages(self.interaction, rest)

    async def menu(self, whose: str | None = None, page: int = 0) -> Screen:
        """By default that of whoever the seat is likeliest to act for."""
        seat = self.bound.find_seat(self.interaction.user)
        own, gm = (seat.combatants, seat.gm) if seat else ([], False)
        actors = {key: name for key, name in self.bound.combatants.items() if gm or name in own}
        if whose is None:
            awaited = (await self._ask("state { waitingFor }"))["state"]["waitingFor"]
            # A GM who is awaited along with players means the NPCs.
            likeliest = [
                *sorted(awaited, key=lambda name: not seat or name not in seat.plays),
                *([] if gm else own),
            ]
            whose = next((key for name in likeliest for key in actors if actors[key] == name), TABLE)
        actor = actors.get(whose)
        found = await self._actions(actor)
        control = Control.of("", self.bound.id, found["seq"])._replace(subject=whose)
        return screens.menu(control, found, actor, actors, page)

    async def form(
        self, action_id: str, filled: FormValues, focus: str = "", page: int | None = None
    ) -> Screen:
        found = await self._ask(
            f"{screens.STATE} action(line: $line, id: $action) {{ {screens.DETAILED} }}",
            line=filled.joined(),
            action=action_id,
        )
        control = Control.of("", self.bound.id, found["seq"])._replace(subject=action_id)
        return screens.form(control, found, filled, focus, page)

    async def _actions(self, actor: str | None) -> Json:
        if actor is None:
            return await self._ask(f"{screens.STATE} actions(table: true) {{ {screens.LISTED} }}")
        actions = f"actions(actor: $actor, table: true) {{ {screens.LISTED} }}"
        return await self._ask(f"{screens.STATE} {screens.COMBATANT} {actions}", actor=actor)

    async def _begin(self, control: Control, message: discord.Message, action_id: str) -> None:
        found = await self._actions(self.bound.combatants.get(control.subject))
        action = next((each for each in found["actions"] if each["id"] == action_id), None)
        if action is None:
            await self.show(await self.menu(), [_STALE])
        elif control.verb == "quick" and not (action["upFront"] or action["asksMore"]):
            await self._send(control, message, action["line"])
        else:
            await self.show(await self.form(action_id, FormValues(action["line"])))

    async def _confirm(self, control: Control, message: discord.Message) -> None:
        filled = FormValues.shown_in(message)
        if filled.digest == control.detail:
            await self._send(control, message, filled.joined())
        else:
            await self.show(await self.menu(), [_STALE])

    async def _send(self, control: Control, message: discord.Message, line: str) -> None:
        # Every press of one screen has one request id, so a second press gets the first one's answer.
        params = {"requestId": f"{message.id}/{control.seq}", "expectedSeq": control.seq}
        try:
            told = await play(self.interaction, self.bound, line, params)
        except Refusal as refusal:
            if refusal.code not in (Code.STATE_CHANGED, Code.REQUEST_ID_REUSED):
                raise
            told = [_STALE]
        try:
            await self.show(await _Picker(self.interaction, await bound_to(self.interaction)).menu(), told)
        except Refusal:
            # Whatever keeps the menu away, the user must learn what became of the command.
            await self.show(Screen(discord.Embed(title="Press Take turn to go on"), discord.ui.View()), told)

    def _changed(
        self, control: Control, message: discord.Message, values: list[str]
    ) -> tuple[FormValues, str]:
        """The form's values after a choice, and the parameter to keep open."""
        filled, name = FormValues.shown_in(message), control.detail
        if control.verb == "typed":
            ((name, text),) = typed_in(self.interaction).items()
            return filled.but(name, text.expandtabs(1)), name
        if control.verb == "picks":
            on_page = {each.value for each in components_in(message)[str(control)].options}
            elsewhere = [value for value in filled.given.get(name, []) if VALUE + value not in on_page]
            return filled.but(name, elsewhere + [v[1:] for v in values if v.startswith(VALUE)]), name
        does, rest = values[0][0], values[0][1:]
        changes = {VALUE: (name, rest), LEAVE_OUT: (rest, None), YES: (rest, "yes"), NO: (rest, "no")}
        return filled.but(*changes[does]) if does in changes else filled, rest if does == OPEN else name

    async def _ask(self, fields: str, **variables: str) -> Json:
        declared = ", ".join(f"${name}: String!" for name in variables)
        seat = self.bound.seat_of(self.interaction.user)
        return dict(await asyncio.to_thread(seat.ask, fields, declared, variables))
