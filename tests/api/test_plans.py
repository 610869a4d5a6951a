"""Plans are only a quicker way to the answer that graphql-core and Strawberry give."""

import asyncio
import json
import random
import time
from contextlib import asynccontextmanager

import graphql
import pytest

from rollkeeper.api.graphql import execution, plans
from rollkeeper.api.graphql.context import Context
from rollkeeper.api.graphql.schema import schema
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee import Reader, Referee
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.settings import Settings
from rollkeeper.store.connection import Connection
from tests.support.casts import each_system
from tests.support.markers import marked_cast
from tests.support.selections import every_field, members_of
from tests.support.servers import KEYRING

CORE = schema._schema
MIXED = """query($id: ID!, $yes: Boolean! = true) { encounter(id: $id) {
    __typename a: title ...Head seq @skip(if: $yes) hash @include(if: $yes)
    state { __typename round combatants { name } combatants { hp ... on Combatant { n: name } } deadline }
    ledger(last: 3) { edges { cursor node { time later { seq } encounter { viewerSeat externalId } } } }
} } fragment Head on Encounter { state { phase seats { id name @skip(if: $yes) } } }"""


def about(selection):
    return f"query($id: ID!) {{ encounter(id: $id) {{ {selection} }} }}"


def documents(table):
    yield MIXED
    state = table.query("state { __typename }")["__typename"]
    states = members_of(CORE, "State", without=("combatants",))
    yield about(f"state {{ {states[state]} }}")
    combatant = table.query("state { combatants { __typename } }")["combatants"][0]["__typename"]
    yield about(f"state {{ combatants {{ {members_of(CORE, 'Combatant')[combatant]} }} }}")
    entry = every_field(CORE, CORE.get_type("Entry"), without=("events", "later", "encounter"))
    yield about(f"ledger {{ nodes {entry} }}")
    events = members_of(CORE, "Event")
    nodes = table.query("ledger { nodes { events { __typename } } }", "GM")["nodes"]
    for kind in sorted({event["__typename"] for node in nodes for event in node["events"]}):
        yield about(f"ledger(last: 20) {{ nodes {{ events {{ type {events[kind]} }} }} }}")
    yield about(f"actions {every_field(CORE, CORE.get_type('Action'), without=('odds',))}")


@asynccontextmanager
async def answering(redis_url, table, seat):
    """A function that gives a document's answer, having checked that the stock executor gives the same."""
    deps = Dependencies(Settings(rate_limit=False), KEYRING, Connection(redis_url))
    token = table.tokens.get(seat)
    given = {
        "context_value": Context(Referee(deps), token and f"Bearer {token}"),
        "variable_values": {"id": table.id},
    }

    async def answer(document):
        ours, stock = [
            (await graphql.execute(CORE, graphql.parse(document), executor_class=kind, **given)).formatted
            for kind in (execution.BoundedExecutor, None)
        ]
        # As text, so that the order of fields and 1 against 1.0 count too.
        assert json.dumps(ours) == json.dumps(stock)
        return ours

    try:
        yield answer
    finally:
        await deps.connection.close()


def answers(redis_url, table, seat, *asked):
    async def ask():
        async with answering(redis_url, table, seat) as answer:
            return [await answer(document) for document in asked]

    return asyncio.run(ask())


def fought(api, system):
    cast, chance = marked_cast(system), random.Random(1)
    table = api.open(*cast, ruleset=system)
    table.seat("Mia", cast[0]["name"])
    table.send("start")
    for _ in range(8):
        if awaited := table.state()["waitingFor"]:
            choices = table.query(f"choices(actor: {json.dumps(awaited[0])}) {{ kind line }}", "GM")
            table.send(chance.choice([c for c in choices if c["kind"] == "attack"] or choices)["line"])
    return table


@pytest.fixture(scope="module")
def table(api):
    return fought(api, "nukaloha")


@each_system
def test_every_field_is_answered_as_the_stock_executor_answers_it(api, redis_url, system):
    table = fought(api, system)
    asked = list(documents(table))
    for seat in ("GM", "Mia"):
        assert not [each for each in answers(redis_url, table, seat, *asked) if "errors" in each]


def _refusing(_):
    raise Refusal(Code.HIDDEN, "No.")


@pytest.mark.parametrize(
    "fault",
    [
        _refusing,
        lambda _: None,
        lambda reader: reader.sight.state().but(round="many"),
        lambda reader: reader.sight.state().but(phase=None),
        lambda reader: reader.sight.state().but(seats="Mia"),
        lambda reader: reader.sight.state().but(combatants=(None,)),
    ],
)
def test_an_error_has_the_same_words_and_path_and_nulls_the_same_field(redis_url, table, monkeypatch, fault):
    monkeypatch.setattr(Reader, "state", fault)
    (answer,) = answers(redis_url, table, "GM", MIXED)
    assert answer["errors"][0]["path"][:2] == ["encounter", "state"]


def test_a_plan_counts_what_the_executor_would_count(redis_url, table, monkeypatch):
    counts = [execution._Spent(), execution._Spent()]
    monkeypatch.setattr(execution, "_Spent", iter(counts).__next__)
    document = about("state { order combatants { name meters { label } } } ledger { nodes { json } }")
    answers(redis_url, table, "GM", document)
    monkeypatch.setattr(plans.Plans, "_run", lambda *_: None)
    answers(redis_url, table, "GM", document)
    planned, unplanned = ((each.values, each.characters) for each in counts)
    assert planned == unplanned


def test_a_plan_that_takes_long_gives_way_to_the_executor_which_can_pause(redis_url, table, monkeypatch):
    state, reads = Reader.state, []

    def slowly(reader):
        reads.append(until := time.thread_time() + 2 * plans._LONGEST_SECONDS)
        while time.thread_time() < until:
            pass
        return state(reader)

    monkeypatch.setattr(Reader, "state", slowly)
    answers(
        redis_url,
        table,
        "GM",
        about("entry(seq: 1) { encounter { a: state { round } b: state { round } c: state { round } } }"),
    )
    # The plan for `encounter` gave up before the third. Then each executor read all three.
    assert len(reads) == 2 + 3 + 3
