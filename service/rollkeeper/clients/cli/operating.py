"""How an operator's command reaches a server's store and keys, whether or not that server is running."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.output import REFUSED, console, errors, print_json
from rollkeeper.ledger.signing import Keyring
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.key_file import FILE_NAME, data_folder, key_file_lost, lacks_key_file, load_keyring
from rollkeeper.referee.settings import Settings
from rollkeeper.store.checks import check_store, checked_connection, is_claimed
from rollkeeper.store.connection import Connection
from rollkeeper.store.private import FolderInUse, private_redis, url_of

T = TypeVar("T")

DataDir = Annotated[Path | None, typer.Option(help="Where the keys are kept, and the private Redis's data.")]
RedisUrl = Annotated[str | None, typer.Option(help="A Redis to use in place of a private one.")]


@contextmanager
def store_url(settings: Settings) -> Iterator[str]:
    """The Redis that the settings name, or else a private one for as long as the block lasts."""
    if settings.redis_url:
        yield settings.redis_url.get_secret_value()
        return
    with private_redis(data_folder(settings), settings.redis_memory) as url:
        yield url


def server_dependencies(settings: Settings, url: str) -> Dependencies:
    _require_keys_not_lost(settings, url)
    # A private Redis reports the loss of its own files.
    used_before = bool(settings.redis_url) and os.access(settings.data_dir / FILE_NAME, os.F_OK)
    keyring = load_keyring(settings)
    connection = checked_connection(url, keyring.secret, settings.wait_replicas, used_before)
    return Dependencies(settings, keyring, connection)


def make_keys_if_new(settings: Settings) -> None:
    if lacks_key_file(settings):
        with store_url(settings) as url:
            _require_keys_not_lost(settings, url)
            load_keyring(settings)
        file = (settings.data_dir / FILE_NAME).resolve()
        errors.print(
            f"There were no keys, so new ones were made. Copy {file} to a safe place now.", style="yellow"
        )


def _require_keys_not_lost(settings: Settings, url: str) -> None:
    """A key file is made only for a Redis that no server has used."""
    # Asked again, since another first start may have made the file and claimed Redis meanwhile.
    if lacks_key_file(settings) and is_claimed(url) and lacks_key_file(settings):
        raise key_file_lost(settings)


def existing_keyring(settings: Settings) -> Keyring:
    """Only `serve` and `restore` make a key file."""
    file = settings.data_dir / FILE_NAME
    if not (settings.secret and settings.signing_keys) and not os.access(file, os.R_OK):
        message = (
            f"There is no {FILE_NAME} that can be read in {settings.data_dir}. "
            "Check --data-dir, or set both ROLLKEEPER_SECRET and ROLLKEEPER_SIGNING_KEYS."
        )
        raise Refusal(Code.MISCONFIGURED, message)
    return load_keyring(settings)


def with_dependencies(
    settings: Settings, work: Callable[[Dependencies], Awaitable[T]], anew: bool = False
) -> T:
    keyring = existing_keyring(settings)

    async def checked(connection: Connection) -> T:
        await check_store(connection, keyring.secret)
        return await work(Dependencies(settings, keyring, connection))

    return with_store(settings, checked, anew)


def with_store(settings: Settings, work: Callable[[Connection], Awaitable[T]], anew: bool = False) -> T:
    """`anew` allows a data folder that no server has used."""

    async def connected(url: str) -> T:
        connection = Connection(url, settings.wait_replicas)
        try:
            return await work(connection)
        finally:
            await connection.close()

    with _shared_store(settings, anew) as url:
        return asyncio.run(connected(url))


def report(result: Json, summary: str, failed: Mapping[str, str], as_json: bool) -> None:
    """Of work on many encounters. `failed` says why each of some was passed over."""
    if as_json:
        print_json(result | {"failed": [{"encounter": e, "message": why} for e, why in failed.items()]})
    else:
        console.print(summary)
        for encounter, why in failed.items():
            errors.print(f"Passed over {encounter}: {why}", style="red")
    if failed:
        raise typer.Exit(REFUSED)


@contextmanager
def _shared_store(settings: Settings, anew: bool) -> Iterator[str]:
    """A private Redis is the running server's if there is one, and is otherwise started for the moment."""
    folder = settings.data_dir
    # Keys alone do not count: their server uses another Redis, and a backup of this one would be empty.
    if not (settings.redis_url or anew or os.access(folder / "redis.lock", os.R_OK)):
        message = (
            f"There is no private Redis's data that can be read in {folder}. "
            "Check --data-dir, give --redis-url, or run `rollkeeper serve` there first."
        )
        raise Refusal(Code.MISCONFIGURED, message)
    with ExitStack() as stack:
        try:
            url = stack.enter_context(store_url(settings))
        except FolderInUse:
            url = url_of(folder)
        yield url
