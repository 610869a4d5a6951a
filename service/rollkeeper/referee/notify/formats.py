"""The two formats in which a webhook can be told things."""

from collections.abc import Mapping
from typing import Protocol

from rollkeeper.ledger.waits import Wait
from rollkeeper.referee.notify import discord, events
from rollkeeper.referee.notify.sender import Failure, Message
from rollkeeper.referee.read.entry_view import EntryView
from rollkeeper.referee.read.reader import Reader
from rollkeeper.store.webhooks import WebhookFormat


class Format(Protocol):
    async def about_entry(self, view: EntryView, wait: Wait) -> list[Message]: ...

    async def reminder(self, reader: Reader, deadline: int) -> list[Message]: ...

    def trial(self, now: int) -> Message: ...

    def must_stop(self, failure: Failure) -> bool:
        """Whether every later message would fail too, until somebody mends the webhook."""


FORMATS: Mapping[WebhookFormat, Format] = {WebhookFormat.STANDARD: events, WebhookFormat.DISCORD: discord}
