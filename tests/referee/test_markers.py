"""Markers are planted in secrets, and all that a player or a spectator can fetch is searched for them."""

import json
import random

import pytest

from rollkeeper.api.graphql.schema import schema
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.choices import check
from rollkeeper.rules.secrecy.sight import Sight
from tests.support.api import bearer
from tests.support.casts import each_system
from tests.support.host import Host
from tests.support.markers import STAT, WORD, marked_cast, markers_in
from tests.support.random_play import candidates, random_command
from tests.support.selections import members_of

# Looting moves a hidden sheet's gear onto a player's own, and the clock's figures could pass for markers.
LEFT_OUT = {"reveal", "loot", "join", "changeOptions"}


def told_of(attempt, sight):
    try:
        check(sight.encounter, attempt, sight.encounter.register.seat("Mia"))
    except Refusal as refusal:
        return sight.refusal(refusal).message
    return ""


@each_system
@pytest.mark.parametrize("seed", range(3))
def test_no_state_summary_or_refusal_holds_a_marker_whatever_is_played(system, seed):
    cast, chance = marked_cast(system), random.Random(seed)
    host, player = Host(*cast, ruleset=system, seed=seed, options={"turnSeconds": 0}), cast[0]["name"]
    host.send({"addSeat": {"name": "Mia", "combatants": [player]}})
    for _ in range(120):
        command = random_command(host.encounter, chance, cast)
        if command.key not in LEFT_OUT:
            try:
                host.send(command)
            except Refusal:
                continue
        encounter = host.encounter
        sight = Sight(encounter, gm=False)
        assert markers_in(sight.state().model_dump_json()) == []
        for attempt in candidates(encounter, player):
            assert markers_in(told_of(attempt, sight)) == []
    for line in host.lines(gm=False):
        assert markers_in(line) == [], line
    assert markers_in(host.lines(gm=True))


def everything(interface):
    return list(members_of(schema._schema, interface).values())


ENTRY = "seq seat kind line sealed json draws { face by } post(format: plain)"


@each_system
def test_nothing_that_a_player_or_a_spectator_can_fetch_holds_a_marker(api, system):
    cast, chance = marked_cast(system), random.Random(1)
    table, player = api.open(*cast, ruleset=system), cast[0]["name"]
    table.seat("Mia", player)
    weapon = cast[0]["sheet"]["weapons"][0]["name"]
    attack = json.dumps({"attack": {"actor": player, "target": "Boss", "weapon": weapon}})
    told = [table.send({"roll": {"notation": f"1d6+{STAT}", "label": f"{WORD} trap", "secret": True}}, "Mia")]
    table.send("start")
    for _ in range(12):
        if not (awaited := table.state()["waitingFor"]):
            break
        choices = table.query(f"choices(actor: {json.dumps(awaited[0])}) {{ kind line }}", "GM")
        line = chance.choice([c for c in choices if c["kind"] == "attack"] or choices)["line"]
        told.append(table.attempt(line, "Mia") if awaited[0] == player else table.send(line) and None)
    table.send({"correct": {"name": "Boss", "hp": 750_001, "reason": f"The {WORD} curse"}})
    table.send("end It flees")
    table.send("correct Boss status=dead It dies of its wounds")
    for line in (
        "attack Boss Zyxling",
        "reveal Zyxling",
        "roll 1d6 actor=Zyxling",
        'useItem Boss "Zyx salve"',
    ):
        told.append(table.attempt(line, "Mia"))
    told.append(table.attempt({"loot": {"actor": player, "from": "Boss", "items": ["Zyx claw"]}}, "Mia"))
    last = table.query("seq")

    def fetched_by(seat):
        yield from (table.export(seat).decode(), table.state(seat))
        yield [table.query(f"state {{ {member} }}", seat) for member in everything("State")]
        members = everything("Event")
        for at in range(0, len(members), 20):
            yield table.query(
                f"ledger(first: {last}) {{ nodes {{ events {{ {' '.join(members[at : at + 20])} }} }} }}",
                seat,
            )
        yield table.query(f"ledger {{ nodes {{ {ENTRY} }} }}", seat)
        yield [table.query(f"explain(seq: {seq}) {{ text rules }}", seat) for seq in range(1, last + 1)]
        yield table.query("fairness { text }", seat)
        yield table.query(f'ledger(combatant: "{WORD}ling") {{ nodes {{ seq }} }}', seat)["nodes"] and WORD
        for question in ('choices(actor: "Boss") { line }', 'choices(actor: "Zyxling") { line }'):
            yield table.ask(question, seat)
        yield table.ask('fairness(combatant: "Zyxling") { text }', seat)
        yield table.ask(f"odds(attack: {{line: {json.dumps(attack)}}}) {{ drop {{ percent }} }}", seat)
        yield followed(table, seat, last)

    assert markers_in(told) == []
    for seat in (None, "Mia"):
        assert [markers_in(part) for part in fetched_by(seat) if markers_in(part)] == []
        odds = table.ask(f"odds(attack: {{line: {json.dumps(attack)}}}) {{ drop {{ percent }} }}", seat)
        assert odds["errors"][0]["extensions"]["code"] == "HIDDEN"
    # The same search does find them in what the GM fetches.
    assert sum(bool(markers_in(part)) for part in fetched_by("GM")) >= 7


def followed(table, seat, last):
    query = f'subscription {{ entries(encounterId: "{table.id}", after: 0) {{ {ENTRY} events {{ text }} }} }}'
    headers = {"Accept": "text/event-stream"} | bearer(table.tokens.get(seat))
    with table.api.http.stream("POST", "/graphql", json={"query": query}, headers=headers) as response:
        lines = (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data: {"))
        return [next(lines)["data"] for _ in range(last)]
