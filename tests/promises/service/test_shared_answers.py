"""Subscribers share answers, and yet each gets just what they would have been told alone."""

import asyncio
import json
import random
from contextlib import ExitStack

import pytest
from graphql import ExecutionResult, GraphQLError

from rollkeeper.api.graphql.schema import schema
from rollkeeper.api.graphql.sharing import ALIKE, SharedAnswers
from tests.support.casts import each_system
from tests.support.following import over_sse, over_websocket
from tests.support.markers import STAT, WORD, marked_cast, markers_in
from tests.support.servers import new_client_key

_INNER = {
    "events": "{ type text }",
    "publicEvents": "{ type text }",
    "draws": "{ face }",
    "state": """{ secrets { entry name } seats { name externalId }
        combatants { name hp maxHp meters { label value secret } sections { rows { label value } } } }""",
}


def alike(kind, *without):
    return " ".join(f"{name} {_INNER.get(name, '')}" for name in sorted(ALIKE[kind] - set(without)))


def following(entry):
    return f"""subscription($id: ID!, $after: Int!, $seat: String) {{
        entries(encounterId: $id, after: $after, asSeat: $seat) {{ {entry} }} }}"""


# Shared by kind of viewer, by seat, and not at all.
ENTRIES = [
    f"{alike('Entry', 'encounter')} encounter {{ {alike('Encounter')} {more} }}"
    for more in ("", "viewerSeat", "help { key } externalId")
]


@pytest.fixture(scope="module")
def client_keys(redis_url):
    return [new_client_key(redis_url, name) for name in ("sharing-owner", "sharing-stranger")]


@each_system
def test_every_viewer_is_sent_what_a_query_of_their_own_would_answer(api, client_keys, system):
    cast, chance, (owner, stranger) = marked_cast(system), random.Random(system), client_keys
    file = json.dumps({"ruleset": system, "combatants": cast})
    opened = api.mutate("createEncounterFromFile", owner, file=file, externalId=system)
    encounter, gm = opened["encounter"]["id"], opened["token"]

    def send(line, token=gm, **params):
        reply = api.mutate("sendLine", token, encounterId=encounter, line=line, **params)
        assert reply["userErrors"] == []
        return reply

    mia = send(f"addSeat Mia {json.dumps(cast[0]['name'])}")["token"]
    kai = send("addSeat Kai", owner, asSeat="GM", externalId="kai-elsewhere")["token"]
    last = send("addSeat Deputy gm=yes")
    players = [(mia, None), (kai, None), (None, None), (stranger, None), (owner, None), (owner, "Mia")]
    viewers = [*players, (gm, None), (last["token"], None), (owner, "GM")]
    with ExitStack() as stack:
        watching = [(entry, token, seat) for entry in ENTRIES for token, seat in viewers]
        # Whoever comes first works the answer out.
        chance.shuffle(watching)
        streams = [
            stack.enter_context(
                chance.choice((over_websocket, over_sse))(
                    api, following(entry), token, id=encounter, after=last["seq"], seat=seat
                )
            )
            for entry, token, seat in watching
        ]
        for line in (
            f"roll 1d6+{STAT} label={WORD} secret=yes",
            "damage Boss 1 A trap",
            "start",
            "reveal all=yes",
        ):
            seq, seen = send(line)["seq"], {True: [], False: []}
            for (entry, token, seat), stream in zip(watching, streams, strict=True):
                query = f"""query($id: ID!, $seat: String) {{
                    encounter(id: $id, asSeat: $seat) {{ entry(seq: {seq}) {{ {entry} }} }} }}"""
                while (pushed := stream.next())["seq"] < seq:
                    pass
                assert pushed == api.data(query, token, id=encounter, seat=seat)["entry"]
                seen[(token, seat) in players] += markers_in(json.dumps(pushed))
            assert seen[False]
            assert bool(seen[True]) == line.startswith("reveal")


def test_no_field_that_is_shared_takes_an_argument_since_variables_are_no_part_of_the_key():
    fields = (schema._schema.get_type(kind).fields[name] for kind, names in ALIKE.items() for name in names)
    assert not any(field.args for field in fields)


def test_a_directives_variable_keeps_two_subscribers_apart(api):
    table = api.open()
    query = """subscription($id: ID!, $more: Boolean!) {
        entries(encounterId: $id, after: 0) { seq kind @include(if: $more) } }"""
    for more in (True, False):
        with over_websocket(api, query, id=table.id, more=more) as stream:
            assert ("kind" in stream.next()) == more


def test_an_entry_that_is_followed_again_after_a_reveal_is_open(api):
    table = api.open()
    seq = table.send("roll 1d6 secret=yes")["seq"]
    for sealed, then in ((True, "reveal all=yes"), (False, "roll 1d6")):
        with over_websocket(api, following("sealed"), id=table.id, after=seq - 1) as stream:
            assert stream.next() == {"sealed": sealed}
        table.send(then)


@pytest.mark.parametrize(("first", "works"), [("answers", 1), ("fails", 2), ("leaves", 2), ("stalls", 2)])
def test_an_answer_is_worked_out_once_unless_its_first_asker_fails_leaves_or_stalls(first, works):
    shared, begun = SharedAnswers(), []

    async def work():
        begun.append(1)
        await asyncio.sleep(1 if len(begun) == 1 and first == "stalls" else 0)
        if len(begun) == 1 and first == "leaves":
            raise asyncio.CancelledError
        failed = len(begun) == 1 and first == "fails"
        return ExecutionResult({"seq": 1}, [GraphQLError("Too fast.")] if failed else None)

    async def ask_at_once():
        return await asyncio.gather(*(shared.get("key", work) for _ in range(5)), return_exceptions=True)

    _, *others = asyncio.run(ask_at_once())
    assert [each.errors for each in others] == [None] * 4
    assert len(begun) == works
