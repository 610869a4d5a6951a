"""`choices` is derived from the offers, so a system writes nothing for it."""

from dataclasses import replace

from tests.support.casts import cast_of, each_system
from tests.support.host import Host
from tests.support.offers import actions_of
from tests.support.random_play import allowed


def first_turn(system, cast=None):
    host = Host(*cast or cast_of(system), ruleset=system)
    host.send("start")
    return host.encounter, host.encounter.waiting_for[0]


@each_system
def test_every_action_of_a_turn_has_a_choice_but_for_the_housekeeping(system):
    encounter, actor = first_turn(system)
    offered = {a["command"] for a in actions_of(encounter, "GM", actor) if " actor=" in a["line"]}
    housekeeping = {"give", "drop", "pickUp", "propose", "standingOrders"}
    assert {command.key for command in allowed(encounter, actor, None)} == offered - housekeeping


def test_a_shot_off_the_map_states_a_distance_and_one_on_the_map_does_not():
    gunner = {"weapons": [{"name": "Pistol", "kind": "handgun", "stat": "dex", "damage": "1d6"}]}
    cast = [c | {"sheet": c["sheet"] | gunner} for c in cast_of("d100")]
    unplaced = [c | {"sheet": c["sheet"] | {"position": None}} for c in cast]
    for sheets, stated in ((cast, False), (unplaced, True)):
        encounter, actor = first_turn("d100", sheets)
        shots = [command for command in allowed(encounter, actor, None) if command.key == "attack"]
        assert {shot.distance for shot in shots} == {encounter.game.options.reach if stated else None}


def test_a_system_with_no_offers_has_the_choices_that_its_models_describe():
    encounter, actor = first_turn("fallout2d20")
    bare = replace(encounter, ruleset=replace(encounter.ruleset, offers=lambda: None))
    kinds = {command.key for command in allowed(bare, actor, None)}
    assert {"defend", "test", "endTurn"} <= kinds
    # These need words that only a player or a hint can supply.
    assert not kinds & {"ready", "interact"}
