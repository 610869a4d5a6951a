"""One attempt to deliver one message."""

import asyncio
import logging
import re
import socket
from datetime import UTC
from email.utils import parsedate_to_datetime
from http.client import responses
from typing import NamedTuple

import aiohttp
import httpx
import orjson

from rollkeeper.base import limits, metrics
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Refusal
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.notify import discord_api
from rollkeeper.referee.notify.addresses import Guard
from rollkeeper.referee.notify.credentials import Credentials
from rollkeeper.referee.notify.posting import NOT_CONNECTED, Post, Reply, new_session
from rollkeeper.referee.requests import short_digest
from rollkeeper.store.webhooks import Webhook, WebhookFormat

# Discord's body says why.
_BAD_REQUEST = range(400, 401)

log = logging.getLogger(__name__)


class Message(NamedTuple):
    # What it is about. Its id is made from this, so that is the same at every retry.
    subject: str
    body: Json
    # What to send in its place if its text is blocked.
    fallback: Json | None = None


class Failure(NamedTuple):
    # In our own words. No text that a receiver sent is shown to anyone.
    reason: str
    status: int | None = None
    retry_after_ms: int = 0
    # Whether it was the message's text that was refused.
    blocked: bool = False


class Attempt(NamedTuple):
    failure: Failure | None = None
    # For how long the receiver has asked to be sent nothing more.
    pause_ms: int = 0


class Sender:
    def __init__(self, deps: Dependencies, guard: Guard | None = None) -> None:
        self._now = deps.now
        self.guard = guard or Guard(deps.settings.webhook_networks)
        self.credentials = Credentials(deps.keyring.secret)

    async def send(self, webhook: Webhook, message: Message) -> Attempt:
        body, message_id = orjson.dumps(message.body), f"msg_{short_digest(webhook.nonce, message.subject)}"
        url, to_discord = self.credentials.address_of(webhook), webhook.format is WebhookFormat.DISCORD
        agent = discord_api.USER_AGENT if to_discord else "Rollkeeper"
        headers = {"user-agent": agent} | self.credentials.headers(webhook, message_id, self._now(), body)
        reply = await self._request(
            Post(discord_api.endpoint(url) if to_discord else url, headers, body, _BAD_REQUEST)
        )
        if isinstance(reply, Failure):
            attempt = Attempt(reply)
        else:
            attempt = self._as_discord_means(reply) if to_discord else Attempt(self._failure_in(reply))
        metrics.DELIVERIES.labels("failed" if attempt.failure else "delivered").inc()
        return attempt

    async def _request(self, post: Post) -> Reply | Failure:
        try:
            async with asyncio.timeout(limits.WEBHOOK_SECONDS), new_session() as session:
                return await post.send(session, await self.guard.addresses_of(post.url))
        except Refusal as refusal:
            return Failure(refusal.message)
        except (aiohttp.ClientError, OSError) as error:
            return Failure(_in_words(error))

    def _as_discord_means(self, reply: Reply) -> Attempt:
        failure = self._failure_in(reply)
        if failure and failure.status == 400:
            rejection = discord_api.Rejection.read(reply.body)
            failure = Failure(f"{failure.reason} {rejection.advice}", 400, blocked=rejection.is_of_the_text)
        return Attempt(failure, _wait_in(discord_api.pause_in(reply), self._now()))

    def _failure_in(self, reply: Reply) -> Failure | None:
        if httpx.codes.is_success(status := reply.status):
            return None
        advice = (
            " Redirects are not followed, so give the address that it leads to."
            * httpx.codes.is_redirect(status)
        )
        reason = f"It answered {status} {responses.get(status, '')}".rstrip() + f".{advice}"
        return Failure(reason, status, _wait_in(reply.headers.get("retry-after", ""), self._now()))


def _in_words(error: BaseException) -> str:
    if isinstance(error, socket.gaierror):
        return "Its host's name could not be looked up."
    if type(error) is TimeoutError:
        return f"It did not answer within {limits.WEBHOOK_SECONDS} seconds."
    if not isinstance(error, aiohttp.ClientError):
        log.warning("A webhook could not be called. Check SSL_CERT_FILE, if it is set: %s", error)
        return "This server could not make the request. Its log tells its host why."
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return "Its certificate is not trusted, has expired, or is for another name."
    if isinstance(error, NOT_CONNECTED):
        return "No connection could be made to it."
    return "The connection broke off before it answered."


def _wait_in(retry_after: str, now: int) -> int:
    """The header holds seconds, or a date."""
    if re.fullmatch(r"[0-9]{1,10}(\.[0-9]+)?", retry_after):
        return int(float(retry_after) * 1000)
    try:
        date = parsedate_to_datetime(retry_after)
        return max(0, int(date.replace(tzinfo=date.tzinfo or UTC).timestamp() * 1000) - now)
    except (ValueError, OverflowError):
        return 0
