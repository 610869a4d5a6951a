"""What a failure of Redis means to whoever is waiting. Addresses and Redis's own words go only to the log."""

import logging
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager

from redis.exceptions import (
    AuthenticationError,
    BusyLoadingError,
    ClusterDownError,
    NoPermissionError,
    OutOfMemoryError,
    ReadOnlyError,
    RedisError,
    ResponseError,
)

from rollkeeper.base import metrics
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.store.node_connection import NotSent

_QUIET_SECONDS = 10
# Error codes with which a Redis refuses for a while what it otherwise allows.
_PASSING = ("BUSY", "MISCONF", "NOREPLICAS")
_STATES = {
    BusyLoadingError: "is starting",
    ReadOnlyError: "is read-only for now",
    ClusterDownError: "is changing hands",
    ResponseError: "turned that down",
}

log = logging.getLogger(__name__)


def unavailable(why: str = "is not answering") -> Refusal:
    return Refusal(Code.UNAVAILABLE, f"The store {why}. Retry shortly, with the same request id.")


class StoreFull(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.UNAVAILABLE, unavailable("is full").message)


def redis_answered(refusal: Refusal) -> bool:
    """Whether it was refused by a Redis that could be reached."""
    return isinstance(_origin(refusal), ResponseError | BusyLoadingError)


def is_unsupported(refusal: Refusal) -> bool:
    """Whether Redis turned a command down for what it is, and not for the state that Redis is in."""
    error = _origin(refusal)
    unexplained = refusal.code is not Code.MISCONFIGURED
    return unexplained and type(error) is ResponseError and not str(error).startswith(_PASSING)


def _origin(refusal: Refusal) -> BaseException | None:
    return refusal.__cause__.__cause__ if isinstance(refusal.__cause__, NotSent) else refusal.__cause__


def outcome_unknown() -> Refusal:
    message = "The store did not confirm the write, which may have happened. Retry with the same request id."
    return Refusal(Code.OUTCOME_UNKNOWN, message)


class DamagedLedger(Refusal):
    def __init__(self) -> None:
        message = (
            "This encounter's stored ledger does not end where its state says, so nothing was written. "
            'The host must repair it: see "A damaged ledger" in docs/hosts/recovery.md.'
        )
        super().__init__(Code.MISCONFIGURED, message)


def report_damage(encounter: str) -> DamagedLedger:
    refusal = DamagedLedger()
    log.error("%s", refusal, extra={"encounter": encounter})
    metrics.APPENDS.labels("damaged").inc()
    return refusal


def may_have_run(error: Exception) -> bool:
    """Of a script. Redis names the script's line in an error that came after it had begun."""
    if isinstance(error, NotSent):
        return False
    turned_down = isinstance(error, ResponseError | BusyLoadingError | AuthenticationError)
    return not turned_down or "@user_script" in str(error)


class Failures:
    def __init__(self, password: str | None) -> None:
        self._password = password
        self._logged: dict[str, float] = {}

    @contextmanager
    def as_refusals(self) -> Iterator[None]:
        try:
            yield
        except (RedisError, OSError) as error:
            refusal = _refusal(error)
            reason = str(error).replace(self._password, "...") if self._password else str(error)
            self.log(refusal.message.partition(". ")[0], reason)
            raise refusal from error

    def log(self, what: str, why: str) -> None:
        """Once in a while for each kind, so that an outage does not flood the log."""
        now = time.monotonic()
        if what not in self._logged or now - self._logged[what] > _QUIET_SECONDS:
            self._logged[what] = now
            log.warning("%s: %s", what, why)


def _refusal(error: BaseException) -> Refusal:
    unsent = isinstance(error, NotSent)
    error = (error.__cause__ if unsent else None) or error
    if isinstance(error, AuthenticationError):
        return _misconfigured("did not accept the user name and password", "them in the Redis URL")
    if isinstance(error, NoPermissionError):
        return _misconfigured("does not let this user do that", "its ACL against docs/hosts/recovery.md")
    if isinstance(cause := error.__cause__, ssl.SSLCertVerificationError):
        return _misconfigured(
            f"has a certificate that is not trusted ({cause.verify_message.partition(',')[0]})",
            "the host and ssl_ca_certs in the Redis URL",
        )
    if unsent and isinstance(error, ResponseError) and str(error).startswith(("DB index", "SELECT")):
        return _misconfigured("has no database with that number", "the Redis URL. A Cluster has only 0")
    if isinstance(error, OutOfMemoryError):
        return StoreFull()
    return unavailable(
        next((why for kind, why in _STATES.items() if isinstance(error, kind)), "is not answering")
    )


def _misconfigured(problem: str, what: str) -> Refusal:
    return Refusal(Code.MISCONFIGURED, f"Redis {problem}. The host must check {what}.")
