"""`rollkeeper serve`."""

import logging
from contextlib import ExitStack, nullcontext
from typing import Annotated

import typer

from rollkeeper.api.addresses import addresses_for
from rollkeeper.api.health import metrics_apart
from rollkeeper.api.logs import Log
from rollkeeper.api.observing import Observed
from rollkeeper.api.server import Server, listen, url_of
from rollkeeper.api.vetting import set_aside_unfit_systems
from rollkeeper.clients.cli.daily_backup import DailyBackup
from rollkeeper.clients.cli.operating import DataDir, RedisUrl, server_dependencies, store_url
from rollkeeper.clients.cli.output import AsJson, console, print_json, refusals
from rollkeeper.referee import Referee
from rollkeeper.referee.key_file import FILE_NAME, lacks_key_file
from rollkeeper.referee.settings import Settings, load_settings

_FIRST_REQUEST = """curl {url}/graphql -H 'Content-Type: application/json' -d \
'{{"query": "mutation {{ createNukalohaEncounter(input: {{}}) {{ token encounter {{ id }} }} }}"}}'"""


def serve(
    port: Annotated[int | None, typer.Option(help="0 takes any free port. Default: 8020.")] = None,
    host: Annotated[str | None, typer.Option(help="The address to listen on. Default: loopback.")] = None,
    data_dir: DataDir = None,
    redis_url: RedisUrl = None,
    as_json: AsJson = False,
) -> None:
    """Run the service until Ctrl-C. Other settings come from ROLLKEEPER_* variables."""
    with refusals(as_json):
        settings = load_settings(port=port, host=host, data_dir=data_dir, redis_url=redis_url)
        log = Log(settings.log_level)
        with log.kept(), store_url(settings) as store, ExitStack() as sockets:
            set_aside_unfit_systems()
            # Importing this builds the schema from the systems that are left.
            from rollkeeper.api.app import application

            # No sooner, or a command could wait out that import, and land after its sender had given up.
            listening = sockets.enter_context(listen(settings.host, settings.port))
            advice = _what_to_copy(settings) if lacks_key_file(settings) else None
            referee = Referee(server_dependencies(settings, store))
            key = referee.public_keys[0]
            url, addresses = url_of(listening), addresses_for(settings, listening.getsockname()[1])
            app = Observed(application(referee), log)
            backups = nullcontext() if settings.redis_url else DailyBackup(settings, key).running()
            with metrics_apart(referee), backups:
                Server(app, referee, lambda: _announce(url, addresses, key, advice, as_json)).run([listening])


def _what_to_copy(settings: Settings) -> str:
    backups = (
        "Take backups with `rollkeeper backup FILE`."
        if settings.redis_url
        else f"A backup goes into {settings.backup_folder.resolve()} each day. Copy those off this disk too, "
        "or point ROLLKEEPER_BACKUP_DIR at another."
    )
    return (
        f"This is the first start. Copy {(settings.data_dir / FILE_NAME).resolve()} to a safe place now: "
        f"without it, a restored fight can be read but not played on. {backups}"
    )


def _announce(url: str, addresses: list[str], key: str, advice: str | None, as_json: bool) -> None:
    if as_json:
        if advice:
            logging.getLogger(__name__).info("%s", advice)
        print_json({"url": url, "addresses": addresses, "key": key})
        return
    console.print(f"Rollkeeper is at {url}", style="bold")
    if addresses:
        console.print(
            f"Other devices reach it at {' or '.join(addresses)}, which invitations use.", style="bold"
        )
    console.print(f"It signs with the key {key}")
    console.print(f"Explore the API at {url}/graphql, or open a first encounter:\n")
    console.print(_FIRST_REQUEST.format(url=url))
    if advice:
        console.print(f"\n{advice}", style="yellow")
    console.print("\nCtrl-C stops it.")
