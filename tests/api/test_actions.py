"""Actions and displays through both doors."""

import json
import random

from jsonschema import Draft202012Validator

from tests.support.casts import cast_of, each_system
from tests.support.fight import but
from tests.support.offers import given_to, line_of

PARAMETER = """name label help kind required secondary many counted most default min max maxLength within
    around { label zone x y unit } options { value label face sides } guesses { value label face sides }"""
DIFFERENCES = "differences { label before after }"
ACTION = f"id command actor label help group cost primary line {DIFFERENCES} parameters {{ {PARAMETER} }}"
SHOWN = "meters { label value max secret of } conditions { label help secret }"
COMBATANT = (
    f"name {SHOWN} place {{ label zone x y unit }} sections {{ label secret rows {{ label value help }} }}"
)


@each_system
def test_both_doors_offer_the_same_and_an_attack_comes_with_its_odds(api, system):
    table = api.open(*cast_of(system), ruleset=system)
    assert table.query("actions { id }") == []
    assert [a["line"] for a in table.query("actions { line primary }", "GM") if a["primary"]][-1] == "start"
    table.send("start")
    while not (attacks := table.query('actions(command: "attack") { id odds { actor } }', "GM")):
        table.send("skip")
    actions = table.query(f"actions {{ {ACTION} }}", "GM")
    assert table.get("/actions", "GM").json() == {"actions": actions}
    tables = [action for action in actions if action["actor"] is None]
    assert table.query(f"actions(table: true) {{ {ACTION} }}", "GM") == tables
    assert table.get("/actions?table=true", "GM").json() == {"actions": tables}
    attack = next(action for action in actions if action["id"] == attacks[0]["id"])
    assert attacks[0]["odds"] == {"actor": attack["actor"]}
    line = line_of(attack, given_to(attack, random.Random(0)))
    again = api.http.get(
        f"/v1/encounters/{table.id}/action",
        params={"line": line},
        headers={"Authorization": f"Bearer {table.tokens['GM']}"},
    ).json()
    assert (again["id"], again["odds"]["actor"]) == (attack["id"], attack["actor"])
    table.send(line)

    name = attack["actor"]
    shown = table.query(f"combatant(name: {json.dumps(name)}) {{ {COMBATANT} }}")
    assert table.get(f"/display?combatant={name}").json()["combatants"] == [shown]
    assert shown["meters"][0]["label"] == "HP"
    assert "Weapons" in [section["label"] for section in shown["sections"]]
    assert table.query(f"state {{ {SHOWN} }}")["meters"] == table.get("/display").json()["meters"]


def test_a_hidden_sheet_blanks_the_odds_and_nothing_else(api):
    pat = but(cast_of("fallout2d20")[0], items=[{"kind": "repairKit"}, {"kind": "food"}]) | {"name": "Pat"}
    hidden = pat | {"npc": True, "hiddenSheet": True}
    seen = []
    for origin in ("human", "robot"):
        friend = but(hidden, origin=origin) | {"name": "Friend"}
        table = api.open(pat, friend, hidden | {"name": "Foe", "side": "them"}, ruleset="fallout2d20/1")
        table.seat("Player", "Pat")
        table.send("start Pat")
        assert table.query('actions(command: "attack") { odds { actor } }', "Player") == [{"odds": None}]
        lines = [choice["line"] for choice in table.query('choices(actor: "Pat") { line }', "Player")]
        assert len(set(lines)) == len(lines) > 0
        seen.append((lines, table.attempt("useItem Pat food Friend", "Player")["userErrors"]))
    assert seen[0] == seen[1]

    refused = table.ask('seq action(line: "attack actor=Pat extraAmmo=9") { id }', "Player")
    assert refused["data"]["encounter"]["action"] is None
    assert refused["errors"][0]["extensions"]["field"] == "extraAmmo"


def test_a_refusal_of_notation_names_its_field(api):
    table = api.open(cast_of("d100")[0], ruleset="d100")
    for line, field in {
        "roll 2d": "notation",
        "roll 9999d6": "notation",
        "hazard targets=Ash dice=2d reason=Fire": "dice",
    }.items():
        assert [error["field"] for error in table.attempt(line)["userErrors"]] == [field]


def test_each_system_serves_schemas_that_its_sample_fits(api):
    for system in api.data("{ rulesets { name schema sheetSchema sample } }"):
        file, sheet, sample = (json.loads(system[key]) for key in ("schema", "sheetSchema", "sample"))
        Draft202012Validator(file).validate(sample)
        Draft202012Validator(sheet).validate(sample["combatants"][0]["sheet"])
        assert not Draft202012Validator(sheet).is_valid({"nonsense": 1})
        assert api.http.get(f"/v1/rulesets/{system['name']}/sheet-schema").json() == sheet
        assert api.http.get(f"/v1/rulesets/{system['name']}/schema").json() == file


def test_options_are_found_however_they_are_selected(api):
    table = api.open(*cast_of("nukaloha"))
    found = [
        api.data(
            f'{{ encounter(id: "{table.id}") {{ actions {{ {selection} }} }} }} {more}', table.tokens["GM"]
        )
        for selection, more in (
            ("p: parameters { name options { value } }", ""),
            ("p: parameters { name } ... { p: parameters { ... on Parameter { options { value } } } }", ""),
            (
                "...A",
                "fragment A on Action { p: parameters { ...B } }"
                "fragment B on Parameter { name options { value } }",
            ),
        )
    ]
    assert found[0] == found[1] == found[2]
    assert any(each["options"] for action in found[0]["actions"] for each in action["p"])
