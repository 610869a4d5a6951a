"""The one place that writes to a channel: each entry once and in order, and then the status message.

The ledger is the queue, and how far it has been posted is kept on the encounter. The bot may die between a
post and its note of that post, so when in doubt it first reads its own messages back.
"""

import asyncio
import logging
from collections import defaultdict
from contextlib import suppress
from datetime import datetime, timedelta
from hashlib import sha256
from types import SimpleNamespace

import discord

from rollkeeper.base.model import Json, Model
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.client.owner import Owner
from rollkeeper.clients.client.seat import Posting
from rollkeeper.clients.discord import status
from rollkeeper.clients.discord.bindings import SEATS, Binding, SeatView
from rollkeeper.clients.discord.controls import Control, button, components_in, view_of
from rollkeeper.clients.discord.text import MESSAGE, escaped

log = logging.getLogger(__name__)

_ENCOUNTER = f"id title seq clientData state {{ {status.STATE} {SEATS} }}"
_ENTRIES = "ledger(after: $after, first: 10) { nodes { seq time kind secret receipt } }"
# These share a post with what follows them, so that one sheet is not three posts.
_SETTING_UP = ("open", "join", "addSeat", "assignSeat")
_MOST_MENTIONS = 25
# How far the server's clock may be ahead of Discord's.
_SKEW = timedelta(hours=1)
_LONGEST_PAUSE = 60


class Progress(Model):
    """The encounter's `clientData`."""

    # The last entry that has been posted, and the last that the status message has taken in.
    posted: int = 0
    shown: int = 0
    status_id: str | None = None
    # Who was awaited at the last post, each as the fight, the round and a user's id.
    awaited: tuple[str, ...] = ()


class Poster:
    def __init__(self, bot: discord.Client, owner: Owner) -> None:
        self.bot, self.owner = bot, owner
        # Held while posting, and by whatever changes a channel in several steps.
        self.locks: defaultdict[Binding, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._due: set[Binding] = set()
        self._tasks: dict[Binding, asyncio.Task[None]] = {}
        # Where this process knows that nothing was posted without being noted.
        self._sure: set[Binding] = set()

    def wake(self, binding: Binding) -> None:
        self._due.add(binding)
        if binding not in self._tasks:
            self._tasks[binding] = asyncio.create_task(self._work(binding))

    async def move_status(self, binding: Binding) -> None:
        """To the foot of the channel."""
        async with self.locks[binding]:
            if (channel := await self._catch_up(binding)) and (message := channel.status_message):
                await channel.note(shown=0)
                with suppress(discord.NotFound):
                    await message.delete()
        self.wake(binding)

    async def close(self, binding: Binding, encounter: str) -> None:
        """Post what is left, if Discord allows it, and free the channel. The caller holds its lock."""
        channel = None
        with suppress(discord.Forbidden):
            channel = await self._catch_up(binding)
        await asyncio.to_thread(self.owner.release, encounter)
        if channel and (message := channel.status_message):
            with suppress(discord.HTTPException):
                await message.edit(content=f"**Closed:** {escaped(channel.title)}", view=None)

    async def _work(self, binding: Binding) -> None:
        pause = 1
        while binding in self._due:
            self._due.remove(binding)
            try:
                async with self.locks[binding]:
                    await self._catch_up(binding)
            except Exception as error:
                expected = isinstance(error, Refusal | discord.HTTPException | OSError)
                log.warning("Could not post in %s: %s", binding, error, exc_info=not expected)
                if _may_pass(error):
                    self._due.add(binding)
                    await asyncio.sleep(pause)
                    pause = min(2 * pause, _LONGEST_PAUSE)
        del self._tasks[binding]

    async def _catch_up(self, binding: Binding) -> "_Channel | None":
        found = await asyncio.to_thread(self.owner.find, str(binding), _ENCOUNTER)
        if found is None:
            return None
        channel, sure = _Channel(self, binding, found), binding in self._sure
        self._sure.discard(binding)
        await channel.catch_up(sure)
        self._sure.add(binding)
        return channel


def _may_pass(error: Exception) -> bool:
    """Otherwise it is tried again only when something next happens there."""
    if isinstance(error, Refusal):
        return error.code not in (Code.ARCHIVED, Code.UNKNOWN_ENCOUNTER)
    return not isinstance(error, discord.Forbidden | discord.NotFound)


class _Channel:
    """One catching up of a channel, to its encounter as that was found."""

    def __init__(self, poster: Poster, binding: Binding, found: Json) -> None:
        self.title: str = found["title"]
        self._id, self._seq, self._state = found["id"], found["seq"], found["state"]
        self._progress = Progress.model_validate_json(found["clientData"] or "{}")
        self._owner, self._me, self._has_status = poster.owner, poster.bot.user, not binding.rolls_only
        self._spectator = poster.owner.seat(self._id)
        self._channel = poster.bot.get_partial_messageable(binding.channel)
        self._take_turn = Control.of("turn", self._id)
        self._status_button = self._take_turn.to("turn", "status")

    @property
    def status_message(self) -> discord.PartialMessage | None:
        known = self._progress.status_id
        return self._channel.get_partial_message(int(known)) if known else None

    async def note(self, **changes: object) -> None:
        self._progress = self._progress.but(**changes)
        await asyncio.to_thread(self._owner.set_data, self._id, self._progress.model_dump_json())

    async def catch_up(self, sure: bool) -> None:
        stale = self._has_status and self._progress.shown < self._seq
        if not sure and (stale or self._progress.posted < self._seq):
            await self._read_back()
        while self._progress.posted < self._seq:
            entries = await self._entries_after(self._progress.posted)
            last = next((n for n, entry in enumerate(entries) if entry["kind"] not in _SETTING_UP), None)
            await self._post(entries if last is None else entries[: last + 1])
        if stale:
            await self._show_status()

    async def _entries_after(self, seq: int) -> list[Json]:
        found = await asyncio.to_thread(self._spectator.ask, _ENTRIES, "$after: String", {"after": str(seq)})
        return [entry for entry in found["ledger"]["nodes"] if entry["seq"] <= self._seq]

    async def _read_back(self) -> None:
        """A post ends in its last entry's receipt, and a status message has a button of its own."""
        entries = await self._entries_after(min(self._progress.posted, self._seq - 1))
        since = datetime.fromisoformat(entries[0]["time"]) - _SKEW
        async for message in self._channel.history(after=since, limit=None):
            if message.author != self._me:
                continue
            if str(self._status_button) in components_in(message):
                await self.note(status_id=str(message.id))
            elif (seq := _last_told(message, entries)) > self._progress.posted:
                await self.note(posted=seq)

    async def _post(self, entries: list[Json]) -> None:
        first, last = entries[0], entries[-1]
        latest = last["seq"] == self._seq
        awaited = self._awaited() if latest else {}
        # Discord's schema has ids as text, and discord.py passes on whatever it is given.
        users = [
            SimpleNamespace(id=user) for key, user in awaited.items() if key not in self._progress.awaited
        ]
        call = f"\nYour move: {' '.join(f'<@{user.id}>' for user in users)}" if users else ""
        buttons = [button(self._take_turn, "Take turn", primary=True)] if awaited else []
        if any(entry["secret"] for entry in entries):
            secret = Control.of("secret", self._id, last["seq"])._replace(subject=str(first["seq"]))
            buttons.append(button(secret, "GM's view"))

        async def send(text: str) -> discord.Message:
            return await self._channel.send(
                text + call,
                view=view_of(buttons),
                allowed_mentions=discord.AllowedMentions(users=users),
                nonce=_nonce(first["receipt"]),
            )

        # An entry that cannot be posted whole must not hold up the rest.
        bare = f"**#{last['seq']}** could not be posted here.\n**Receipt:** {last['receipt']}"
        try:
            message = await send(await self._text_of(first["seq"], last["seq"], MESSAGE - len(call)) or bare)
        except discord.HTTPException as error:
            if error.status != 400:
                raise
            message = await send(bare)
        # For a nonce that it has seen, Discord returns the earlier post, which may have held fewer entries.
        posted = _last_told(message, entries) or last["seq"]
        await self.note(posted=posted, awaited=tuple(awaited) if latest else self._progress.awaited)

    async def _text_of(self, first: int, last: int, longest: int) -> str | None:
        try:
            return await asyncio.to_thread(self._spectator.post, first, last, Posting("discord", longest))
        except Refusal as refusal:
            if refusal.code is not Code.LIMIT_EXCEEDED:
                raise
            return None

    def _awaited(self) -> dict[str, str]:
        state = self._state
        awaited = [p for name in state["waitingFor"] for p in SeatView.all_in(state) if name in p.plays]
        users = [*dict.fromkeys(p.user for p in awaited if p.user and p.user.isdecimal())][:_MOST_MENTIONS]
        return {f"{state['fight']}/{state['round']}/{user}": user for user in users}

    async def _show_status(self) -> None:
        text = status.status_of(self.title, self._state)
        view = view_of([button(self._status_button, "Take turn", primary=True)])
        if message := self.status_message:
            with suppress(discord.NotFound):
                await message.edit(content=text, view=view)
                await self.note(shown=self._seq)
                return
        sent = await self._channel.send(text, view=view, nonce=_nonce(self._id, self._progress.status_id))
        await self.note(shown=self._seq, status_id=str(sent.id))


def _last_told(message: discord.Message, entries: list[Json]) -> int:
    return max((int(entry["seq"]) for entry in entries if entry["receipt"] in message.content), default=0)


def _nonce(*parts: object) -> str:
    """For a few minutes, Discord makes one message of all that have the same nonce."""
    return sha256(repr(parts).encode()).hexdigest()[:25]
