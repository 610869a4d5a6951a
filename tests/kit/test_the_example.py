"""docs/examples/skirmish, installed, works by every door, and its page and the kit agree with it."""

import ast
import json
import re

import pytest

from rollkeeper import kit
from tests.support.api import Api, Table, bearer
from tests.support.installing import SKIRMISH, python, serving_with, with_skirmish

PAGE = (SKIRMISH.parents[1] / "systems" / "your-own.md").read_text("utf-8")
SOURCES = [file.read_text("utf-8") for file in SKIRMISH.rglob("*") if file.suffix in (".py", ".toml")]
KNIGHT = {"name": "Knight", "side": "us", "sheet": {"might": 3, "agility": 0, "maxHp": 20}}
OGRE = {"name": "Ogre", "side": "them", "npc": True, "sheet": {"might": 7, "agility": 1, "maxHp": 777}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return with_skirmish(tmp_path_factory.mktemp("skirmish"))


@pytest.fixture(scope="module")
def api(folder, redis_url):
    with serving_with(folder, redis_url) as url:
        yield Api(url)


def test_its_own_tests_pass(folder):
    ran = python(folder, "-m", "pytest", "-p", "no:cacheprovider", "--import-mode=importlib", SKIRMISH)
    assert ran.returncode == 0, ran.stdout


def test_it_imports_only_the_kit():
    nodes = [node for file in SKIRMISH.rglob("*.py") for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    imported = {f"{n.module}.{name.name}" for n in nodes if isinstance(n, ast.ImportFrom) for name in n.names}
    imported |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    ours = {name for name in imported if name.startswith("rollkeeper")}
    assert ours
    assert [name for name in ours if not name.startswith("rollkeeper.kit")] == []


def test_the_page_shows_only_code_that_is_in_the_example():
    shown = re.findall(r"(?s)```(?:python|toml)\n(.*?)```", PAGE)
    assert shown
    assert [block for block in shown if not any(block in source for source in SOURCES)] == []


def test_the_page_lists_every_name_in_the_kit():
    table = PAGE.partition("## The kit")[2]
    assert [name for name in kit.__all__ if not re.search(rf"`{name}[`(]", table)] == []


def test_it_is_played_over_graphql_and_rest(api):
    opened = api.mutate("createSkirmishEncounter", combatants=[KNIGHT, OGRE])
    table = Table(api, opened["encounter"]["id"], {"GM": opened["token"]})
    table.send("start")
    first, second = table.state()["order"]
    command = {"trip": {"actor": first, "target": second}}
    select = "events { text ... on SkirmishTripped { fell } }"
    tripped = api.mutate(
        "sendSkirmishCommand", opened["token"], select, encounterId=table.id, command=command
    )
    assert ("fails to" in tripped["events"][0]["text"]) is not tripped["events"][0]["fell"]
    attack = {"attack": {"actor": second, "target": first}}
    sent = api.http.post(f"/v1/encounters/{table.id}/commands", json=attack, headers=bearer(opened["token"]))
    assert sent.json()["events"][0]["type"] == "attacked"
    assert "SkirmishEncounterFile" in api.http.get("/openapi.json").json()["components"]["schemas"]


def test_a_hidden_sheet_stays_hidden(api):
    table = api.open(KNIGHT, OGRE | {"hiddenSheet": True}, ruleset="skirmish")
    table.seat("Mia", "Knight")
    table.send("start")
    for actor in table.state()["order"]:
        table.send(table.query(f'choices(actor: "{actor}") {{ line }}', "GM")[0]["line"])
    assert "Knight attacks Ogre: a " in table.query("post(fromSeq: 1)", "Mia")
    assert b'"maxHp":777' in table.export("GM")
    assert b'"maxHp":777' not in table.export("Mia")
    assert b'"armorClass"' not in table.export("Mia")


def test_the_command_line_plays_its_demo_and_verifies(folder, tmp_path):
    ledger = tmp_path / "fight.jsonl"
    ran = python(folder, "-m", "rollkeeper", "demo", "--ruleset", "skirmish", "--out", ledger, "--json")
    assert json.loads(ran.stdout)["state"]["phase"] == "ended"
    assert b'"attacked"' in ledger.read_bytes()
    assert python(folder, "-m", "rollkeeper", "verify", ledger).stdout.startswith("VERIFIED")


def test_fields_may_share_their_names_with_the_lists_of_things_in_other_systems(tmp_path):
    source = with_skirmish(tmp_path) / "skirmish" / "fighter.py"
    fields = "    weapons: int = 2\n    items: tuple[str, ...] = ('rope',)\n    ammo: bool = True\n    armor:"
    source.write_text(source.read_text("utf-8").replace("    armor:", fields), "utf-8")
    assert "VERIFIED" in python(tmp_path, "-m", "rollkeeper", "demo", "--ruleset", "skirmish").stdout


@pytest.mark.parametrize(
    ("file", "right", "wrong", "said"),
    [
        ("rules.py", "    if fell:", "    kit.acting(play.game, target.name)\n    if fell:", "after a die"),
        (
            "rules.py",
            "play.roll(20, fighter.name)",
            "__import__('random').randint(1, 20)",
            "dice of their own",
        ),
        ("__init__.py", ", rules.Tripped)", ")", "List Tripped in `events`"),
        ("words.py", "@describe.register\ndef _(e: Tripped)", "def _(e: Tripped)", "Tripped has no words"),
        ("rules.py", "| None = None", "| None", "Attacked.damage needs `= None`"),
        ("rules.py", 'key = "trip"', 'key = "heal"', "Trip needs a `key`"),
        ("rules.py", '    key = "trip"', "", "Trip needs a `key`"),
        ("rules.py", '"tripped"', '"hurt"', "Tripped needs a `type`"),
        (
            "rules.py",
            "    if fell:",
            "    play.game = play.game.changing(actor.name, hpp=1)\n    if fell:",
            "no field hpp",
        ),
        ("fighter.py", "armor: kit.Count", "armor: float", "Sheet.armor cannot hold a float"),
        ("fighter.py", "def max_hp", "def most_hp", "Fighter needs a `max_hp`"),
        ("__init__.py", '{"target"', '{"foe"', "asks for `foe`"),
        ("rules.py", "toHit=-2", "toHurt=-2", "not among the system's `stats`"),
    ],
)
def test_random_play_finds_an_authors_mistake(tmp_path, file, right, wrong, said):
    source = with_skirmish(tmp_path) / "skirmish" / file
    source.write_text(source.read_text("utf-8").replace(right, wrong), "utf-8")
    ran = python(tmp_path, "-c", "from rollkeeper.kit.testing import *; play_at_random('skirmish')")
    assert (ran.returncode, said in ran.stderr) == (1, True), ran.stderr


def test_a_combatants_own_fields_are_shown_and_a_later_versions_are_refused(tmp_path, redis_url):
    package = with_skirmish(tmp_path) / "skirmish"
    added = """
class Sheet(Sheet):
    calling: enum.StrEnum("Calling", "thief monk")
    ward: typing.Annotated[kit.Count | None, kit.since(2)] = None
class Fighter(kit.Combatant):
    stress: int = 3
    second_wind: bool = True
"""
    fighter = (package / "fighter.py").read_text("utf-8").replace("\nclass Fighter(kit.Combatant):\n", added)
    (package / "fighter.py").write_text(f"import enum, typing\n{fighter}", "utf-8")
    source = (package / "__init__.py").read_text("utf-8")
    second = source[source.index("V1 = ") : source.index("VERSIONS = ")].replace(
        "V1 = kit.system(", "V2 = kit.system(version=2,"
    )
    (package / "__init__.py").write_text(f"{source}{second}VERSIONS = (V1, V2)", "utf-8")
    monk = KNIGHT | {"sheet": KNIGHT["sheet"] | {"calling": "monk"}}
    with serving_with(tmp_path, redis_url) as url:
        old, new = (Api(url).open(monk, ruleset=ruleset) for ruleset in ("skirmish/1", "skirmish"))
        new.send("correct Knight sheet.ward=2 A charm")
        assert (
            "is newer than skirmish/1"
            in old.attempt("correct Knight sheet.ward=2 A charm")["userErrors"][0]["message"]
        )
        shown = new.query('combatant(name: "Knight") { meters { label value } conditions { label } }')
    assert (shown["meters"][-1], shown["conditions"]) == (
        {"label": "Stress", "value": 3},
        [{"label": "Second wind"}],
    )
