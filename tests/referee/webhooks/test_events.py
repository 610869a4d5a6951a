"""What a receiver is told."""

import json
import random
import re

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger.waits import wait_after
from rollkeeper.ledger.writer import Writer
from rollkeeper.rules.secrecy.sight import Sight
from tests.support.casts import cast_of, each_system
from tests.support.host import Host
from tests.support.markers import marked_cast, markers_in
from tests.support.nukaloha import ghoul, joe, leilani
from tests.support.random_play import random_command
from tests.support.receivers import Receiver, add_webhook
from tests.support.servers import eventually


def test_each_post_of_nukalohas_first_round_says_who_is_left(site, receiver):
    table = site.open(joe, leilani, ghoul)
    add_webhook(table, receiver.url)
    for line in ("start", "pass Leilani", "roll 1d6", "pass Ghoul", "pass Joe"):
        table.send(line)
    receiver.catch_up(table)
    assert [(data["seq"], data["waitingFor"]) for data in receiver.data_of("turn.awaited")] == [
        (5, ["Joe", "Leilani", "Ghoul"]),
        (6, ["Joe", "Ghoul"]),
        (8, ["Joe"]),
        (9, ["Leilani"]),
    ]


def test_a_pause_awaits_its_defender_and_then_the_attacker_again(site, receiver):
    sheet = {"str": 9, "dex": 9, "wis": 9, "maxHp": 9_000, "position": {"x": 0, "y": 0}}
    club = {"name": "Club", "kind": "melee", "stat": "str", "damage": "9"}
    sure = [{"stat": "attack", "value": 1_000, "source": "Fate"}]
    vest = [{"name": "Vest", "absorb": 2, "durability": 90}]
    ash = {"name": "Ash", "side": "red", "sheet": sheet | {"weapons": [club], "modifiers": sure}}
    birch = {"name": "Birch", "side": "blue", "sheet": sheet | {"armor": vest}}
    table = site.open(ash, birch, ruleset="d100", options={"playerSplitsDamage": True})
    table.send("start")
    table.send({"reorder": {"turn": "Ash", "reason": "Ambush."}})
    add_webhook(table, receiver.url)
    paused = table.send("attack Ash Birch Club")
    assert "turnStarted" not in {event["type"] for event in paused["events"]}
    table.send("skip")
    receiver.catch_up(table)
    assert [data["waitingFor"] for data in receiver.data_of("turn.awaited")] == [["Birch"], ["Ash"]]


@each_system
@pytest.mark.parametrize("version", ["/1", ""])
def test_after_any_play_the_last_wait_is_the_states(system, version, monkeypatch):
    waits, write = [], Writer.write

    def noting(*arguments):
        written = write(*arguments)
        if (wait := wait_after(written.outcome)) and wait.awaited:
            waits.append(wait.awaited)
        return written

    monkeypatch.setattr(Writer, "write", noting)
    cast, chance = cast_of(system), random.Random(1)
    host = Host(*cast, ruleset=system + version)
    for _ in range(200):
        try:
            host.send(random_command(host.encounter, chance, cast))
        except Refusal:
            continue
        if waiting_for := Sight(host.encounter, gm=False).state().waiting_for:
            assert waits[-1] == waiting_for
    assert len(waits) > 10


def test_an_entry_comes_with_its_encounters_title_and_its_receipt(site, receiver):
    table = site.open(title="The cellar")
    add_webhook(table, receiver.url)
    receipt = table.send("roll 1d6")["receipt"]
    (added,) = receiver.wait_for("entry.added")
    assert (added["title"], added["receipt"]) == ("The cellar", receipt)


def test_every_delivery_verifies_with_its_own_secret_and_no_other(site, receiver):
    table = site.open(joe, ghoul)
    added, other = add_webhook(table, receiver.url), add_webhook(site.open(), receiver.url)
    table.send({"roll": {"notation": "1d6", "label": "Zoë’s 🎲"}})
    (attempt,) = eventually(lambda: receiver.attempts)
    assert "Zoë’s 🎲" in Webhook(added["secret"]).verify(attempt.body, attempt.headers)["data"]["text"]
    with pytest.raises(WebhookVerificationError):
        Webhook(other["secret"]).verify(attempt.body, attempt.headers)


@each_system
def test_no_delivery_holds_a_hidden_value(site, receiver, system):
    table = site.open(*marked_cast(system)[:-2], ruleset=system, private=True)
    with Receiver() as channel:
        add_webhook(table, channel.url, format="discord")
        add_webhook(table, receiver.url)
        for hidden in marked_cast(system)[-2:]:
            table.send({"join": hidden})
        table.send({"roll": {"notation": "1d1+4093", "secret": True, "label": "Zyxw omen"}})
        table.send("start")
        chance = random.Random(0)
        for _ in range(25):
            actor = table.state("GM")["waitingFor"][:1]
            lines = [
                c["line"] for who in actor for c in table.query(f'choices(actor: "{who}") {{ line }}', "GM")
            ]
            attacks = [line for line in lines if line.startswith("attack") and "Boss" in line]
            table.attempt(chance.choice(attacks or ["skip"]))
        last = receiver.catch_up(table)
        eventually(lambda: any(f"#{last}" in message["content"] for message in channel.accepted))
        sent = json.dumps(
            [[event["data"] for event in receiver.accepted], channel.accepted], ensure_ascii=False
        )
    assert "attack" in {data["kind"] for data in receiver.data_of("entry.added")}
    assert markers_in(re.sub(r"\d{4}-\d\d-\d\d[ T][\d:.+]+", "", sent)) == []
    assert markers_in(table.export("GM").decode())
