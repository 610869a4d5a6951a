"""The webhooks of one encounter, or of one client. They are one attachment, which changes as a whole."""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated

from pydantic import TypeAdapter

from rollkeeper.base.model import Model
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.switches import ADDED
from rollkeeper.store.attachments import Attachments

_NAME = "webhooks"
_MOST_TRIES = 20


class WebhookFormat(StrEnum):
    """What a webhook is sent: events as Standard Webhooks has them, or messages for a Discord channel."""

    STANDARD = "standard"
    DISCORD = "discord"


class Webhook(Model):
    id: str
    # Encrypted, since whoever has it can post there.
    address: str
    host: str
    format: WebhookFormat
    # Its signing secret is derived from this and the server's secret.
    nonce: str
    failed_at: int | None = None
    failure: str | None = None
    # Whether nothing has been delivered since that failure.
    failing: bool = False
    # When a delivery last ended a run of failures.
    recovered_at: int = 0
    stopped: bool = False
    # Failures before this time no longer hold a delivery back.
    resumed_at: int = 0
    # The digest of the visitor whose share of the deliveries it uses.
    added_by: Annotated[str | None, ADDED] = None
    # Its receiver's rate limit allows nothing before this time, from any encounter.
    paused_until: Annotated[int | None, ADDED] = None


_BY_ID = TypeAdapter(dict[str, Webhook])


class Webhooks:
    def __init__(self, attached: Attachments) -> None:
        self._attached = attached

    async def all(self) -> dict[str, Webhook]:
        return _BY_ID.validate_json(await self._attached.get(_NAME) or "{}")

    async def change(self, edit: Callable[[dict[str, Webhook]], object]) -> dict[str, Webhook]:
        """`edit` changes them in place. It is called again if another change came first."""
        for _ in range(_MOST_TRIES):
            held = await self._attached.get(_NAME)
            webhooks = _BY_ID.validate_json(held or "{}")
            edit(webhooks)
            if await self._attached.put(_NAME, _BY_ID.dump_json(webhooks).decode(), expected=held or ""):
                return webhooks
        raise Refusal(Code.UNAVAILABLE, "These webhooks keep changing. Try again.")

    async def note(self, webhook: str, **changes: object) -> None:
        """Unless it has been removed."""

        def edit(webhooks: dict[str, Webhook]) -> None:
            if webhook in webhooks:
                webhooks[webhook] = webhooks[webhook].but(**changes)

        await self.change(edit)

    async def clear(self) -> None:
        await self._attached.remove(_NAME)
