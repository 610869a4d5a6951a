"""`rollkeeper clients`: the keys by which bots are known."""

from collections import Counter
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from rollkeeper.clients.cli.operating import DataDir, RedisUrl, with_store
from rollkeeper.clients.cli.output import AsJson, print_result, refusals
from rollkeeper.referee.settings import load_settings
from rollkeeper.store.clients import Clients

T = TypeVar("T")
ClientName = Annotated[str, typer.Argument(help="The client's name, such as discord-bot.")]

clients = typer.Typer(help="Make, list and revoke the keys by which bots are known.", no_args_is_help=True)


@clients.command()
def add(
    name: ClientName, data_dir: DataDir = None, redis_url: RedisUrl = None, as_json: AsJson = False
) -> None:
    """Make a key, which is shown this once. A second key for a name reaches the same encounters."""
    with refusals(as_json):
        key = _with_clients(data_dir, redis_url, lambda known: known.add(name))
    note = f"The key of {name}. It cannot be shown again:"
    print_result(as_json, {"name": name, "key": key}, key, note)


@clients.command("list")
def list_(data_dir: DataDir = None, redis_url: RedisUrl = None, as_json: AsJson = False) -> None:
    """List the clients, and how many keys each has."""
    with refusals(as_json):
        held = sorted(Counter(_with_clients(data_dir, redis_url, lambda known: known.all()).values()).items())
    lines = [f"{name}: {_keys(count)}" for name, count in held]
    text = "\n".join(lines) or "There are no clients. `rollkeeper clients add NAME` makes one."
    print_result(as_json, {"clients": [{"name": name, "keys": count} for name, count in held]}, text)


@clients.command()
def revoke(
    name: ClientName, data_dir: DataDir = None, redis_url: RedisUrl = None, as_json: AsJson = False
) -> None:
    """Make all of a client's keys stop working. Its encounters stay, and a new key reaches them."""
    with refusals(as_json):
        count = _with_clients(data_dir, redis_url, lambda known: known.revoke(name))
    print_result(as_json, {"name": name, "revoked": count}, f"Revoked {_keys(count)} of {name}.")


def _with_clients(data_dir: Path | None, redis_url: str | None, work: Callable[[Clients], Awaitable[T]]) -> T:
    settings = load_settings(data_dir=data_dir, redis_url=redis_url)
    return with_store(settings, lambda connection: work(Clients(connection)))


def _keys(count: int) -> str:
    return "1 key" if count == 1 else f"{count} keys"
