"""One attempt to deliver one message."""

import asyncio
import logging
import re
import socket
import ssl
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from functools import cache
from http.client import responses
from typing import NamedTuple

import httpx
import orjson

from rollkeeper.base import limits, metrics
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Refusal
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.notify import discord_api
from rollkeeper.referee.notify.addresses import IP, Guard
from rollkeeper.referee.notify.credentials import Credentials
from rollkeeper.referee.requests import short_digest
from rollkeeper.store.webhooks import Webhook, WebhookFormat

# For each of a name's addresses, so that one that is dead leaves time for the next.
_CONNECT_SECONDS = 4
_LONGEST_REPLY = 16_384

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


class _Reply(NamedTuple):
    response: httpx.Response
    # Empty but for a 400.
    body: bytes


class Sender:
    def __init__(self, deps: Dependencies, guard: Guard | None = None) -> None:
        self._now = deps.now
        self.guard = guard or Guard(deps.settings.webhook_networks)
        self.credentials = Credentials(deps.keyring.secret)

    async def send(self, webhook: Webhook, message: Message) -> Attempt:
        body, message_id = orjson.dumps(message.body), f"msg_{short_digest(webhook.nonce, message.subject)}"
        url, to_discord = self.credentials.address_of(webhook), webhook.format is WebhookFormat.DISCORD
        agent = discord_api.USER_AGENT if to_discord else "Rollkeeper"
        headers = {"content-type": "application/json", "user-agent": agent}
        headers |= self.credentials.headers(webhook, message_id, self._now(), body)
        reply = await self._request(discord_api.endpoint(url) if to_discord else url, headers, body)
        if isinstance(reply, Failure):
            attempt = Attempt(reply)
        else:
            attempt = (
                self._as_discord_means(reply) if to_discord else Attempt(self._failure_in(reply.response))
            )
        metrics.DELIVERIES.labels("failed" if attempt.failure else "delivered").inc()
        return attempt

    async def _request(self, url: httpx.URL, headers: dict[str, str], body: bytes) -> _Reply | Failure:
        try:
            async with asyncio.timeout(limits.WEBHOOK_SECONDS):
                *first, last = await self.guard.addresses_of(url)
                for ip in first:
                    with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                        return await _post(url, ip, headers, body)
                return await _post(url, last, headers, body)
        except Refusal as refusal:
            return Failure(refusal.message)
        except TimeoutError:
            return Failure(f"It did not answer within {limits.WEBHOOK_SECONDS} seconds.")
        except (httpx.HTTPError, OSError) as error:
            return Failure(_in_words(error))

    def _as_discord_means(self, reply: _Reply) -> Attempt:
        failure = self._failure_in(reply.response)
        if failure and failure.status == 400:
            rejection = discord_api.Rejection.read(reply.body)
            failure = Failure(f"{failure.reason} {rejection.advice}", 400, blocked=rejection.is_of_the_text)
        return Attempt(failure, _wait_in(discord_api.pause_in(reply.response), self._now()))

    def _failure_in(self, response: httpx.Response) -> Failure | None:
        if response.is_success:
            return None
        status = response.status_code
        advice = " Redirects are not followed, so give the address that it leads to." * response.is_redirect
        reason = f"It answered {status} {responses.get(status, '')}".rstrip() + f".{advice}"
        return Failure(reason, status, _wait_in(response.headers.get("retry-after", ""), self._now()))


async def _post(url: httpx.URL, ip: IP, headers: dict[str, str], body: bytes) -> _Reply:
    """To the very address that was checked, since a second look-up could give another.

    A bare transport follows no redirect, uses no proxy and logs no address.
    """
    request = httpx.Request(
        "POST",
        url.copy_with(host=str(ip)),
        headers=headers | {"host": url.netloc.decode()},
        content=body,
        extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": _CONNECT_SECONDS}},
    )
    async with httpx.AsyncHTTPTransport(verify=await asyncio.to_thread(_authorities)) as transport:
        response = await transport.handle_async_request(request)
        told = b""
        if response.status_code == 400:
            # Raw, so that a small body cannot unpack into a huge one.
            async for chunk in response.aiter_raw():
                if len(told := told + chunk) > _LONGEST_REPLY:
                    break
        await response.aclose()
        return _Reply(response, told)


@cache
def _authorities() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _in_words(error: BaseException) -> str:
    if isinstance(error, socket.gaierror):
        return "Its host's name could not be looked up."
    if not isinstance(error, httpx.HTTPError | ssl.SSLError):
        log.warning("A webhook could not be called. Check SSL_CERT_FILE, if it is set: %s", error)
        return "This server could not make the request. Its log tells its host why."
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if cause:
        return "Its certificate is not trusted, has expired, or is for another name."
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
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
