"""What must hold however long a party plays."""

import random
import re
from collections import Counter
from contextlib import suppress

import pytest
import yaml

from rollkeeper import verify
from rollkeeper.base.documents import parse_document
from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger.entry import canonical
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.files.saved_party import saved_party
from rollkeeper.rules.party import things
from rollkeeper.rules.registry import read_setup
from rollkeeper.rules.secrecy.sight import Sight
from tests.support.casts import cast_of, each_system
from tests.support.fight import but
from tests.support.host import Host
from tests.support.markers import marked_cast, markers_in
from tests.support.party import NORA, PIPER, RAIDER
from tests.support.random_play import candidates


def stock(game):
    """By kind of thing, since a second Pistol is renamed."""
    counted = Counter()
    for lot in (lot for combatant in game.combatants for lot in things.carried(combatant)):
        counted[lot.field, lot.name.rstrip("0123456789 ")] += lot.count
    for pile in game.ground:
        counted[pile.field, pile.name.rstrip("0123456789 ")] += pile.count
    return +counted


def handling(rng, game):
    one, other = rng.sample(game.combatants, 2)
    lot = rng.choice(list(things.carried(one)))
    what = {"actor": one.name, "item": lot.name, "count": rng.randint(1, max(1, lot.count))}
    pile = rng.choice(game.ground).name if game.ground else "caps"
    return rng.choice(
        [
            *[{"give": what | {"target": other.name}}] * 3,
            {"drop": what},
            {"pickUp": {"actor": one.name, "item": pile, "count": rng.choice([1, None])}},
            *[{"loot": {"actor": other.name, "from": one.name}}] * 3,
            {"undo": {}},
            {"start": {}},
            {"end": {"reason": "a truce"}},
            {"damage": {"target": one.name, "amount": 9999 if one.npc else 2, "reason": "a trap"}},
        ]
    )


def reopened(encounter):
    file = yaml.safe_dump(saved_party(Sight(encounter, gm=True), "a receipt"))
    return DryRun(read_setup(parse_document(file))).encounter.game


def assert_the_party_reopens(encounter):
    again = reopened(encounter)
    for was in (combatant for combatant in encounter.game.combatants if not combatant.npc):
        assert (again[was.name].sheet, again[was.name].hp, again[was.name].status) == (
            was.sheet,
            was.hp,
            was.status,
        )


def party_of(system):
    more = [but(NORA | {"name": "Ada"}, perks=["Toughness 2"]), RAIDER | {"name": "Rook"}]
    return [but(c, caps=9) for c in cast_of(system)] + more * (system == "fallout2d20")


@pytest.mark.parametrize("seed", range(2))
@each_system
def test_handling_things_never_makes_or_loses_one(system, seed):
    rng, host = random.Random(seed), Host(*party_of(system), ruleset=system, seed=seed)
    at_first = stock(host.encounter.game)
    for _ in range(150):
        with suppress(Refusal):
            host.send(handling(rng, host.encounter.game))
        assert stock(host.encounter.game) == at_first
    assert {"give", "drop", "undo"} <= {key for entry in host.entries for key in entry["command"]}
    assert_the_party_reopens(host.encounter)
    assert verify(host.export(), receipts=[], key=None).ok


@pytest.mark.parametrize("version", [1, 2])
@each_system
def test_after_any_play_the_saved_party_opens_to_the_same_sheets(system, version):
    cast = party_of(system) if version > 1 else cast_of(system)
    rng, host = random.Random(version), Host(*cast, ruleset=f"{system}/{version}")
    host.send("start")
    for step in range(120):
        game, ruleset = host.encounter.game, host.encounter.ruleset
        actor = game[rng.choice(ruleset.awaited(game) or [game.combatants[0].name])]
        with suppress(Refusal):
            host.send(rng.choice(list(candidates(host.encounter, actor.name))))
        if step % 30 == 29:
            assert_the_party_reopens(host.encounter)


@each_system
def test_a_saved_party_holds_no_secret_that_its_reader_may_not_see(system):
    cast = marked_cast(system)
    host = Host(*(c | {"side": cast[0]["side"]} for c in cast), ruleset=system)
    assert markers_in(saved_party(Sight(host.encounter, gm=True), ""))
    assert not markers_in(saved_party(Sight(host.encounter, gm=False), ""))


def test_the_sixtieth_fight_costs_no_more_bytes_than_the_first():
    host, costs = Host(NORA, PIPER, ruleset="fallout2d20"), []
    for _ in range(60):
        host.send({"join": RAIDER | {"count": 6}})
        host.send("start")
        host.send(
            {"hazard": {"dice": 50, "type": "physical", "targets": [f"Raider {n + 1}" for n in range(6)]}}
        )
        entry = host.send("dismiss")
        # Counters gain digits, and nothing else may grow.
        costs.append(len(re.sub(rb"\d+", b"0", canonical([entry["events"], host.encounter.game.as_json()]))))
    assert host.encounter.game.fight == 60
    assert costs[-1] <= costs[0]


@pytest.mark.parametrize(("harm", "saved"), [("1", (12, "active")), ("13 type=radiation", (0, "dying"))])
def test_a_party_that_is_saved_under_a_chem_opens_as_if_it_had_worn_off(harm, saved):
    host = Host(but(NORA, items=[{"kind": "chem", "name": "Buffout"}]), ruleset="fallout2d20")
    host.send("useItem Nora Buffout")
    host.send(f"damage Nora {harm} A trap")
    nora = reopened(host.encounter)["Nora"]
    assert (nora.hp, nora.status) == saved
