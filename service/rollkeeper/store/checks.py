"""Whether a Redis is fit to hold the ledgers, and whether they are this server's."""

import asyncio
import hmac
import logging
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import orjson

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.store import keys
from rollkeeper.store.connection import Connection, Script
from rollkeeper.store.failures import StoreFull, is_unsupported, redis_answered

OLDEST_REDIS = 7

_CLAIM, _FORBIDDEN, _IDENTITY, _WRITABLE = map(Script, ("claim", "forbidden", "identity", "writable"))
_KEY = keys.keys_of("any").state
# A script cannot be rolled back, so one that met a forbidden command half-way would leave half an entry.
_APPENDING = (
    *(
        ("HEXISTS", _KEY, "f"),
        ("HMGET", _KEY, "f"),
        ("HGET", _KEY, "f"),
        ("GET", _KEY),
        ("INCRBY", _KEY, "1"),
    ),
    *(("PEXPIRE", _KEY, "1"), ("HSET", _KEY, "f", "v"), ("HDEL", _KEY, "f"), ("XADD", _KEY, "*", "f", "v")),
    *(("ZADD", _KEY, "0", "m"), ("XREVRANGE", _KEY, "+", "-"), ("PUBLISH", keys.APPENDED, "m")),
)
_SEE_HOSTED = 'See "Hosted services" in docs/hosts/recovery.md.'

log = logging.getLogger(__name__)


async def check_store(connection: Connection, secret: bytes) -> list[str]:
    """Refuse a Redis that cannot be used, with MISCONFIGURED, and return warnings of one that may lose data.

    A Redis that has no secret's fingerprint is given this one's.
    """
    with _needing("INFO, or CLUSTER SLOTS in a Cluster"):
        servers = await connection.call_each("INFO")
    for server in servers:
        _require_version(server)
    await _require_scripts(connection)
    if connection.replicas and all(server.get("role") != "slave" for server in servers):
        await _require_wait(connection)
    await _require_secret(connection, secret)
    syncs = await connection.call_each("CONFIG", "GET", "appendfsync")
    warnings = [warning for server in servers for warning in _risks(server, connection.replicas)]
    if not connection.replicas and all(server.get("aof_enabled") for server in servers):
        warnings += [
            "Redis replies before it syncs to disk, so a power cut can lose acknowledged entries. "
            "Set `appendfsync always`, or wait for a replica with ROLLKEEPER_WAIT_REPLICAS."
            for sync in syncs
            if sync and sync[1] != b"always"
        ]
    truncations = await connection.call_each("CONFIG", "GET", "aof-load-truncated")
    warnings += [
        "After a torn write this Redis would start without a full repair, and corrupt ledgers at its next "
        'start. Set `aof-load-truncated no`, and see "A torn write" in docs/hosts/recovery.md.'
        for server, truncates in zip(servers, truncations, strict=False)
        if server.get("aof_enabled") and truncates and truncates[1] == b"yes"
    ]
    return list(dict.fromkeys(warnings))


async def has_room(connection: Connection) -> bool:
    """False if Redis is full. Refuses if it would turn an append down for any other reason."""
    try:
        await connection.read(_WRITABLE, (keys.DEADLINES,), ())
    except StoreFull:
        return False
    return True


def is_claimed(url: str) -> bool:
    """Whether a server has used this Redis. False if it cannot be asked."""

    async def ask() -> bool:
        connection = Connection(url)
        try:
            return await _is_claimed(connection)
        except Refusal:
            return False
        finally:
            await connection.close()

    return asyncio.run(ask())


async def _is_claimed(connection: Connection) -> bool:
    return bool(await connection.call("EXISTS", keys.SECRET_FINGERPRINT))


def checked_connection(url: str, secret: bytes, replicas: int = 0, used_before: bool = False) -> Connection:
    """For a server that is starting. If Redis is away, the checks are made before anything else is sent."""
    logged: set[str] = set()
    started = False

    async def check(connection: Connection) -> None:
        nonlocal used_before
        try:
            with _needing("INFO, or CLUSTER SLOTS in a Cluster"):
                emptied = used_before and not await _is_claimed(connection)
            warnings, failure = await check_store(connection, secret), None
            used_before = True
            if emptied:
                log.warning(
                    "Redis holds no Rollkeeper data, though this server's keys are not new. Unless it is a "
                    "new Redis, it has lost its append-only file or been flushed, or the URL names the wrong "
                    'one. See "When files are lost" in docs/hosts/recovery.md.'
                )
        except Refusal as refusal:
            if not started or refusal.code is not Code.MISCONFIGURED:
                raise
            warnings, failure = [refusal.message], refusal
        for warning in warnings:
            if warning not in logged:
                logged.add(warning)
                log.log(logging.ERROR if failure else logging.WARNING, "%s", warning)
        if failure:
            raise failure

    connection = Connection(url, replicas, check)
    asyncio.run(_check_if_there(connection))
    started = True
    return connection


async def _check_if_there(connection: Connection) -> None:
    try:
        await connection.ready()
    except Refusal as refusal:
        if refusal.code is not Code.UNAVAILABLE:
            raise
        if redis_answered(refusal):
            log.warning("This server is not ready until Redis is. %s.", refusal.message.partition(". ")[0])
            return
        log.warning(
            "Redis is away, and this server is not ready until it answers. If it is running, check the "
            "URL's host and port, and that it starts with rediss:// if and only if Redis uses TLS."
        )
    finally:
        await connection.close()


def _require_version(server: Mapping[str, Any] | None) -> None:
    if server is None:
        raise _unfit(
            "Redis does not let this user run INFO. docs/hosts/recovery.md lists what it must allow."
        )
    # A service that gives no version is judged by whether it runs the scripts.
    version = str(server.get("redis_version", OLDEST_REDIS))
    if int(version.partition(".")[0]) < OLDEST_REDIS:
        raise _unfit(f"This Redis is version {version}. Rollkeeper needs {OLDEST_REDIS}.0 or later.")


async def _require_scripts(connection: Connection) -> None:
    with _needing("Lua scripts that begin with `#!lua`, by EVAL and EVALSHA"):
        forbidden = await connection.read(_FORBIDDEN, (_KEY,), list(map(orjson.dumps, _APPENDING)))
    if forbidden:
        raise _unfit(
            f"This Redis lacks {b', '.join(forbidden).decode()}, or its ACL does not allow that on the keys "
            "and channels rk:*. docs/hosts/recovery.md has a rule that does."
        )
    why = "Without it a restart or a failover would go unnoticed, and deal dice that players have seen. "
    with _needing("INFO within a script", why):
        replication = await connection.read(_IDENTITY, (_KEY,), ())
    if not re.search(rb"master_replid:[0-9a-fA-F]", replication):
        raise _unfit(f"This Redis gives no master_replid in INFO replication. {why}{_SEE_HOSTED}")


async def _require_wait(connection: Connection) -> None:
    if None in await connection.call_each("WAIT", 0, 1):
        raise _unfit(
            "This Redis does not allow WAIT, so no write could be confirmed. Unset ROLLKEEPER_WAIT_REPLICAS "
            f"to do without. {_SEE_HOSTED}"
        )


@contextmanager
def _needing(what: str, why: str = "") -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if is_unsupported(refusal):
            raise _unfit(f"This Redis does not allow {what}. {why}{_SEE_HOSTED}") from None
        raise


async def _require_secret(connection: Connection, secret: bytes) -> None:
    held: bytes = await connection.call("GET", keys.SECRET_FINGERPRINT) or await connection.read(
        _CLAIM, (keys.SECRET_FINGERPRINT,), (_fingerprint(secret, secrets.token_hex(8).encode()),)
    )
    if held != _fingerprint(secret, held.partition(b" ")[0]):
        raise _unfit(
            "This Redis's data was written under another server secret, and no card or token in it would "
            "match. Give this server that ROLLKEEPER_SECRET, or the keys.json that holds it: "
            "one that was made after the first was lost will not do. "
            f"If Redis holds no encounter worth keeping, delete its key {keys.SECRET_FINGERPRINT}."
        )


def _fingerprint(secret: bytes, salt: bytes) -> bytes:
    """Long enough to catch a mistake, and so short that 2^224 secrets share it."""
    return salt + b" " + hmac.digest(secret, b"rollkeeper/1 fingerprint " + salt, "sha256")[:4].hex().encode()


def _risks(server: Mapping[str, Any], replicas: int) -> Iterator[str]:
    if (policy := server.get("maxmemory_policy", "noeviction")) != "noeviction":
        yield (
            f"Redis evicts keys when it is full ({policy}), which can destroy ledgers or reset rate limits. "
            "Set `maxmemory-policy noeviction`."
        )
    if "aof_enabled" not in server:
        yield "Redis does not say whether it persists each write. Ask its provider what a crash can lose."
    elif not server["aof_enabled"]:
        yield (
            "Redis does not persist each write, so a restart loses all since its last snapshot, if any. "
            "Set `appendonly yes` and `appendfsync always`."
        )
    if server.get("role") == "slave":
        yield "This Redis is a replica, and will refuse every write. Give the primary's URL."
    elif (connected := server.get("connected_slaves", 0)) < replicas:
        yield (
            f"ROLLKEEPER_WAIT_REPLICAS is {replicas}, but a primary has {connected}. "
            "No write to it will be confirmed until it has enough."
        )


def _unfit(message: str) -> Refusal:
    return Refusal(Code.MISCONFIGURED, message)
