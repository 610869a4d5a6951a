"""What a GM's screen asks while a table is set up, and what it is told of secrets and seats."""

import json
from types import SimpleNamespace

import ifaddr
import pytest
from starlette.requests import HTTPConnection

from rollkeeper.api.addresses import addresses_for, local_port
from rollkeeper.api.server import url_of
from rollkeeper.referee import Settings
from tests.support.casts import cast_of
from tests.support.nukaloha import ghoul, joe

SPECIAL = "STR 5, PER 7, END 5, CHA 4, INT 4, AGI 5, LCK 4"
REVIEW = """query($text: String!, $only: Int, $supplied: String) {
  reviewSheets(ruleset: "fallout2d20", text: $text, only: $only, supplied: $supplied) {
    combatants { name json } toMend { place name lacks json }
  }
}"""


def sheets(*stats):
    return "\n\n".join(f"Name: P{n}\nSide: us\nLevel 2\nInitiative: 13\n{s}" for n, s in enumerate(stats))


def test_a_sheet_that_is_mended_reads_as_if_it_had_been_whole(api):
    faulty = sheets(SPECIAL, SPECIAL.replace("PER 7, ", ""), SPECIAL.replace("STR 5", "STR 500"))
    found = api.data(REVIEW, text=faulty)
    assert [each["name"] for each in found["combatants"]] == ["P0"]
    assert [(each["place"], each["lacks"]) for each in found["toMend"]] == [(1, ["per"]), (2, [])]
    assert json.loads(found["toMend"][1]["json"])["sheet"]["str"] == 500
    mended = api.data(REVIEW, text=faulty, only=1, supplied='{"per": 7}')["combatants"]
    assert mended == api.data(REVIEW, text=sheets(SPECIAL, SPECIAL))["combatants"][1:]


@pytest.mark.parametrize(
    "bad", [{"only": 5}, {"only": -1}, {"supplied": '{"per": "x"}'}, {"supplied": "[1]"}]
)
def test_a_bad_mending_is_refused(api, bad):
    (error,) = api.graphql(REVIEW, text=sheets(SPECIAL), **bad)["errors"]
    assert error["extensions"]["code"] == "INVALID_INPUT"


def test_a_server_on_every_address_tells_its_own_browser_the_likeliest_first(monkeypatch):
    own = ("127.0.0.1", "172.17.0.1", "169.254.3.4", "192.168.1.20", "10.8.0.2")
    adapters = [ifaddr.Adapter(ip, ip, [ifaddr.IP(ip, 24, ip)]) for ip in own]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    everywhere = Settings(host="0.0.0.0")
    assert addresses_for(everywhere, 80) == [f"http://{ip}:80" for ip in (own[3], own[4], own[1])]
    assert addresses_for(everywhere, None) == addresses_for(Settings(), 80) == []
    assert addresses_for(Settings(public_url="https://example.org/"), None) == ["https://example.org"]
    assert url_of(SimpleNamespace(getsockname=lambda: ("0.0.0.0", 80))) == "http://127.0.0.1:80"


@pytest.mark.parametrize(
    ("arrived_at", "headers", "port"),
    [
        ("127.0.0.1", {"host": "localhost:80"}, 80),
        ("172.17.0.2", {"host": "localhost:80"}, None),
        ("127.0.0.1", {"host": "example.org"}, None),
        ("127.0.0.1", {"host": "localhost:80", "x-forwarded-for": "203.0.113.9"}, None),
    ],
)
def test_only_a_browser_on_the_same_computer_counts_as_local(arrived_at, headers, port):
    raw = [(name.encode(), value.encode()) for name, value in headers.items()]
    assert (
        local_port(HTTPConnection({"type": "http", "path": "/", "server": (arrived_at, 80), "headers": raw}))
        == port
    )


def test_a_seats_entries_and_dice_follow_it_through_its_names(api):
    table = api.open(joe)
    table.seat("Mia")
    own = [table.send("roll 1d6", "Mia")["seq"]]
    table.send("renameSeat Mia Maya")
    table.tokens["Maya"] = table.tokens["Mia"]
    table.seat("Mia")
    other = table.send("roll 1d8", "Mia")["seq"]
    own += [table.send("roll 1d6", "Maya")["seq"] for _ in range(2)]

    def page(arguments):
        found = table.query(
            f"ledger({arguments}) {{ nodes {{ seq }} pageInfo {{ hasNextPage hasPreviousPage }} }}"
        )
        return [node["seq"] for node in found["nodes"]], any(found["pageInfo"].values())

    assert page('seat: "maya"') == page('seat: "Maya", last: 3') == (own, False)
    assert page('seat: "Maya", first: 1') == (own[:1], True)
    assert page('seat: "Maya", last: 2') == (own[1:], True)
    assert page('seat: "Mia"') == ([other], False)
    counted = table.query('fairness(seat: "Maya") { counts { dice { sides count } } }')
    assert counted["counts"]["dice"] == [{"sides": 6, "count": 3}]


def test_only_a_gm_reads_a_hidden_combatant_or_is_told_that_something_is_secret(api):
    table = api.open(joe, ghoul | {"hidden": True})
    table.seat("Mia", "Joe")
    table.send("roll 1d20 secret=yes")
    assert table.query("hiddenCombatant(entry: 3) { name hp }", "GM") == {"name": "Ghoul", "hp": 200}
    refusals = [table.ask(f"hiddenCombatant(entry: {seq}) {{ name }}", "Mia")["errors"] for seq in (2, 3)]
    assert refusals[0] == refusals[1]
    assert [table.query("fairness { secret }", seat)["secret"] for seat in ("GM", "Mia")] == [True, False]
    assert table.query("entry(seq: 3) { combatants publicEvents { text } }", "Mia") == {
        "combatants": [],
        "publicEvents": None,
    }


def test_a_pause_tells_a_player_nothing_of_a_hidden_target(api):
    marlowe, _, keeper, _ = cast_of("fallout2d20")
    table = api.open(marlowe, keeper | {"hiddenSheet": True}, ruleset="fallout2d20")
    table.send("start Marlowe")
    table.send('attack Marlowe "Toll Keeper" pause=yes')

    def told(seat):
        conditions = table.query("state { conditions { label secret } }", seat)["conditions"]
        return {each["label"].split()[0]: each["secret"] for each in conditions}

    assert told(None) == {"Marlowe's": False, "Target": False}
    assert told("GM") == told(None) | {"Needs": True}
