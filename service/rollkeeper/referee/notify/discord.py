"""What a Discord channel's webhook is sent: each entry's post, which mentions those who are newly awaited."""

import re
from collections.abc import Collection, Sequence

import httpx

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.waits import Wait
from rollkeeper.referee.notify.sender import Failure, Message
from rollkeeper.referee.read.entry_view import EntryView
from rollkeeper.referee.read.posting import post_of
from rollkeeper.referee.read.reader import Reader
from rollkeeper.store.attachments import Attachments
from rollkeeper.views.words.events import sentences
from rollkeeper.views.words.markup import MARKUPS, PostFormat
from rollkeeper.views.words.sentence import listed

_PATH = re.compile(r"/api(/v\d+)?/webhooks/\d+/[\w-]+/?")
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
    found = bool(_PATH.fullmatch(url.path))
    if not found and _HOST.fullmatch(url.host):
        message = (
            "That is not a webhook's address. In the channel's settings, open Integrations, "
            "then Webhooks, and copy the URL of one."
        )
        raise Refusal(Code.INVALID_INPUT, message, "url")
    return found


def confirming(url: httpx.URL) -> httpx.URL:
    """Unless it is asked to wait, Discord reports no error for a message that it fails to save."""
    return url.copy_set_param("wait", "true")


def is_gone(failure: Failure) -> bool:
    """A deleted webhook gets a 404, and Discord bars an address that keeps trying one."""
    return failure.status in (401, 404, 410)


def is_unsendable(failure: Failure) -> bool:
    """A message that Discord rejects, as for a filtered word, would hold up all the rest for ever."""
    return failure.status == 400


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


async def about_entry(view: EntryView, wait: Wait) -> list[Message]:
    reader, seq = view.reader, view.entry["seq"]
    # A post that comes late calls nobody who has acted since.
    called = set() if wait.still else set(wait.awaited).intersection(reader.state().waiting_for)
    users = await _users_playing(reader, called)
    if not users and not sentences(view.events):
        return []
    mentions = _mentions(users)
    try:
        text = await post_of([view], PostFormat.DISCORD, _LONGEST - len(mentions), own_view=False)
    except Refusal as refusal:
        if refusal.code is not Code.LIMIT_EXCEEDED:
            raise
        text = f"**#{seq}** is too long to post here.\n**Receipt:** {view.receipt}"
    return [_message(view.entry["hash"], f"{text}{mentions}", users)]


async def reminder(reader: Reader, deadline: int) -> list[Message]:
    names = reader.state().waiting_for
    users = await _users_playing(reader, names)
    more = f" and {others} more" if (others := len(names[_MOST_NAMED:])) else ""
    who = MARKUPS[PostFormat.DISCORD].text(listed(names[:_MOST_NAMED]))
    # Discord shows such a time in each reader's own terms.
    text = f"**Reminder:** the fight waits for {who}{more}. Time runs out <t:{deadline // 1000}:R>."
    return [_message(f"{reader.id} {deadline}", text + _mentions(users), users)]


def trial(now: int) -> Message:
    return _message(str(now), "Rollkeeper can post in this channel.", [])


async def _users_playing(reader: Reader, names: Collection[str]) -> list[str]:
    if not names:
        return []
    register = reader.record.encounter.register
    playing = (seat for seat in register.seats if register.played_by(seat, names))
    given = await _attached(reader).all(_USER_OF)
    return list(dict.fromkeys(filter(None, (given.get(str(seat.id)) for seat in playing))))[:_MOST_MENTIONED]


def _attached(reader: Reader) -> Attachments:
    return Attachments.of_encounter(reader.deps.connection, reader.id)


def _mentions(users: Sequence[str]) -> str:
    return "\n**Awaited:** " + " ".join(f"<@{user}>" for user in users) if users else ""


def _message(subject: str, content: str, users: Sequence[str]) -> Message:
    allowed = {"parse": [], "users": users}
    return Message(subject, {"content": content, "allowed_mentions": allowed, "flags": _SUPPRESS_EMBEDS})
