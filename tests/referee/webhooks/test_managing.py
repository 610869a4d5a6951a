"""Who may add a webhook, and what they are told of it."""

import pytest

from rollkeeper.store.keys import archived
from tests.support.api import Table
from tests.support.nukaloha import joe
from tests.support.receivers import Receiver, add_webhook, ask_of_webhooks, webhooks_of
from tests.support.servers import eventually


def code_of(payload):
    return payload["userErrors"][0]["code"]


def test_only_a_gm_sees_or_changes_them(site, receiver):
    table = site.open(joe)
    table.seat("Kai", "Joe")
    table.tokens["stranger"] = site.open().tokens["GM"]
    added = add_webhook(table, receiver.url)
    asked = {"addWebhook": {"url": receiver.url}, "testWebhook": {"id": added["id"]}}
    for seat, code in (("Kai", "FORBIDDEN"), (None, "BAD_TOKEN"), ("stranger", "BAD_TOKEN")):
        for name, given in (asked | {"removeWebhook": {"id": added["id"]}}).items():
            assert code_of(ask_of_webhooks(table, name, seat, **given)) == code
        assert table.ask("webhooks { host }", seat)["errors"][0]["extensions"]["code"] == code
    assert (receiver.attempts, len(webhooks_of(table))) == ([], 1)


def test_the_same_address_is_one_webhook_until_it_is_removed(site, receiver):
    table = site.open(joe)
    before = table.export("GM")
    added = add_webhook(table, receiver.url)
    assert add_webhook(table, f" {receiver.url}\n") == added
    assert table.export("GM") == before
    assert ask_of_webhooks(table, "removeWebhook", id=added["id"])["userErrors"] == []
    assert code_of(ask_of_webhooks(table, "removeWebhook", id=added["id"])) == "UNKNOWN_NAME"
    table.send("roll 1d6")
    assert add_webhook(table, receiver.url)["secret"] != added["secret"]
    assert [receiver.catch_up(table)] == [data["seq"] for data in receiver.data_of("entry.added")]


def test_there_are_five_at_most(site, receiver):
    table = site.open()
    for number in range(5):
        add_webhook(table, f"{receiver.url}{number}")
    assert code_of(ask_of_webhooks(table, "addWebhook", url=receiver.url)) == "LIMIT_EXCEEDED"
    assert len(webhooks_of(table)) == 5


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_server_that_lists_no_network_refuses_its_own_machine(api, receiver, scheme):
    table = api.open()
    refused = ask_of_webhooks(table, "addWebhook", url=receiver.url.replace("http", scheme))
    assert (refused["userErrors"][0]["field"], refused["secret"], webhooks_of(table)) == ("url", None, [])


def test_neither_redis_nor_the_log_holds_an_address_or_a_secret(site, receiver):
    table = site.open()
    added = add_webhook(table, receiver.url)
    receiver.catch_up(table)
    hashes = [site.redis.hgetall(key) for key in site.redis.scan_iter(_type="hash")]
    for kept in (repr(hashes), site.log.read_text(), repr(webhooks_of(table))):
        assert "s3cret" not in kept
        assert added["secret"].removeprefix("whsec_") not in kept


def test_erasing_an_encounter_takes_its_webhooks(site, receiver):
    table = site.open()
    add_webhook(table, receiver.url)
    receiver.catch_up(table)
    site.operator.run("admin", "delete", table.id, "--yes")
    eventually(
        lambda: (
            site.redis.keys(f"*{table.id}*") == [archived(table.id).encode()]
            and not site.redis.keys("rk:deliveries")
        )
    )


def test_a_clients_webhook_follows_all_its_encounters_until_its_key_is_revoked(site, receiver):
    key, rival = (site.operator.run("clients", "add", name)["key"] for name in ("bot", "rival"))

    def opened(by):
        made = site.mutate("createNukalohaEncounter", by)
        return Table(site, made["encounter"]["id"], {"GM": made["token"]})

    earlier = opened(key)
    assert site.mutate("addWebhook", key, "userErrors { code }", url=receiver.url)["userErrors"] == []
    opened(rival).send("roll 1d6")
    later = opened(key)
    receiver.catch_up(later)
    receiver.catch_up(earlier)
    heard = [(data["encounterId"], data["seq"]) for data in receiver.data_of("entry.added")]
    assert heard == [(later.id, 1), (later.id, 2), (earlier.id, 2)]
    assert [len(site.data("{ clientWebhooks { id } }", by)) for by in (key, rival)] == [1, 0]
    assert webhooks_of(later) == []

    site.operator.run("clients", "revoke", "bot")
    with Receiver() as witness:
        add_webhook(later, witness.url)
        witness.catch_up(later)
        eventually(lambda: site.redis.hlen(f"rk:{{{later.id}}}:cursors") == 1)
    assert len(receiver.attempts) == 3
