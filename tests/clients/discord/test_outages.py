"""The bot killed at the worst moments, and either side failing under it."""

import json
import signal
import sys

import pytest

from tests.support.cli import rollkeeper
from tests.support.discord.stand_in import TOKEN, Refused
from tests.support.nukaloha import ghoul, joe
from tests.support.servers import eventually


def die_before_noting(room, what):
    """Kill the bot once Discord has its message, and before the server has its note of it."""

    def hook(method, path, body):
        noting = "setClientData" in body and room.table.id in body
        if noting and what(json.loads(json.loads(body)["variables"]["input"]["data"])):
            room.discord.hooks.remove(hook)
            room.bot.kill()
            raise Refused(502)

    room.discord.hooks.append(hook)


def restart_much_later(room):
    eventually(lambda: room.bot.process.poll() is not None)
    room.discord.nonces.clear()
    room.bot.start()


def fail(room, times, word, *answer):
    left = [times]

    def hook(method, path, body):
        if left[0] and word in f"{method} {path} {body}":
            left[0] -= 1
            raise Refused(*answer)

    room.discord.hooks.append(hook)
    return left


def test_after_a_kill_it_posts_what_it_missed_once_and_old_buttons_work(room):
    room.open("nukaloha", joe, ghoul).table.send("start Joe", asSeat="GM")
    form = room.kai.slash("turn").press("Attack")
    room.settle()
    for _ in range(150):
        room.discord.add_message(room.id, {"content": "chatter"}, room.mia.user)
    die_before_noting(room, lambda progress: True)
    room.table.send("roll 1d6", asSeat="GM")
    eventually(lambda: room.bot.process.poll() is not None)
    assert (
        room.posted[-1]
        == room.table.query("seq")
        > json.loads(room.table.query("clientData", "GM"))["posted"]
    )
    for _ in range(12):
        room.table.send("roll 1d6", asSeat="GM")
    restart_much_later(room)
    assert "Done" in form.press("Attack").text
    room.settle()
    assert room.posted == list(range(1, room.table.query("seq") + 1))
    assert len(room.statuses) == 1


def test_a_kill_after_sending_a_status_message_leaves_one(room):
    room.open("nukaloha", joe, ghoul).settle()
    old = room.statuses[0]["id"]
    del room.discord.messages[old]
    die_before_noting(room, lambda progress: progress["statusId"] != old)
    room.table.send("roll 1d6", asSeat="GM")
    restart_much_later(room)
    room.settle()
    assert len(room.statuses) == 1
    assert room.posted == list(range(1, room.table.query("seq") + 1))


def test_the_nonce_prevents_a_second_post_where_the_first_cannot_be_read_back(room, monkeypatch):
    room.open("nukaloha", joe, ghoul).settle()
    monkeypatch.setattr(room.discord, "_history", lambda *_: [])
    left = fail(room, 1, "setClientData", 400)
    room.table.send("addSeat Guest", asSeat="GM")
    eventually(lambda: not left[0])
    room.table.send("roll 1d6", asSeat="GM")
    room.settle()
    assert room.posted == list(range(1, room.table.query("seq") + 1))


def test_an_encounter_left_without_its_gm_does_not_block_the_channel(room):
    file = json.dumps({"ruleset": "d100"})
    room.bot.api.mutate("createEncounterFromFile", room.bot.key, file=file, externalId=f"discord/{room.id}")
    assert room.open("nukaloha").table.query("ruleset").startswith("nukaloha/")


def test_what_discord_refuses_holds_up_nothing(room):
    room.open("nukaloha", joe, ghoul).settle()
    left = fail(room, 1, f"POST /channels/{room.id}", 403, 50013, "Missing Permissions")
    room.table.send("roll 1d6", asSeat="GM")
    eventually(lambda: not left[0])
    fail(room, 1, "forbidden word", 400, 200000, "Message was blocked by automatic moderation")
    receipt = room.table.send("roll 1d6 forbidden word", asSeat="GM")["receipt"]
    room.settle()
    assert room.posts[-1]["content"].endswith(f"could not be posted here.\n**Receipt:** {receipt}")


def test_a_command_outlasts_a_server_that_is_briefly_away(room):
    room.open("nukaloha", joe, ghoul)
    fail(room, 1, "sendLine", 503)
    assert "Done" in room.kai.slash("roll", dice="1d6").text
    assert sum("roll" in command for command in room.commands()) == 1


def test_it_follows_again_after_losing_the_server(room):
    room.open("nukaloha", joe, ghoul).table.send("roll 1d6", asSeat="GM")
    room.settle()
    room.discord.break_subscriptions()
    eventually(lambda: "Following again" in room.bot.log.read_text())
    for _ in range(2):
        room.table.send("roll 1d6", asSeat="GM")
        room.settle()


def test_ctrl_c_stops_it_quietly(room):
    room.bot.process.send_signal(signal.SIGINT)
    assert room.bot.process.wait(30) == 0


@pytest.mark.parametrize(
    ("variable", "wrong", "told"),
    [
        ("ROLLKEEPER_DISCORD_TOKEN", "not.the.token", "Discord refused ROLLKEEPER_DISCORD_TOKEN"),
        ("ROLLKEEPER_CLIENT_KEY", "rkc_" + "0" * 40, "client key is unknown or revoked"),
    ],
)
def test_a_wrong_credential_is_named_and_not_shown(room, variable, wrong, told):
    assert room.bot.launch(**{variable: wrong}).wait(60) != 0
    log = room.bot.log.read_text()
    assert told in log.splitlines()[-1]
    assert [secret for secret in (wrong, TOKEN, room.bot.key) if secret in log] == []
    assert "permissions=274877991936" in log


def test_it_says_what_it_lacks_before_it_connects_to_anything(monkeypatch):
    monkeypatch.delenv("ROLLKEEPER_DISCORD_TOKEN", raising=False)
    status, said = rollkeeper("discord")
    assert (status, "Set ROLLKEEPER_DISCORD_TOKEN" in said) == (2, True)
    monkeypatch.setitem(sys.modules, "discord", None)
    status, said = rollkeeper("discord")
    assert (status, "pip install '.[discord]'" in said) == (2, True)
