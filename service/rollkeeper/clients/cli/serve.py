"""`rollkeeper serve`."""

from typing import Annotated

import typer

from rollkeeper.api.health import metrics_apart
from rollkeeper.api.logs import Log
from rollkeeper.api.observing import Observed
from rollkeeper.api.server import Server, listen, url_of
from rollkeeper.api.vetting import set_aside_unfit_systems
from rollkeeper.clients.cli.operating import DataDir, RedisUrl, server_dependencies, store_url
from rollkeeper.clients.cli.output import AsJson, console, print_json, refusals
from rollkeeper.referee import Referee
from rollkeeper.referee.settings import load_settings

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
        with log.kept(), store_url(settings) as store, listen(settings.host, settings.port) as listening:
            set_aside_unfit_systems()
            # Importing this builds the schema from the systems that are left.
            from rollkeeper.api.app import application

            referee = Referee(server_dependencies(settings, store))
            url = url_of(listening)
            app = Observed(application(referee), log)
            with metrics_apart(referee):
                Server(app, referee, lambda: _announce(url, referee.public_keys[0], as_json)).run([listening])


def _announce(url: str, key: str, as_json: bool) -> None:
    if as_json:
        print_json({"url": url, "key": key})
        return
    console.print(f"Rollkeeper is at {url}", style="bold")
    console.print(f"It signs with the key {key}")
    console.print(f"Explore the API at {url}/graphql, or open a first encounter:\n")
    console.print(_FIRST_REQUEST.format(url=url))
    console.print("\nCtrl-C stops it.")
