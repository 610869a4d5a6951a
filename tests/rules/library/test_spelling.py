"""Commands that take from a library, and ledgers that need none."""

from pathlib import Path

import pytest

from rollkeeper import verify
from rollkeeper.rules.library.entries import entries_of, thing_entry
from rollkeeper.rules.registry import find_ruleset
from tests.support.casts import cast_of, each_system
from tests.support.fight import refused
from tests.support.host import Host
from tests.support.library import HostWithLibrary, stock_of
from tests.support.offers import actions_of
from tests.support.party import NORA, PIPER

ENTRIES = stock_of((Path(__file__).parents[3] / "docs/examples/library.yaml").read_text()).added


@pytest.fixture
def host():
    host = HostWithLibrary(ENTRIES, NORA, PIPER, ruleset="fallout2d20")
    host.send("addSeat Mia Nora")
    yield host
    assert verify(host.export()).ok


def names(host):
    return [combatant.name for combatant in host.encounter.game.combatants[2:]]


def nora(host):
    return host.encounter.game["Nora"]


def ammo(host):
    return {stock.name: stock.count for stock in nora(host).sheet.ammo}


def test_foes_come_in_by_name_and_are_numbered(host):
    host.type("add Rat")
    host.type('add "rat king"')
    entry = host.type('add "Dock Rat" count=2 hiddenSheet')
    assert (names(host), entry["secret"]["kind"]) == (
        ["Rat King", "Rat King 2", "Dock Rat 1", "Dock Rat 2"],
        "join",
    )


def test_a_group_comes_in_with_one_command(host):
    host.type("add Wharf")
    assert (names(host), len(host.rounds)) == (["Dock Rat 1", "Dock Rat 2", "Dock Rat 3", "Rat King"], 2)


def test_a_granted_gun_fires_the_ammo_that_is_granted_next(host):
    host.type('grant Nor "arc pistol"')
    entry = host.type('grant Nora "Spark Cell" count=14+7dc')
    gained = entry["events"][0]["countRoll"]["total"]
    assert (nora(host).sheet.weapons[-1].ammo, float(nora(host).load)) == (
        gained,
        pytest.approx(3 + gained / 20),
    )


def test_grenades_stack(host):
    host.type('grant Nora "Tin Bomb"')
    host.type("grant Nora Tin count=2")
    assert (ammo(host)["Tin Bomb"], len(nora(host).sheet.weapons), nora(host).load) == (3, 3, 1.5)


def test_what_the_rules_know_by_name_still_works(host):
    for line in ("grant Nora caps count=5", "grant Nora stim", "grant Nora Jet", "grant party 10mm count=2"):
        host.type(line)
    assert ([item.count for item in nora(host).sheet.items], nora(host).sheet.caps, ammo(host)) == (
        [3, 1],
        35,
        {"10mm": 14},
    )


def test_a_merchant_sells_from_the_library_at_its_prices(host):
    host.type('trade Nora buys="Pickled Eel x2",Hubcap')
    assert (nora(host).sheet.caps, nora(host).sheet.items[-1].count, nora(host).sheet.apparel[0].worn) == (
        7,
        2,
        False,
    )


def test_only_the_gm_equips_from_the_library_and_a_player_learns_nothing_of_it(host):
    with refused("UNKNOWN_NAME", "There are none."):
        host.type("equip Hubcap", "Mia")
    for line in ("add Rat", "add Nobody", "roll on Flooded", 'grant Nora "Arc Pistol"'):
        with refused("FORBIDDEN", "Only the GM"):
            host.type(line, "Mia")
    host.type('equip Nora "Hubcap Vest"')
    assert nora(host).dr("physical", "torso") == 2
    host.type("unequip Hubcap", "Mia")
    host.type("equip Nora Hubcap")
    assert len(nora(host).sheet.apparel) == 1


def test_a_name_that_begins_two_is_refused():
    more = [thing_entry(find_ruleset("fallout2d20"), "items", {"kind": "misc", "name": "Arc Lamp"})]
    with refused("UNKNOWN_NAME", "Arc Lamp, Arc Pistol"):
        HostWithLibrary(ENTRIES + more, NORA, ruleset="fallout2d20").type("grant Nora Arc")


def test_a_roll_holds_its_rows_and_no_things_numbers_and_what_it_finds_is_granted_in_one_tap(host):
    while not any(find.name == "Arc Pistol" for find in host.encounter.register.finds):
        entry = host.type("roll on Flooded")
    assert [table["name"] for table in entry["command"]["rollOn"]["tables"]] == [
        "Flooded Cellar",
        "Strongbox",
    ]
    assert b"energyWeapons" not in host.export()
    found = {find.name: find.count for find in host.encounter.register.finds}
    for action in actions_of(host.encounter):
        if action["label"].endswith("that was found"):
            host.type(f"{action['line']} target=Nora")
    assert (nora(host).sheet.caps, nora(host).sheet.weapons[-1].damage) == (30 + found.get("caps", 0), 4)
    assert (ammo(host)["Spark Cell"], host.encounter.register.finds) == (found.get("Spark Cell", 0), ())


def test_a_secret_roll_hides_its_rows_and_the_players_ledger_replays_past_its_grant(host):
    while not host.encounter.register.finds:
        host.type("roll on Strongbox secret")
    assert b"Strongbox" not in host.export(gm=False)
    host.type(f'grant Nora found="{host.encounter.register.finds[0].name}"')
    assert verify(host.export(gm=False)).problems == ()


def test_a_command_fetches_only_what_it_names(host):
    fetched = {}
    for line in ("awardXp Nora 5", 'grant Nora "Bent Key"', "roll on Flooded"):
        host.type(line)
        fetched[line.split()[0]] = host.rounds
    assert fetched == {
        "awardXp": [],
        "grant": [{"thing:bent key"}],
        "roll": [{"table:flooded"}, {"table:strongbox"}],
    }


@each_system
def test_anything_at_a_table_goes_into_a_library_and_comes_back(system):
    first = Host(*cast_of(system), ruleset=system).encounter
    foe = first.game.combatants[0]
    host = HostWithLibrary(
        entries_of(first.ruleset, foe), cast_of(system)[-1] | {"name": "Pat"}, ruleset=system
    )
    host.type(f'add name="{foe.name}"')
    host.type(f'grant Pat "{foe.sheet.weapons[0].name}"')
    pat, again = host.encounter.game.combatants
    assert (again.sheet, pat.sheet.weapons[-1].but(name="")) == (foe.sheet, foe.sheet.weapons[0].but(name=""))


def test_without_a_library_or_in_an_older_version_the_refusal_says_so():
    with refused("UNKNOWN_NAME", "campaign's library"):
        HostWithLibrary([], NORA, ruleset="fallout2d20").type("add Rat")
    with refused("UNKNOWN_COMMAND", "is newer than"):
        HostWithLibrary(ENTRIES, NORA, ruleset="fallout2d20/2").type("add Rat")
