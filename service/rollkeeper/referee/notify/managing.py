"""Adding, testing and removing webhooks: an encounter's, by its GM or its client, or a client's own."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from typing import NamedTuple, Self

import httpx

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import visitor
from rollkeeper.referee.access import Caller, owns
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.notify import discord, discord_api
from rollkeeper.referee.notify.addresses import needs_https, read_address
from rollkeeper.referee.notify.formats import FORMATS
from rollkeeper.referee.notify.sender import Sender
from rollkeeper.referee.read.client_encounters import ids_of
from rollkeeper.referee.read.reader import Reader
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.deliveries import Delivery
from rollkeeper.store.webhooks import Webhook, WebhookFormat, Webhooks

_LOOKUP_SECONDS = 3


class Added(NamedTuple):
    webhook: Webhook
    secret: str


class WebhookList:
    """Those of one encounter, or else of one client, for a caller who may manage them."""

    def __init__(self, deps: Dependencies, sender: Sender, name: str, of_client: bool) -> None:
        self._deps, self._sender, self._name, self._of_client = deps, sender, name, of_client
        attached = Attachments.of_client if of_client else Attachments.of_encounter
        self._held = Webhooks(attached(deps.connection, name))

    @classmethod
    def of_encounter(cls, sender: Sender, reader: Reader) -> Self:
        if not (reader.sight.gm or owns(reader.identity, reader.record)):
            code = Code.FORBIDDEN if reader.identity.caller.bearer else Code.BAD_TOKEN
            raise Refusal(code, "Only its GM, or the client that opened it, manages an encounter's webhooks.")
        return cls(reader.deps, sender, reader.id, of_client=False)

    @classmethod
    async def of_client(cls, deps: Dependencies, sender: Sender, caller: Caller) -> Self:
        if (client := (await deps.identify(caller)).client) is None:
            message = "Give `encounterId`. Without one, a client key is needed, for all its encounters."
            raise Refusal(Code.INVALID_INPUT if caller.bearer else Code.BAD_TOKEN, message, "encounterId")
        return cls(deps, sender, client, of_client=True)

    @classmethod
    async def carry(cls, sender: Sender, old: Reader, new: Reader) -> None:
        """Each keeps its secret, so that its receiver need not be told."""
        source, target = (cls(each.deps, sender, each.id, of_client=False) for each in (old, new))
        for webhook in await source.all():
            carried = webhook.but(id=target._id_for(sender.credentials.address_of(webhook)))
            await target._held.change(lambda webhooks, each=carried: webhooks.setdefault(each.id, each))  # type: ignore[misc]
            await target._resume(carried)

    def _id_for(self, url: httpx.URL) -> str:
        return self._sender.credentials.id_for(f"{self._of_client} {self._name}", url)

    async def all(self) -> list[Webhook]:
        return list((await self._held.all()).values())

    async def add(self, address: str, wanted: WebhookFormat | None) -> Added:
        """The same address again gives the same webhook, and its secret.

        A stopped Discord webhook that is given another thread is replaced, and what it held goes there.
        """
        url, credentials = read_address(address), self._sender.credentials
        written_in = wanted or (WebhookFormat.DISCORD if discord.is_webhook(url) else WebhookFormat.STANDARD)
        await self._require_allowed(url)
        new = Webhook(
            id=self._id_for(url),
            address=credentials.encrypted(url),
            host=url.host,
            format=written_in,
            nonce=secrets.token_hex(12),
            resumed_at=self._deps.now(),
            added_by=visitor.get().digest,
        )

        stopped = (old for old in await self.all() if old.stopped and old.id != new.id)
        replaced = next((old.id for old in stopped if self._differ_only_in_thread(old, new)), None)

        def add(webhooks: dict[str, Webhook]) -> None:
            webhooks[new.id] = new.but(nonce=webhooks.get(new.id, new).nonce)
            if len(webhooks.keys() - {replaced}) > limits.WEBHOOKS:
                message = f"There can be {limits.WEBHOOKS} webhooks at most. Remove one first."
                raise Refusal(Code.LIMIT_EXCEEDED, message)

        added = (await self._held.change(add))[new.id]
        await self._resume(added, replaced)
        if replaced:
            await self._drop(replaced)
        return Added(added, credentials.secret_of(added))

    async def test(self, webhook_id: str) -> Webhook:
        """Send it one message now. If that arrives, what was held up is sent too."""
        webhook, now = await self._find(webhook_id), self._deps.now()
        kind = FORMATS[webhook.format]
        if failure := (await self._sender.send(webhook, kind.trial(now))).failure:
            stopping = {"stopped": True} if kind.must_stop(failure) else {}
            await self._held.note(webhook.id, failed_at=now, failure=failure.reason, failing=True, **stopping)
        elif webhook.failing or webhook.stopped:
            await self._held.note(
                webhook.id, failing=False, stopped=False, resumed_at=self._deps.now(), paused_until=None
            )
            await self._resume(webhook)
        return await self._find(webhook_id)

    async def remove(self, webhook_id: str) -> None:
        await self._find(webhook_id)
        await self._drop(webhook_id)

    def _differ_only_in_thread(self, *webhooks: Webhook) -> bool:
        return all(each.format is WebhookFormat.DISCORD for each in webhooks) and discord_api.is_same_webhook(
            *map(self._sender.credentials.address_of, webhooks)
        )

    async def _drop(self, webhook_id: str) -> None:
        await self._held.change(lambda webhooks: webhooks.pop(webhook_id, None))
        async for delivery in self._deliveries(webhook_id):
            await self._deps.deliveries.end(delivery)

    async def _find(self, webhook_id: str) -> Webhook:
        if webhook := (await self._held.all()).get(webhook_id):
            return webhook
        raise Refusal(Code.UNKNOWN_NAME, "No webhook here has that id. It may have been removed.", "id")

    async def _require_allowed(self, url: httpx.URL) -> None:
        """Only for a quick, clear answer: every delivery is checked again. A name may be on its way."""
        if url.scheme == "http" and not self._deps.settings.webhook_networks:
            raise needs_https()
        try:
            async with asyncio.timeout(_LOOKUP_SECONDS):
                await self._sender.guard.addresses_of(url)
        except OSError:
            if url.scheme == "http":
                raise needs_https() from None

    async def _resume(self, webhook: Webhook, replaced: str | None = None) -> None:
        async for delivery in self._deliveries(webhook.id):
            if replaced:
                await self._deps.deliveries.take_over(delivery, replaced)
            await self._deps.deliveries.begin(delivery)
            # Not scheduled, since a turn that is under way would write over that as it ends.
            await self._deps.deliveries.announce(delivery.encounter)

    async def _deliveries(self, webhook_id: str) -> AsyncIterator[Delivery]:
        if not self._of_client:
            yield Delivery(self._name, webhook_id)
            return
        async for encounter in ids_of(self._deps, self._name):
            yield Delivery(encounter, webhook_id)
