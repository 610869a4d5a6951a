"""Who sent a request."""

from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network

from rollkeeper.base.reading import read
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee import Caller, CommandParams


def bearer_in(authorization: str | None) -> str | None:
    if not authorization:
        return None
    scheme, _, token = authorization.strip().partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Refusal(Code.BAD_TOKEN, "Send the token as `Authorization: Bearer TOKEN`.")
    return token.strip()


def caller_of(bearer: str | None, as_seat: str | None, as_user: str | None) -> Caller:
    """A reader names a seat under the same rules as a writer does."""
    if as_seat is None and as_user is None:
        return Caller(bearer)
    params = read(CommandParams, {"asSeat": as_seat, "asUser": as_user})
    return Caller(bearer, params.as_seat, params.as_user)


@lru_cache(maxsize=4096)
def address_of(host: str) -> str:
    """One subscriber holds a whole IPv6 /64, so that counts as one address."""
    try:
        address = ip_address(host)
    except ValueError:
        return host
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((address, 64), strict=False))
    return host
