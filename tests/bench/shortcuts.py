"""What the GraphQL shortcuts save: CPU time in this process, without it against with it."""

import asyncio
import json
import runpy
import time
from pathlib import Path
from unittest import mock

import graphql

from rollkeeper.api.graphql import shortcuts
from rollkeeper.api.graphql.schema import schema
from rollkeeper.api.graphql.view import GraphQLView
from rollkeeper.referee import Referee
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.settings import Settings
from rollkeeper.store.connection import Connection
from tests.bench.fights import Fight
from tests.support.selections import members_of
from tests.support.servers import KEYRING

SYSTEM = "nukaloha"
# The two sides take many short turns, so that whatever else the machine does falls on both alike.
TURNS_A_ROUND = 20


def savings(stage):
    asyncio.run(_measure(stage))


async def _measure(stage):
    deps = Dependencies(Settings(rate_limit=False), KEYRING, Connection(stage.redis_url))
    view, fight, stock = GraphQLView(Referee(deps)), Fight(stage.api, SYSTEM), _schema_without_shortcuts()
    for what, work in _requests(view, fight).items():
        await _round(work, view, stock)
        rounds = [await _round(work, view, stock) for _ in range(stage.rounds)]
        stage.compare(f"CPU for {what}, without the shortcuts", *zip(*rounds, strict=True), "ms")
    await deps.connection.close()


def _requests(view, fight):
    table = fight.table

    def attack(events):
        query = f"""mutation($input: SendNukalohaCommandInput!) {{
            sendNukalohaCommand(input: $input) {{ userErrors {{ code }} seq receipt events {{ {events} }} }}
        }}"""

        async def work():
            given = {"encounterId": table.id, "command": next(fight.commands)[0]}
            assert (await _post(view, table, query, input=given))["sendNukalohaCommand"]["seq"]

        return work

    def read(selection):
        return lambda: _post(view, table, f'{{ encounter(id: "{table.id}") {{ {selection} }} }}')

    typed = members_of(schema._schema, "Event", without=("text", "headline", "routine"))["NukalohaAttacked"]
    return {
        "an attack as text": attack("type text"),
        "an attack typed": attack(typed),
        "a state": read("state { combatants { name side hp maxHp status } }"),
        "a page": read("ledger(last: 20) { nodes { seq time seat kind receipt events { type text } } }"),
    }


async def _round(work, view, stock):
    spent = [0, 0]
    for _ in range(TURNS_A_ROUND):
        for side, served in enumerate((stock, schema)):
            view.schema, started = served, time.process_time()
            await work()
            spent[side] += (time.process_time() - started) * 1000 / TURNS_A_ROUND
    return spent


def _schema_without_shortcuts():
    def only_what_is_needed(built):
        for kind in filter(graphql.is_object_type, built.type_map.values()):
            kind.is_type_of = None

    with mock.patch.object(shortcuts, "take_shortcuts", only_what_is_needed):
        return runpy.run_path(Path(shortcuts.__file__).with_name("schema.py"))["schema"]


async def _post(app, table, query, **variables):
    bearer = f"Bearer {table.tokens['GM']}".encode()
    headers = [(b"content-type", b"application/json"), (b"authorization", bearer)]
    scope = {"type": "http", "method": "POST", "path": "/graphql", "query_string": b"", "headers": headers}
    sent = []

    async def receive():
        return {"type": "http.request", "body": json.dumps({"query": query, "variables": variables}).encode()}

    async def send(message):
        sent.append(message)

    await app(scope, receive, send)
    answer = json.loads(sent[-1]["body"])
    assert "errors" not in answer, answer
    return answer["data"]
