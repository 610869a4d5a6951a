"""Reading a Redis URL. It may hold a password anywhere if it is mistyped, so no message repeats any of it."""

import os
import re
from typing import Any
from urllib.parse import parse_qs, urlsplit

from redis.asyncio.connection import parse_url

from rollkeeper.base.refusal import Code, Refusal

_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_LOGIN = ("db", "username", "password")
_OPTIONS = {
    "redis": _LOGIN,
    "unix": _LOGIN,
    "rediss": (*_LOGIN, *_FILES, "ssl_cert_reqs", "ssl_check_hostname"),
}
_ESCAPES = "In a password, write / ? # @ [ ] % as %2F %3F %23 %40 %5B %5D %25."


def read_url(url: str) -> dict[str, Any]:
    """As the options of a redis-py connection."""
    url = url.strip()
    scheme, separator, _ = url.lower().partition("://")
    if not separator or scheme not in _OPTIONS:
        raise _wrong("It must start with redis://, rediss:// (for TLS) or unix://.")
    try:
        parts, options = urlsplit(url), dict[str, Any](parse_url(url))
    except ValueError:
        raise _wrong(f"Its port or one of its options cannot be read. {_ESCAPES}") from None
    if parts.fragment or (scheme != "unix" and not re.fullmatch(r"/?[0-9]*/?", parts.path)):
        raise _wrong(f"Only a database's number and options may follow the port. {_ESCAPES}")
    if not (parts.path and not parts.hostname if scheme == "unix" else parts.hostname):
        raise _wrong("Write it as redis://USER:PASSWORD@HOST:PORT, or as unix:///PATH with three slashes.")
    if not parse_qs(parts.query, keep_blank_values=True).keys() <= set(_OPTIONS[scheme]):
        raise _wrong(f"The options for {scheme}:// are {', '.join(_OPTIONS[scheme])}. {_ESCAPES}")
    if options.get("ssl_cert_reqs", "required") not in ("required", "none"):
        raise _wrong("Its ssl_cert_reqs must be `required` or `none`.")
    for name in _FILES:
        if name in options and not os.access(options[name], os.R_OK):
            raise _wrong(f"The file that its {name} names cannot be read.")
    return options


def _wrong(why: str) -> Refusal:
    return Refusal(Code.MISCONFIGURED, f"The Redis URL is wrong. {why}")
