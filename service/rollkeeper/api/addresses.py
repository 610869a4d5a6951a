"""Where other devices can reach this server."""

from ipaddress import IPv4Address, ip_address

import ifaddr
from starlette.requests import HTTPConnection

from rollkeeper.referee import Settings

# An address that stands for all of a computer's own, and the one by which that computer reaches itself.
WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_OWN_NAMES = {"localhost", *WILDCARDS, *WILDCARDS.values()}


def addresses_for(settings: Settings, port: int | None) -> list[str]:
    """The likeliest first. With no `port`, the computer's own are left untold."""
    if settings.public_url:
        return [settings.public_url.rstrip("/")]
    if port is None or settings.host != "0.0.0.0":
        return []
    own = (IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4)
    usable = (ip for ip in own if not (ip.is_loopback or ip.is_link_local))
    return [f"http://{ip}:{port}" for ip in sorted(usable, key=_unlikeliness)]


def _unlikeliness(ip: IPv4Address) -> tuple[bool, bool]:
    """Home routers hand out 192.168 or 10. Container bridges and VPNs mostly take other ranges."""
    return not str(ip).startswith("192.168."), not str(ip).startswith("10.")


def local_port(connection: HTTPConnection) -> int | None:
    """The port that it came to, if it is from this computer, and through no proxy or container's bridge."""
    host, port = connection.scope.get("server") or ("", None)
    direct = connection.url.hostname in _OWN_NAMES and "x-forwarded-for" not in connection.headers
    return port if port and direct and ip_address(host).is_loopback else None
