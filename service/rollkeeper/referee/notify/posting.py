"""A POST to an address that a user gave, for a webhook or a witness."""

import asyncio
import ssl
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import aiohttp
import httpx
from yarl import URL

from rollkeeper.referee.notify.addresses import IP

# After one of these, the request has certainly not been sent.
NOT_CONNECTED = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)

# For each of a name's addresses, so that one that is dead leaves time for the next.
_CONNECTING = aiohttp.ClientTimeout(sock_connect=4)
# Under the 5 seconds after which a witness closes an idle connection.
_IDLE_SECONDS = 4
_LONGEST_REPLY = 64 << 10


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


def new_session() -> aiohttp.ClientSession:
    """It keeps no cookie and uses no proxy. It unpacks nothing, since a small body could become huge."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_IDLE_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        timeout=_CONNECTING,
    )


class Post(NamedTuple):
    url: httpx.URL
    headers: Mapping[str, str]
    body: bytes
    # The statuses whose bodies are wanted.
    read: range

    async def send(self, session: aiohttp.ClientSession, addresses: list[IP]) -> Reply:
        """To the very addresses that were checked, since a second look-up could give another."""
        *first, last = addresses
        for ip in first:
            with suppress(*NOT_CONNECTED):
                return await self._send_to(session, ip)
        return await self._send_to(session, last)

    async def _send_to(self, session: aiohttp.ClientSession, ip: IP) -> Reply:
        url, is_secure = self.url, self.url.scheme == "https"
        headers = {"host": url.netloc.decode(), "content-type": "application/json"}
        async with session.post(
            URL(str(url), encoded=True).with_host(str(ip)),
            headers={**headers, "accept-encoding": "identity", **self.headers},
            data=self.body,
            allow_redirects=False,
            ssl=await asyncio.to_thread(_authorities) if is_secure else True,
            server_hostname=url.raw_host.decode() if is_secure else None,
        ) as response:
            body = b""
            while response.status in self.read and len(body) <= _LONGEST_REPLY:
                if not (chunk := await response.content.readany()):
                    break
                body += chunk
            return Reply(response.status, response.headers, body)


@cache
def _authorities() -> ssl.SSLContext:
    return httpx.create_ssl_context()
