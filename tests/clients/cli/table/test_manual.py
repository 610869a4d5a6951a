import re
import shlex
from pathlib import Path

from rollkeeper.clients.cli.table import table

MANUAL = (Path(__file__).parents[4] / "docs/game-masters/moderating.md").read_text()


def test_the_manuals_fight_plays_as_it_says(terminal):
    said = {}
    for line in "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)).splitlines():
        result = terminal.rollkeeper(*shlex.split(line)[1:])
        assert result.exit_code == 0, (line, result.output)
        said[line.removeprefix("rollkeeper ").removeprefix("table ")] = result.stdout
    assert said["post 8-"].startswith("[b]#8 (undone in #9, rolled again in #10)[/b] Joe attacks Ghoul 1")
    assert said["log --combatant Leilani --kind attack"].startswith("#11 ")
    assert "Ghoul 2 attacks Leilani" in said["explain 11"]
    assert said["verify cannery.jsonl"].startswith("VERIFIED")


def test_the_manual_names_every_subcommand():
    names = [command.name or command.callback.__name__ for command in table.registered_commands]
    assert [name for name in names if f"\n| `{name}" not in MANUAL] == []


def test_a_dispute_is_settled_as_its_page_says(terminal):
    terminal.run("new", "party.txt", "--ruleset", "nukaloha")
    terminal.run("add", "ghoul.txt", "--npc")
    terminal.run("do", "correct", "Joe", "hp=100", "wounded", "earlier")
    receipt = terminal.json("do", "attack", "Ghoul", "Joe", "Claws")["receipt"]
    page = (Path(__file__).parents[4] / "docs/players/disputes.md").read_text().replace("RECEIPT", receipt)
    for line in "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines():
        result = terminal.rollkeeper(*shlex.split(line)[1:])
        assert result.exit_code == 0, (line, result.output)
    assert "The GM upholds the dispute over entry 6." in terminal.run("explain", receipt).stdout
    assert terminal.json("show")["combatants"][0]["hp"] == 140


def test_a_party_goes_through_two_quests_as_its_page_says(terminal):
    root, said = Path(__file__).parents[4], {}
    page = (root / "docs/game-masters/party.md").read_text().replace("docs/", f"{root}/docs/")
    for line in "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines():
        said[line.removeprefix("rollkeeper table ")] = terminal.run(*shlex.split(line)[2:]).stdout
    assert "Augusta Byron gives stimpak to Hazel." in said["do give Augusta Hazel stimpak"]
    assert "savedFrom: rk1-" in Path("party.yaml").read_text()
    augusta, hazel = (combatant["sheet"] for combatant in terminal.json("show")["combatants"])
    assert (augusta["xpEarned"], augusta["weapons"][0]["ammo"], hazel["caps"]) == (109, 18, 7)
    assert "give ACTOR TARGET ITEM" in terminal.run("do", "help").stdout
