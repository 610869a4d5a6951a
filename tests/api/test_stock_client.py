"""`gql`, which checks each document and its variables against the schema that it fetched."""

import asyncio
from contextlib import aclosing
from importlib.resources import files

import pytest
import yaml
from gql import Client, GraphQLRequest
from gql.transport.httpx import HTTPXTransport
from gql.transport.websockets import WebsocketsTransport

from rollkeeper.rules.registry import newest_rulesets
from tests.support.api import bearer

STATE = "encounter { id state { phase waitingFor combatants { name side status } } }"
CHOICES = """query($id: ID!, $actor: String!) {
  encounter(id: $id) { choices(actor: $actor, kind: "attack") { using target } }
}"""


@pytest.fixture(scope="module")
def session(api):
    transport = HTTPXTransport(f"{api.url}/graphql", trust_env=False, timeout=30)
    with Client(transport=transport, fetch_schema_from_transport=True, serialize_variables=True) as session:
        yield session


def run(session, document, token=None, **variables):
    request = GraphQLRequest(document, variable_values=variables)
    (value,) = session.execute(request, extra_args={"headers": bearer(token)}).values()
    return value


def mutate(session, name, token=None, **given):
    selection = f"userErrors {{ code message }} token {STATE}"
    document = f"mutation($i: {name[0].upper()}{name[1:]}Input!) {{ {name}(input: $i) {{ {selection} }} }}"
    payload = run(session, document, token, i=given)
    assert payload["userErrors"] == []
    return payload


def next_command(session, encounter, token):
    """Whoever is awaited attacks an enemy who still stands, or else ends their turn."""
    actor, everyone = encounter["state"]["waitingFor"][0], encounter["state"]["combatants"]
    side = next(combatant["side"] for combatant in everyone if combatant["name"] == actor)
    enemies = [c["name"] for c in everyone if c["side"] != side and c["status"] == "active"]
    for choice in run(session, CHOICES, token, id=encounter["id"], actor=actor)["choices"]:
        if choice["target"] in enemies:
            return {"attack": {"actor": actor, "target": choice["target"], "weapon": choice["using"]}}
    return {"endTurn": {"actor": actor}}


@pytest.mark.parametrize("ruleset", newest_rulesets(), ids=lambda ruleset: ruleset.name)
def test_it_plays_a_fight_to_its_end_through_the_typed_mutations(session, ruleset):
    cast = yaml.safe_load((files(f"rollkeeper.systems.{ruleset.name}") / "demo.yaml").read_text())[
        "combatants"
    ]
    duel = [cast[0], cast[-1] | {"count": 1}]
    opened = mutate(session, f"create{ruleset.prefix}Encounter", combatants=duel)
    token, encounter, command = opened["token"], opened["encounter"], {"start": {}}
    for _ in range(500):
        sent = {"encounterId": encounter["id"], "command": command}
        encounter = mutate(session, f"send{ruleset.prefix}Command", token, **sent)["encounter"]
        if encounter["state"]["phase"] == "ended":
            break
        command = next_command(session, encounter, token)
    assert encounter["state"]["phase"] == "ended"
    assert [combatant["status"] for combatant in encounter["state"]["combatants"]].count("active") <= 1


def test_it_follows_an_encounter_over_a_websocket(api):
    table = api.open(private=True)
    url = api.url.replace("http", "ws", 1) + "/graphql"
    transport = WebsocketsTransport(
        url, init_payload=bearer(table.tokens["GM"]), connect_args={"proxy": None}
    )
    document = "subscription($id: ID!) { entries(encounterId: $id, after: 0) { kind } }"

    async def kinds():
        async with Client(transport=transport) as session:
            request = GraphQLRequest(document, variable_values={"id": table.id})
            async with aclosing(session.subscribe(request)) as updates:
                first = await anext(updates)
                table.send("roll d20")
                return [update["entries"]["kind"] for update in (first, await anext(updates))]

    assert asyncio.run(kinds()) == ["open", "roll"]
