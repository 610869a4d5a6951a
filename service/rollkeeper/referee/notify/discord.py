"""What a Discord channel's webhook is sent: each entry's post, which mentions those who are newly awaited."""

import re
from collections.abc import Collection, Sequence

import httpx

from rollkeeper.base.model import Json
from rollkeeper.base.names import lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.answers import looks_like_an_answer
from rollkeeper.ledger.waits import Wait
from rollkeeper.referee.notify import discord_api
from rollkeeper.referee.notify.sender import Failure, Message
from rollkeeper.referee.read.entry_view import EntryView
from rollkeeper.referee.read.posting import post_of
from rollkeeper.referee.read.reader import Reader
from rollkeeper.store.attachments import Attachments
from rollkeeper.views.words.events import sentences
from rollkeeper.views.words.markup import MARKUPS, PostFormat
from rollkeeper.views.words.sentence import listed

_HOST = re.compile(r"(\w+\.)?discord(app)?\.(com|gg)")
_USER = re.compile(r"(?:<@!?)?([1-9][0-9]{16,18})>?")
# Discord rejects a whole post for one id that it cannot read.
_LARGEST_ID = 2**63 - 1
# Followed by a seat's id.
_USER_OF = "discord:"

_LONGEST = 2_000
_MOST_MENTIONED = 20
_MOST_NAMED = 5
_SUPPRESS_EMBEDS = 4


def is_webhook(url: httpx.URL) -> bool:
    found = bool(discord_api.PATH.fullmatch(url.path))
    if not found and _HOST.fullmatch(url.host):
        message = (
            "That is not a webhook's address. In the channel's settings, open Integrations, "
            "then Webhooks, and copy the URL of one."
        )
        raise Refusal(Code.INVALID_INPUT, message, "url")
    return found


def must_stop(failure: Failure) -> bool:
    """A deleted webhook gets a 404, and Discord bars an address that keeps trying one."""
    return failure.status in (400, 401, 404, 410)


async def user_of(reader: Reader) -> str | None:
    return await _attached(reader).get(f"{_USER_OF}{reader.seat.id}") if reader.seat else None


async def set_user(reader: Reader, typed: str | None) -> None:
    if reader.seat is None:
        raise Refusal(Code.BAD_TOKEN, "This needs a seat's token: send `Authorization: Bearer TOKEN`.")
    name = f"{_USER_OF}{reader.seat.id}"
    if typed is None or not typed.strip():
        await _attached(reader).remove(name)
    elif (found := _USER.fullmatch(typed.strip())) and int(found[1]) <= _LARGEST_ID:
        await _attached(reader).put(name, found[1])
    else:
        message = (
            "A Discord user's id is a number of about 18 digits, and not their name. Turn on Developer Mode "
            "in Discord's Advanced settings, then choose Copy User ID on your profile."
        )
        raise Refusal(Code.INVALID_INPUT, message, "discordId")


async def carry_users(old: Reader, new: Reader) -> None:
    given, seats = await _attached(old).all(_USER_OF), new.record.encounter.register.seats
    for seat in old.record.encounter.register.seats:
        if (user := given.get(str(seat.id))) and (same := lookup(seats, seat.name)):
            await _attached(new).put(f"{_USER_OF}{same.id}", user)


async def about_entry(view: EntryView, wait: Wait) -> list[Message]:
    reader, seq = view.reader, view.entry["seq"]
    if looks_like_an_answer(view.entry):
        return []
    users = await _users_called(reader, wait)
    if not users and not sentences(view.events):
        return []
    mentions = _mentions(users)
    try:
        text = await post_of([view], PostFormat.DISCORD, _LONGEST - len(mentions), own_view=False)
    except Refusal as refusal:
        if refusal.code is not Code.LIMIT_EXCEEDED:
            raise
        text = f"**#{seq}** is too long to post here.\n**Receipt:** {view.receipt}"
    # It has no text of a player's. It links to the site as every post does, so it fails if they all would.
    site = reader.deps.settings.public_url
    notice = f"**#{seq}** was blocked by Discord. Read it at your table{f', on <{site}>' if site else ''}."
    return [Message(view.entry["hash"], _body(f"{text}{mentions}", users), _body(notice + mentions, users))]


async def reminder(reader: Reader, deadline: int) -> list[Message]:
    names = reader.state().waiting_for
    users = await _users_playing(reader, names)
    more = f" and {others} more" if (others := len(names[_MOST_NAMED:])) else ""
    who = MARKUPS[PostFormat.DISCORD].text(listed(names[:_MOST_NAMED]))
    # Discord shows such a time in each reader's own terms.
    when = f"Time runs out <t:{deadline // 1000}:R>.{_mentions(users)}"
    text = f"**Reminder:** the fight waits for {who}{more}. {when}"
    return [Message(f"{reader.id} {deadline}", _body(text, users), _body(f"**Reminder:** {when}", users))]


def trial(now: int) -> Message:
    return Message(str(now), _body("Rollkeeper can post in this channel.", []))


async def _users_called(reader: Reader, wait: Wait) -> list[str]:
    """A post that comes late calls nobody who has acted since."""
    if wait.awaited and not wait.still:
        return await _users_playing(reader, set(wait.awaited).intersection(reader.state().waiting_for))
    return await _users_playing(reader, reader.state().waiting_for, wait.seats) if wait.seats else []


async def _users_playing(reader: Reader, names: Collection[str], among: Collection[int] = ()) -> list[str]:
    """`among` keeps it to the seats with those ids."""
    if not names:
        return []
    register = reader.record.encounter.register
    seats = (seat for seat in register.seats if not among or seat.id in among)
    playing = (seat for seat in seats if register.played_by(seat, names))
    given = await _attached(reader).all(_USER_OF)
    return list(dict.fromkeys(filter(None, (given.get(str(seat.id)) for seat in playing))))[:_MOST_MENTIONED]


def _attached(reader: Reader) -> Attachments:
    return Attachments.of_encounter(reader.deps.connection, reader.id)


def _mentions(users: Sequence[str]) -> str:
    return "\n**Awaited:** " + " ".join(f"<@{user}>" for user in users) if users else ""


def _body(content: str, users: Sequence[str]) -> Json:
    allowed = {"parse": [], "users": users}
    return {"content": content, "allowed_mentions": allowed, "flags": _SUPPRESS_EMBEDS}
