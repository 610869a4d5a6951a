"""What the host's subcommands share: their flags, and a way to the store."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rollkeeper.referee.settings import Settings

DataDir = Annotated[Path | None, typer.Option(help="Where the keys are kept, and the private Redis's data.")]
RedisUrl = Annotated[str | None, typer.Option(help="A Redis to use in place of a private one.")]


@contextmanager
def store_url(settings: "Settings") -> Iterator[str]:
    """The Redis that the settings name, or else a private one for as long as the block lasts."""
    from rollkeeper.referee.key_file import data_folder
    from rollkeeper.store.private import private_redis

    if settings.redis_url:
        yield settings.redis_url.get_secret_value()
        return
    with private_redis(data_folder(settings)) as url:
        yield url
