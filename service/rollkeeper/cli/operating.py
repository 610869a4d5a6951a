"""How an operator's command reaches a server's store and keys, whether or not that server is running."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from rollkeeper.cli.hosting import store_url
from rollkeeper.referee.key_file import FILE_NAME
from rollkeeper.refusal import Code, Refusal
from rollkeeper.settings import Settings
from rollkeeper.store.connection import Connection
from rollkeeper.store.private import FolderInUse, url_of

T = TypeVar("T")


def with_store(settings: Settings, work: Callable[[Connection], Awaitable[T]]) -> T:
    async def connected(url: str) -> T:
        connection = Connection(url)
        try:
            return await work(connection)
        finally:
            await connection.close()

    with _shared_store(settings) as url:
        return asyncio.run(connected(url))


@contextmanager
def _shared_store(settings: Settings) -> Iterator[str]:
    """A private Redis is the running server's if there is one, and is otherwise started for the moment."""
    folder = settings.data_dir
    if not settings.redis_url and not any((folder / name).exists() for name in (FILE_NAME, "redis.lock")):
        message = (
            f"No Rollkeeper has used the data folder {folder}. "
            "Check --data-dir, give --redis-url, or run `rollkeeper serve` there first."
        )
        raise Refusal(Code.MISCONFIGURED, message)
    with ExitStack() as stack:
        try:
            url = stack.enter_context(store_url(settings))
        except FolderInUse:
            url = url_of(folder)
        yield url
