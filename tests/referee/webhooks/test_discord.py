"""A Discord channel's webhook, imitated on loopback."""

import re

import httpx
import pytest

from rollkeeper.referee.notify import discord
from rollkeeper.views.words.markup import length_of
from tests.support.followed import KAI, MARA
from tests.support.heavy import HUGE_ROLL
from tests.support.hosted import refused
from tests.support.nukaloha import ghoul, joe, leilani
from tests.support.receivers import add_webhook, ask_of_webhooks, webhooks_of
from tests.support.servers import eventually


@pytest.fixture
def table(site, receiver):
    """Kai plays Joe and has given an id, as the GM has. Noa, who plays Leilani, has not."""
    table = site.open(joe, leilani, ghoul)
    table.seat("Kai", "Joe")
    table.seat("Noa", "Leilani")
    for seat, typed in (("Kai", f" <@{KAI}> "), ("GM", MARA)):
        assert ask_of_webhooks(table, "setDiscordId", seat, discordId=typed)["userErrors"] == []
    added = add_webhook(table, f"{receiver.discord_url}?thread_id=7")
    assert added["format"] == "discord"
    yield table
    for message in receiver.accepted:
        assert length_of(message["content"]) <= 2_000
        assert message["allowed_mentions"]["parse"] == []


def posted(table, receiver, command):
    mark = f"**#{table.send(command)['seq']}**"
    return eventually(lambda: [each for each in receiver.accepted if mark in each["content"]])[0]


def test_a_post_mentions_those_newly_awaited_who_gave_their_ids(table, receiver):
    lines = ("start", "pass Leilani", "pass Joe", "pass Ghoul", "pass Leilani", "pass Joe")
    posts = [posted(table, receiver, line) for line in lines]
    assert [post["allowed_mentions"]["users"] for post in posts] == [[MARA, KAI], [], [], [], [KAI], [MARA]]
    assert posts[-1]["content"] == table.query("post(format: discord)") + f"\n**Awaited:** <@{MARA}>"
    assert receiver.attempts[0].path == "/api/v10/webhooks/42/to-ken?thread_id=7&wait=true"


def test_an_id_is_its_own_seats_and_can_be_taken_back(table, receiver):
    assert [table.query("viewerDiscordId", seat) for seat in ("Kai", "Noa", None)] == [KAI, None, None]
    (error,) = ask_of_webhooks(table, "setDiscordId", "Noa", discordId="noa#1234")["userErrors"]
    assert (error["field"], "Copy User ID" in error["message"]) == ("discordId", True)
    ask_of_webhooks(table, "setDiscordId", "Kai", discordId=None)
    assert posted(table, receiver, "start Joe")["allowed_mentions"]["users"] == []


def test_a_players_text_pings_nobody_and_a_long_roll_still_fits(table, receiver):
    post = posted(table, receiver, {"roll": {"notation": "1d6", "label": f"@everyone <@{KAI}>"}})
    assert ("@" in post["content"], post["allowed_mentions"]["users"]) == (False, [])
    assert "rk1-" in posted(table, receiver, HUGE_ROLL)["content"]


def test_whoever_takes_over_an_awaited_character_is_mentioned(table, receiver):
    lines = {
        "start Leilani": [],
        "assignSeat Kai Joe,Ghoul": [],
        "assignSeat Kai Joe,Leilani": [KAI],
        "assignSeat Noa Ghoul": [],
        "revokeSeat Kai": [MARA],
        "reissueSeat Kai": [KAI],
    }
    assert {line: posted(table, receiver, line)["allowed_mentions"]["users"] for line in lines} == lines


def test_a_deleted_webhook_stops(table, receiver):
    receiver.fail(404)
    table.send("roll 1d6")
    eventually(lambda: webhooks_of(table)[0]["stopped"])


def test_a_webhooks_address_is_told_from_a_channels():
    for address in ("discord.com/api/webhooks/1/a-B_c", "ptb.discordapp.com/api/v10/webhooks/1/a/"):
        assert discord.is_webhook(httpx.URL(f"https://{address}"))
    with refused("INVALID_INPUT", "Integrations"):
        discord.is_webhook(httpx.URL("https://discord.com/channels/1/2"))


@pytest.mark.parametrize("typed", ["0" + KAI, KAI + "90", "9" * 19])
def test_a_number_that_is_no_snowflake_is_refused_since_it_would_spoil_whole_posts(site, typed):
    (error,) = ask_of_webhooks(site.open(), "setDiscordId", discordId=typed)["userErrors"]
    assert (error["code"], error["field"]) == ("INVALID_INPUT", "discordId")


def test_discord_is_given_the_user_agent_that_it_asks_for(table, receiver):
    posted(table, receiver, "roll 1d6")
    assert re.fullmatch(r"DiscordBot \(\S+, [\d.]+\)", receiver.attempts[0].headers["user-agent"])
