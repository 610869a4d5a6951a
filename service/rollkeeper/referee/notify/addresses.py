"""Where a webhook or a witness may be. A user's address must not lead into the host's own network."""

import asyncio
import socket
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

import httpx

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal

IP = IPv4Address | IPv6Address
Resolver = Callable[[str], list[IP]]

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Some versions of Python call these global: protocol assignments, 6to4's tunnels, and Azure's own services.
_NOT_PUBLIC = (IPv4Network("192.0.0.0/24"), IPv6Network("2002::/16"), IPv4Network("168.63.129.16/32"))
# Apart from the loop's own, so that a slow name server holds up neither Redis nor another webhook.
_LOOKUPS = ThreadPoolExecutor(limits.DELIVERIES_AT_ONCE, "lookup")


def read_address(typed: str) -> httpx.URL:
    """No message repeats the address, which is a secret."""
    if len(typed) > limits.WEBHOOK_ADDRESS:
        message = f"The address is limited to {limits.WEBHOOK_ADDRESS:,} characters."
        raise Refusal(Code.LIMIT_EXCEEDED, message, "url")
    # Discord puts a link in angle brackets to keep it from unfurling.
    text = typed.strip().removeprefix("<").removesuffix(">")
    try:
        url = httpx.URL(text)
        # Either spelling of the host may fail to decode.
        whole = url.scheme in ("http", "https") and url.host and url.raw_host and 0 <= (url.port or 0) < 2**16
    except (httpx.InvalidURL, UnicodeError):
        whole = False
    if not whole or len(text.split()) > 1:
        raise _refused("That is not a web address. One starts with https:// or http://.")
    if url.userinfo:
        raise _refused("The address cannot hold a user name or a password.")
    return url.copy_with(fragment=None)


def look_up(host: str) -> list[IP]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(place[0]) for *_, place in found))


class Guard:
    def __init__(self, networks: Sequence[IPv4Network | IPv6Network], resolver: Resolver = look_up) -> None:
        self._networks, self._resolver = networks, resolver

    async def addresses_of(self, url: httpx.URL) -> list[IP]:
        """Those to which it may connect now. Raises `OSError` if its name cannot be looked up."""
        host, loop = url.raw_host.decode(), asyncio.get_running_loop()
        try:
            found = _literal(host) or await loop.run_in_executor(_LOOKUPS, self._resolver, host)
        except UnicodeError:
            raise _refused("That is not a web address: its host's name is malformed.") from None
        if allowed := [
            ip for ip in found if self._is_listed(ip) or (url.scheme == "https" and _is_public(ip))
        ]:
            return allowed
        if any(map(_is_public, found)):
            raise needs_https()
        raise _refused(
            "That address is not on the public internet. "
            "The host can allow its network, with ROLLKEEPER_WEBHOOK_NETWORKS."
        )

    def _is_listed(self, ip: IP) -> bool:
        return any(_unwrapped(ip) in network for network in self._networks)


def needs_https() -> Refusal:
    return _refused("The address must begin with https://.")


def _literal(host: str) -> list[IP]:
    try:
        return [ip_address(host)]
    except ValueError:
        return []


def _unwrapped(ip: IP) -> IP:
    """The IPv4 address for which an IPv6 one stands."""
    if isinstance(ip, IPv6Address) and (ip.ipv4_mapped or ip in _NAT64):
        return IPv4Address(ip.packed[-4:])
    return ip


def _is_public(ip: IP) -> bool:
    ip = _unwrapped(ip)
    routed = ip in _GLOBAL_UNICAST if isinstance(ip, IPv6Address) else not ip.is_multicast
    return routed and ip.is_global and not any(ip in network for network in _NOT_PUBLIC)


def _refused(message: str) -> Refusal:
    return Refusal(Code.INVALID_INPUT, message, "url")
