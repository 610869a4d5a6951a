"""The one place that writes to a channel: each entry once and in order, and then the status message.

The ledger is the queue, and how far it has been posted is kept on the encounter. The bot may die between a
post and its note of that post, so when in doubt it first reads its own messages back.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from hashlib import sha256
from types import SimpleNamespace
from typing import TypeVar

import discord

from rollkeeper.base.model import Json, Model
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.client.seat import Posting
from rollkeeper.clients.discord import status
from rollkeeper.clients.discord.bindings import SEATS, BoundEncounter, SeatView
from rollkeeper.clients.discord.controls import Control, button, components_in, view_of
from rollkeeper.clients.discord.directory import Binding, Directory
from rollkeeper.clients.discord.jobs import Jobs
from rollkeeper.clients.discord.text import MESSAGE, escaped

T = TypeVar("T")

_ENCOUNTER = f"id title seq clientData state {{ {status.STATE} {SEATS} }}"
_ENTRIES = "ledger(after: $after, first: 10) { nodes { seq time kind secret receipt } }"
# These share a post with what follows them, so that one sheet is not three posts.
_SETTING_UP = ("open", "join", "addSeat", "assignSeat")
_MOST_MENTIONS = 25
# How far the server's clock may be ahead of Discord's.
_SKEW = timedelta(hours=1)
# Discord throttles edits to a message over an hour old, so the status message is replaced before then.
_STATUS_LIFE = timedelta(minutes=50)


class Progress(Model):
    """The encounter's `clientData`."""

    # The last entry that has been posted, and the last that the status message has taken in.
    posted: int = 0
    shown: int = 0
    status_id: str | None = None
    # Who was awaited at the last post, each as the fight, the round and a user's id.
    awaited: tuple[str, ...] = ()

    @classmethod
    def of(cls, found: Json) -> "Progress":
        return cls.model_validate_json(found["clientData"] or "{}")


class Poster:
    def __init__(self, bot: discord.Client, directory: Directory) -> None:
        self._bot, self._directory = bot, directory
        # Held while posting, and by whatever changes a channel in several steps.
        self.locks: defaultdict[Binding, asyncio.Lock] = defaultdict(asyncio.Lock)
        # Discord may throttle an edit for long, so edits are made apart from posts, and under no lock.
        self._posts, self._edits = Jobs("post in"), Jobs("edit the status message")
        # The last version of each status message for which an edit was begun.
        self._edited: dict[Binding, tuple[str | None, int]] = {}
        # Where this process knows that nothing was posted without being noted.
        self._sure: set[Binding] = set()

    def wake(self, binding: Binding) -> None:
        self._posts.add(binding, partial(self._post_all, binding))

    async def move_status(self, binding: Binding) -> None:
        """To the foot of the channel."""
        await self._post_all(binding, move_status=True)

    async def close(self, bound: BoundEncounter, free: Callable[[], T]) -> T:
        """Post what is left, if Discord allows it, and then `free` the channel. The caller holds its lock."""
        channel = None
        with suppress(discord.Forbidden):
            channel = await self._catch_up(bound.binding)
        freed = await asyncio.to_thread(free)
        if channel and (message := channel.status_message):
            self._edits.add(message.id, partial(channel.mark_closed, message))
        return freed

    async def _post_all(self, binding: Binding, move_status: bool = False) -> None:
        async with self.locks[binding]:
            channel = await self._catch_up(binding, move_status)
            message = channel.status_message if channel and channel.stale else None
            if channel and message and self._edited.get(binding) != channel.version:
                self._edited[binding] = channel.version
                self._edits.add(message.id, partial(self._edit_status, channel, message))

    async def _catch_up(self, binding: Binding, move_status: bool = False) -> "_Channel | None":
        # A channel has its own share of the server, so that a busy one holds up no other's posts.
        directory = self._directory.for_user(binding)
        found = await asyncio.to_thread(directory.find, binding, _ENCOUNTER)
        if found is None:
            return None
        channel, sure = _Channel(self._bot, directory, binding, found), binding in self._sure
        self._sure.discard(binding)
        await channel.catch_up(sure, move_status)
        self._sure.add(binding)
        return channel

    async def _edit_status(self, channel: "_Channel", message: discord.PartialMessage) -> None:
        try:
            await channel.edit_status(message)
        except discord.NotFound:
            # Unless the bot itself has replaced it since, somebody deleted it.
            async with self.locks[channel.binding]:
                latest = await self._catch_up(channel.binding)
                if latest and latest.status_message == message:
                    await self._catch_up(channel.binding, move_status=True)
        else:
            async with self.locks[channel.binding]:
                await channel.note_shown()


class _Channel:
    """One catching up of a channel, to its encounter as that was found."""

    def __init__(self, bot: discord.Client, directory: Directory, binding: Binding, found: Json) -> None:
        self.binding, self._directory, self._me = binding, directory, bot.user
        self._id, self._seq, self._title, self._state = (
            found[key] for key in ("id", "seq", "title", "state")
        )
        self._progress = Progress.of(found)
        self._spectator = directory.owner.seat(self._id)
        self._channel = bot.get_partial_messageable(binding.channel)
        self._take_turn = Control.of("turn", self._id)
        self._status_button = self._take_turn.to("turn", "status")

    @property
    def status_message(self) -> discord.PartialMessage | None:
        known = self._progress.status_id
        return self._channel.get_partial_message(int(known)) if known else None

    async def note(self, **changes: object) -> None:
        self._progress = self._progress.but(**changes)
        await asyncio.to_thread(self._directory.owner.set_data, self._id, self._progress.model_dump_json())

    @property
    def stale(self) -> bool:
        """Whether its status message lags."""
        return not self.binding.rolls_only and self._progress.shown < self._seq

    @property
    def version(self) -> tuple[str | None, int]:
        """Of the status message, once that is up to date."""
        return self._progress.status_id, self._seq

    async def catch_up(self, sure: bool, move_status: bool) -> None:
        """All but an edit of the status message."""
        if move_status:
            await self.note(shown=0)
        if not sure and (self.stale or self._progress.posted < self._seq):
            await self._read_back()
        while self._progress.posted < self._seq:
            entries = await self._entries_after(self._progress.posted)
            last = next((n for n, entry in enumerate(entries) if entry["kind"] not in _SETTING_UP), None)
            await self._post(entries if last is None else entries[: last + 1])
        message = self.status_message
        young = message is not None and discord.utils.utcnow() - message.created_at < _STATUS_LIFE
        if self.stale and (move_status or not young):
            await self._replace_status()

    async def edit_status(self, message: discord.PartialMessage) -> None:
        await message.edit(content=status.status_of(self._title, self._state), view=self._status_view())

    async def mark_closed(self, message: discord.PartialMessage) -> None:
        with suppress(discord.HTTPException):
            await message.edit(content=f"**Closed:** {escaped(self._title)}", view=None)

    async def note_shown(self) -> None:
        """Later posts may have been noted since it was found, and the status message replaced."""
        found = await asyncio.to_thread(self._directory.find, self.binding, "clientData")
        if found and (progress := Progress.of(found)).status_id == self._progress.status_id:
            self._progress = progress
            await self.note(shown=self._seq)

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

    def _status_view(self) -> discord.ui.View:
        return view_of([button(self._status_button, "Take turn", primary=True)])

    async def _replace_status(self) -> None:
        if message := self.status_message:
            with suppress(discord.NotFound):
                await message.delete()
        text, nonce = status.status_of(self._title, self._state), _nonce(self._id, self._progress.status_id)
        sent = await self._channel.send(text, view=self._status_view(), nonce=nonce)
        await self.note(shown=self._seq, status_id=str(sent.id))


def _last_told(message: discord.Message, entries: list[Json]) -> int:
    return max((int(entry["seq"]) for entry in entries if entry["receipt"] in message.content), default=0)


def _nonce(*parts: object) -> str:
    """For a few minutes, Discord makes one message of all that have the same nonce."""
    return sha256(repr(parts).encode()).hexdigest()[:25]
