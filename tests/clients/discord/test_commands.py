"""The slash commands, and who is told what."""

import json
import re
from pathlib import Path

from rollkeeper.ledger.verifier import verify
from tests.support.api import Table
from tests.support.discord.running import SITE, Room
from tests.support.nukaloha import ghoul, joe
from tests.support.servers import eventually

EXAMPLES = Path(__file__).parents[3] / "docs/examples"
GHOUL = (EXAMPLES / "ghoul.txt").read_text()


def seat_behind(room, reply):
    encounter, token = re.search(rf"<{SITE}/t/(\w+)#(\w+)>", reply.text).groups()
    return Table(room.bot.api, encounter, {"me": token}).query("viewerSeat", "me")


def test_a_roll_needs_no_fight_and_its_receipt_verifies(room):
    assert room.kai.slash("roll", dice="2d6+3 stealth").text == "Done, as entry #3."
    rolls = room.find("/rolls")
    room.settle(rolls)
    (post,) = room.messages
    assert "stealth" in post["content"]
    assert "Sent by Kai" in post["content"]
    assert verify(rolls.export(), receipts=[post["content"]]).ok
    assert "no fight is open" in room.kai.slash("roll", dice="1d6", secret=True).text
    room.open("d100").kai.slash("roll", dice="1d6")
    assert (room.commands()[-1], rolls.query("seq")) == ({"roll": {"notation": "1d6"}}, 3)


def test_two_users_called_alex_and_one_called_gm_all_sit_down(room):
    room.open("nukaloha", ghoul)
    for name, username in (("Alex", "alex1"), ("ALEX", "alex2"), ("GM", "sly"), ("\u202e", "blank")):
        person = room.person(name, username)
        person.slash("sheet", name=f"Hero of {username}").submit(sheet=GHOUL)
    assert "Only the GM" in person.slash("do", line="undo").text
    assert [(s["name"], s["gm"], s["combatants"]) for s in room.table.state()["seats"][2:]] == [
        ("Alex", False, ["Hero of alex1"]),
        ("ALEX (alex2)", False, ["Hero of alex2"]),
        ("GM (sly)", False, ["Hero of sly"]),
        ("blank", False, ["Hero of blank"]),
    ]


def test_a_sheet_reports_what_it_could_not_read_and_adds_to_its_players_seat(room):
    room.open("nukaloha", joe, ghoul).settle()
    posts = len(room.posts)
    told = room.kai.slash("sheet", file=f"{GHOUL}\nCafé loyalty card: gold".encode("cp1252"), name="Zoë").text
    assert "**Joined:** Zoë" in told
    assert "Café" in told
    room.settle()
    assert len(room.posts) == posts + 1
    assert room.table.state()["seats"][-1]["combatants"] == ["Joe", "Zoë"]
    assert "already called" in room.mia.slash("sheet", file=GHOUL.encode(), name="Joe").text
    assert "not a text file" in room.mia.slash("sheet", file=b"\x89PNG\r\n\x1a\n\0\0").text
    assert "over the limit" in room.mia.slash("sheet", file=bytes(9 << 20)).text
    assert [seat["name"] for seat in room.table.state()["seats"]] == ["GM", "Mara", "Kai"]


def test_a_players_sheet_cannot_hide_or_multiply_itself(room):
    room.open("nukaloha", ghoul)
    hidden = json.dumps(joe | {"npc": True, "hidden": True}).encode()
    assert "Only an NPC can be hidden" in room.kai.slash("sheet", file=hidden).text
    room.kai.slash("sheet", file=json.dumps(joe | {"npc": True, "count": 5}).encode())
    assert [(c["name"], c["npc"]) for c in room.table.state()["combatants"]] == [
        ("Ghoul", True),
        ("Joe", False),
    ]


def test_an_npcs_sheet_and_a_secret_roll_reach_only_the_gm(room):
    room.open("nukaloha", joe)
    brute = json.dumps(ghoul | {"name": "Brute", "sheet": ghoul["sheet"] | {"maxHp": 9137}})
    assert "Only the GM" in room.kai.slash("npc").submit(sheet=brute).text
    assert "Joined" in room.gm.slash("npc", count=2).submit(sheet=brute).text
    room.gm.slash("npc", file=GHOUL.encode(), name="Lurker", hide="everything")
    assert "9137" in room.gm.slash("show", name="Brute 2").text
    assert "9137" not in room.kai.slash("show", name="Brute 2").text
    assert "trapdoor" in room.gm.slash("roll", dice="1d20 trapdoor", secret=True).text
    assert "pickpocket" not in room.kai.slash("roll", dice="1d20 pickpocket", secret=True).text
    room.settle()
    assert "pickpocket" in room.gm.press(room.posts[-1], "GM's view").text
    assert "Only the GM" in room.kai.press(room.posts[-1], "GM's view").text
    assert "Lurker" not in eventually(lambda: room.gm.suggestions("show", name=""))
    public = str([(message["content"], message["components"]) for message in room.messages])
    assert [word for word in ("/9137", "Lurker", "trapdoor", "pickpocket") if word in public] == []
    assert "**Brute 1** (ferals): unhurt" in room.statuses[0]["content"]


def test_refusals_are_private_and_name_the_way_out(room):
    assert "/fight open" in room.kai.slash("do", line="start").text
    assert "Did you mean" in room.gm.slash("fight open", system="nukalhoa").text
    assert "Give a system" in room.gm.slash("fight open").text
    room.open("nukaloha", joe, ghoul).settle()
    before = room.posted
    assert "no seat here" in room.mia.press(room.statuses[0], "Take turn").text
    assert "open here already" in room.kai.slash("fight open", system="d100").text
    assert "Only the GM" in room.kai.slash("fight seat", user=room.mia, gm=True).text
    assert "cannot become" in room.gm.slash("fight seat", user=room.kai, gm=True).text
    assert "Usage" in room.kai.slash("do", line=f"attack a b c {'@everyone ' * 500}").text
    room.bot_may.read_message_history = False
    assert "permissions here: Read Message History." in room.kai.slash("roll", dice="1d6").text
    assert "Read Message History" in room.gm.slash("do", line="start").text
    room.settle()
    assert room.posted == before


def test_a_long_answer_goes_on_in_private_messages(room):
    room.open("fallout2d20")
    reply = room.gm.slash("do", line="help")
    eventually(lambda: all(f"`{key} " in reply.text for key in ("attack", "roll", "setAp", "undo")))
    assert eventually(lambda: reply.exchange.followups)
    assert "`undo" not in str(room.messages)


def test_whoever_is_newly_awaited_is_mentioned_and_nobody_else(room):
    room.open("nukaloha", joe, joe | {"name": "@everyone"}, ghoul)

    def pinged_by(person, line):
        assert "Done" in person.slash("do", line=line).text
        room.settle()
        return room.posts[-1]["pinged"]

    assert pinged_by(room.gm, "start") == [room.kai.id, room.mia.id, room.gm.id]
    assert pinged_by(room.mia, f"roll 1d6 # <@{room.kai.id}>") == []
    assert pinged_by(room.kai, "pass") == []
    assert pinged_by(room.gm, "pass Ghoul") == []
    assert pinged_by(room.mia, "pass") == [room.kai.id]
    assert pinged_by(room.kai, "pass") == [room.gm.id]
    assert "@everyone" not in str([message["content"] for message in room.messages])


def test_a_link_opens_the_same_seat_in_a_browser_until_it_is_revoked(room):
    room.open("nukaloha", joe, ghoul)
    assert seat_behind(room, room.kai.slash("link")) == "Kai"
    room.gm.slash("do", line="renameSeat Kai Kaimana")
    assert seat_behind(room, room.gm.slash("do", line="addSeat Kai gm")) == "Kai"
    assert seat_behind(room, room.kai.slash("link")) == "Kaimana"
    room.gm.slash("do", line="revokeSeat GM")
    room.gm.slash("do", line="revokeSeat Kaimana")
    assert "was revoked" in room.kai.slash("link").text
    assert "was revoked" in room.kai.slash("sheet", file=GHOUL.encode(), name="Again").text
    assert "no seat" in room.mia.slash("link").text
    room.gm.slash("fight seat", user=room.mia, gm=True)
    assert seat_behind(room, room.mia.slash("link")) == "Mia"
    room.settle()
    assert "rks_" not in str(room.messages)


def test_closing_frees_the_channel_for_another_system(room):
    room.open("nukaloha", joe, ghoul).table.send("start", asSeat="GM")
    old_form = room.kai.slash("turn").press("Attack")
    assert "Only the GM" in room.kai.slash("fight close").text
    assert seat_behind(room, room.gm.slash("fight close")) == "Mara"
    assert room.posted == list(range(1, room.table.query("seq") + 1))
    eventually(lambda: room.statuses == [])
    old_post = room.posts[-1]
    room.kai.slash("fight open", system="d100")
    assert room.find().query("ruleset").startswith("d100/")
    assert "has been closed" in room.kai.press(old_post, "Take turn").text
    assert "has been closed" in old_form.press("Attack").text
    assert (
        room.person("Mod", manage_messages=True).slash("fight close").text
        == "Closed. Its receipts still verify."
    )


def test_the_status_message_moves_and_comes_back(room):
    room.open("nukaloha", joe, ghoul).table.send("start", asSeat="GM")
    room.settle()
    assert "Time runs out <t:" in room.statuses[0]["content"]
    room.kai.slash("fight status")
    eventually(lambda: room.statuses == room.messages[-1:])
    room.settle()
    del room.discord.messages[room.statuses[0]["id"]]
    room.table.send("damage Joe 7 a coconut", asSeat="GM")
    room.settle()
    (status,) = room.statuses
    assert f"HP {joe['sheet']['maxHp'] - 7}/" in status["content"]


def test_systems_commands_and_names_are_suggested(room):
    def suggested(person, command, **typed):
        return eventually(lambda: person.suggestions(command, **typed))

    assert suggested(room.gm, "fight open", system="2D") == ["fallout2d20"]
    room.open("nukaloha", joe, ghoul | {"count": 30})
    assert "undo" in suggested(room.gm, "do", line="un")
    assert suggested(room.kai, "do", line="un") == ["un"]
    assert suggested(room.kai, "do", line="attack gh")[:2] == ["attack gh", 'attack "Ghoul 1"']
    assert len(suggested(room.kai, "show", name="ghoul")) == 25
    room.discord.gate_shut = True
    assert room.kai.suggestions("show", name="ghoul") == []


def test_a_suggestions_label_opens_its_system_as_its_value_does(room):
    for system in room.bot.api.data("{ rulesets { name title } }"):
        assert "You are the GM" in room.gm.slash("fight open", system=system["title"]).text
        assert room.find().query("ruleset").startswith(f"{system['name']}/")
        room.gm.slash("fight close")


def test_whoever_is_given_the_awaited_character_is_mentioned(room):
    room.open("nukaloha", joe, ghoul).table.send("start Joe", asSeat="GM")
    room.settle()
    room.gm.slash("fight seat", user=room.mia, character="Joe")
    room.settle()
    assert room.posts[-1]["pinged"] == [room.mia.id]


def test_each_channel_has_its_own_fight(room):
    other = Room(room.bot, thread=True).open("d100")
    room.open("nukaloha").gm.slash("roll", dice="1d6")
    room.settle()
    other.settle()
    assert len(other.posted) == other.table.query("seq")


def test_its_rolls_are_uncut_until_a_player_cuts_from_their_link(room):
    def grade_of_a_roll():
        room.kai.slash("roll", dice="1d6")
        return room.table.query(f"explain(seq: {room.table.query('seq')}) {{ grade }}")["grade"]

    room.open("nukaloha", joe, ghoul)
    assert grade_of_a_roll() == "uncut"
    room.table.tokens["Kai"] = re.search(r"rks_\w+", room.kai.slash("link").text)[0]
    room.table.send("cut", "Kai", entropy="from-the-browser", saw=room.table.query("hash"))
    assert grade_of_a_roll() == "cutByTable"


def test_a_gm_has_a_library_which_is_suggested_and_follows_the_party_to_the_next_encounter(room):
    room.open("nukaloha", joe, ghoul)
    assert "Only the GM" in room.kai.slash("library search").text
    assert (
        "**Added:** 1"
        in room.gm.slash("library add", file=b"weapons: [{name: Rusty Harpoon, kind: melee, wpn: 7}]").text
    )
    first = room.table.id
    assert "moved on" in room.gm.slash("fight next", title="Night two").text
    room.table = room.find()
    assert room.table.id != first
    assert room.gm.suggestions("do", line="grant Joe harp")[1] == 'grant Joe "Rusty Harpoon"'
    assert room.kai.suggestions("do", line="grant Joe harp") == ["grant Joe harp"]
    assert "Done" in room.gm.slash("do", line='grant Joe "Rusty Harpoon"').text
    assert seat_behind(room, room.kai.slash("link")) == "Kai"
