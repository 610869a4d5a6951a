"""`rollkeeper table webhook`, as a GM types it."""

import pytest
from standardwebhooks import Webhook

from tests.support.terminal import terminal_at


@pytest.fixture
def terminal(site, tmp_path, monkeypatch):
    typing = terminal_at(site.url, tmp_path, monkeypatch)
    typing.run("new", "party.txt", "--ruleset", "nukaloha")
    return typing


def test_a_gm_adds_tests_and_removes_a_webhook(terminal, receiver):
    assert "There are no webhooks" in terminal.run("webhook", "list").stdout
    secret = terminal.run("webhook", "add", typed=f"{receiver.url}\n").stdout.split()[-1]
    assert terminal.run("webhook", "test").stdout == "It arrived.\n"
    (attempt,) = receiver.attempts
    assert Webhook(secret).verify(attempt.body, attempt.headers)["type"] == "webhook.test"

    receiver.fail(503)
    failed = terminal.rollkeeper("table", "webhook", "test")
    assert (failed.exit_code, failed.stdout) == (1, "It failed. It answered 503 Service Unavailable.\n")
    assert "127.0.0.1 (standard): failing\n  It last failed on" in terminal.run("webhook", "list").stdout

    other = terminal.json("webhook", "add", f"{receiver.url}2", "--format", "Discord")
    assert other["id"] in terminal.refusal("webhook", "remove")[2]
    terminal.run("webhook", "remove", other["id"])
    assert [each["format"] for each in terminal.json("webhook", "list")["webhooks"]] == ["standard"]


def test_a_seat_gives_its_discord_id_and_takes_it_back(terminal, site):
    def given():
        (table,) = terminal.json("list", "--tokens")["tables"]
        query = f'{{ encounter(id: "{table["encounter"]}") {{ viewerDiscordId }} }}'
        return site.data(query, table["token"])["viewerDiscordId"]

    terminal.run("mention", "123456789012345678")
    assert given() == "123456789012345678"
    terminal.run("mention", "off")
    assert given() is None
