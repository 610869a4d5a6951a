"""The real discord.py, as two players and a GM, from an empty channel to a verified ledger."""

import json

from rollkeeper.ledger.verifier import verify
from tests.support.casts import cast_of, each_system
from tests.support.discord.running import Room


def sheet_of(combatant, **changes):
    return json.dumps(combatant | {"sheet": combatant["sheet"] | changes})


def act(picker):
    """What the fight expects next, as it is offered. Failing that, end the turn."""
    if not picker.buttons:
        picker = picker.choose("Every action", "^Pass$")
    else:
        picker = picker.press(picker.buttons[0])
    if "Back" in picker.buttons:
        picker = picker.press(picker.buttons[0])
    assert picker.text.startswith("Done, as entry"), picker.text


@each_system
def test_two_players_and_a_gm_play_a_fight_to_its_end(room, system):
    room = Room(room.bot, thread=system == "d100")
    first, second, enemy, *_ = cast_of(system)
    room.gm.slash("fight open", system=system, title="Ambush")
    room.table = table = room.find()
    room.kai.slash("sheet").submit(sheet=sheet_of(first))
    room.mia.slash("sheet", file=sheet_of(second).encode("utf-16"))
    room.gm.slash("npc", hide="nothing").submit(sheet=sheet_of(enemy, maxHp=6))
    room.settle()
    (status,) = room.statuses
    act(room.gm.press(status, "Take turn"))

    players = {first["name"]: room.kai, second["name"]: room.mia, enemy["name"]: room.gm}
    pinged = set()
    for _ in range(200):
        room.settle()
        state = table.state()
        if state["phase"] == "ended":
            break
        awaited = state["waitingFor"][0]
        pinged |= set(room.posts[-1]["pinged"])
        assert players[awaited].id in pinged
        assert f"▶ **{awaited}**" in status["content"]
        picker = players[awaited].press(room.posts[-1], "Take turn")
        # The first round is spent idly, so that everyone has a turn before anyone falls.
        if state["round"] == 1 and not state.get("split"):
            picker = picker.choose("Every action", "^(End turn|Pass)$")
            assert picker.press(picker.buttons[0]).text.startswith("Done")
        else:
            act(picker)

    assert room.statuses == [status]
    assert "The fight is over" in status["content"]
    entries = table.entries()
    assert {"Kai", "Mia", "Mara"} <= {e["seat"] for e in entries if {"endTurn", "pass"} & e["command"].keys()}
    assert any("attack" in entry["command"] for entry in entries)
    report = verify(table.export(), receipts=[post["content"] for post in room.posts])
    assert report.ok
    # The bot makes up no entropy in a player's name.
    assert [entry for entry in entries if "entropy" in entry] == []
