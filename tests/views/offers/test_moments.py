"""What is offered and shown at particular moments of a fight."""

import asyncio
import json
from dataclasses import replace

from rollkeeper.rules.party.things import lists_of
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views import display
from rollkeeper.views.offers import form
from tests.support import d100
from tests.support.casts import cast_of, each_system
from tests.support.fight import Fight, but, refused
from tests.support.host import Host
from tests.support.offers import actions_of, listed, menu_of, narrowed

GUN = {"name": "Gun", "skill": "smallGuns", "damage": 2, "fireRate": 3, "ammo": 3}
PAT = but(cast_of("fallout2d20")[0], weapons=[GUN], lck=2, maxHp=30) | {"name": "Pat", "side": "us"}
FOE = but(PAT, zone=1) | {"name": "Foe", "side": "them", "npc": True}


def fallout(*combatants, **options):
    fight = Fight("fallout2d20", *(combatants or (PAT, FOE)), **options)
    fight.add_seat(name="Player", combatants=["Pat"])
    fight.start(initiator="Pat")
    return fight


def offered(fight, label, seat="Player"):
    (action,) = (each for each in actions_of(fight.run.encounter, seat) if each["label"] == label)
    return action | {parameter["name"]: parameter for parameter in action["parameters"]}


def values(parameter):
    return [option["value"] for option in parameter["options"]]


def test_bounds_are_what_can_be_paid_for_now():
    attack = offered(fallout(starting_ap=3), "Attack")
    assert [attack[name]["max"] for name in ("extraAmmo", "buyDice", "missFortune")] == [2, 2, 2]
    assert (values(attack["weapon"]), attack["cost"], attack["primary"]) == (["Gun"], "Major action", True)
    assert not {"sneak", "modifiers"} & set(attack)


def test_an_action_is_priced_again_with_the_values_chosen():
    menu = menu_of(fallout(starting_ap=3).run.encounter, "Player")
    assert narrowed(menu, "attack actor=Pat buyDice=2 stackedDeck=yes").cost == "Major action, 3 AP, 1 Luck"
    with refused("NOT_ENOUGH", "6 AP"):
        narrowed(menu, "attack actor=Pat buyDice=3")


def test_a_pause_offers_the_dice_that_can_still_be_rerolled():
    fight = fallout()
    fight.attack("Pat", "Foe", pause=True, dice=[19, 18])
    fight.reroll(actor="Pat", which=[1], dice=[17])
    dice = offered(fight, "Re-roll")["which"]
    assert (dice["most"], dice["options"]) == (
        1,
        [{"value": "2", "label": "18: 0 successes", "face": 18, "sides": 20}],
    )
    assert [die.face for die in display.dice_of(fight.state)] == [17, 18]
    assert display.conditions_of(fight.state)[0].label.startswith("Pat's attack is paused")


def test_a_perk_is_offered_with_its_price_and_the_sheet_says_what_is_left_to_the_gm():
    focus = {
        "name": "Focus",
        "cost": {"luck": 1},
        "timesAFight": 2,
        "rules": [{"stat": "damageDice", "add": 1}],
    }
    fight = fallout(but(PAT, perks=[focus, "Whistling"]), FOE)
    assert [each["label"] for each in offered(fight, "Attack")["use"]["options"]] == [
        "Focus (1 Luck, 2 a fight)"
    ]
    pat = fight.state.combatants[0]
    assert display.Meter(label="Focus", value=2, max=2, of="Focus") in display.meters_of(pat)
    (perks,) = (section for section in display.sections_of(pat) if section.label == "Perks")
    assert perks.rows[1].help.startswith("Left to the GM")


def test_a_fallen_friends_stimpak_is_offered_for_them():
    friend = but(PAT, items=[{"kind": "stimpak"}], hp=0) | {"name": "Friend"}
    assert values(offered(fallout(but(PAT, items=[]), friend, FOE), "Use Stimpak")["target"]) == ["Friend"]


def test_a_crowd_of_like_combatants_takes_few_more_tries_than_a_handful(monkeypatch):
    tries, read = [], form.Form.read
    monkeypatch.setattr(form.Form, "read", lambda *given: tries.append(1) or read(*given))
    counts = []
    for count in (3, 40):
        host = Host(PAT, FOE | {"count": count}, ruleset="fallout2d20")
        host.send("start Pat")
        tries.clear()
        attack = actions_of(host.encounter)[0]
        assert len(attack["parameters"][0]["options"]) == count
        counts.append(len(tries))
    assert counts[1] < 1.2 * counts[0]


def test_an_actor_may_give_to_their_twin_though_not_to_themselves():
    host = Host(PAT | {"count": 2}, ruleset="fallout2d20")
    (give,) = listed(menu_of(host.encounter), "Pat 1", "give")
    assert [option.value for option in give.parameters[0].options] == ["Pat 2"]


def test_the_nearest_enemy_on_their_feet_is_the_default_target():
    far, fallen = but(FOE, zone=2) | {"name": "Far"}, but(FOE, zone=0, hp=0) | {"name": "Fallen"}
    target = offered(fallout(PAT, far, fallen, FOE), "Attack")["target"]
    assert (target["default"], values(target)[:2]) == ("Foe", ["Foe", "Far"])


def test_on_a_d100_map_too_the_nearest_enemy_is_the_default_target():
    far, near = (d100.at(d100.drone, x) | {"name": name} for name, x in (("Far", 4), ("Near", 1)))
    menu = menu_of(d100.under_way(d100.at(d100.ash, 0), far, near).run.encounter)
    target, *_ = narrowed(menu, "attack actor=Ash weapon=Pistol").parameters
    assert (target.default, [option.value for option in target.options]) == ("Near", ["Near", "Far"])


def test_other_tables_get_a_chance_before_every_try_even_within_one_action(monkeypatch):
    steps, judge = [], Sight.judge
    monkeypatch.setattr(Sight, "judge", lambda *given: steps.append("try") or judge(*given))

    async def pause():
        steps.append("pause")

    asyncio.run(replace(menu_of(fallout().run.encounter), pause=pause).action("attack actor=Pat"))
    assert steps.count("try") > 20
    assert "try try" not in " ".join(steps)


def test_the_tables_actions_come_alone_or_with_those_of_anyone_in_a_crowd():
    menu = menu_of(Host(PAT, FOE | {"count": 9}, ruleset="fallout2d20").encounter)
    assert {action.actor for action in listed(menu, None, None, True)} == {None}
    assert {action.actor for action in listed(menu, "Foe 9", None, True)} == {"Foe 9", None}


def test_a_change_to_a_sheet_or_the_options_says_how_they_stand():
    fight = fallout(starting_ap=3)
    for label, seat in (("Change the sheet", "GM"), ("Propose a change", "Player")):
        assert json.loads(offered(fight, label, seat)["sheet"]["current"])["weapons"][0]["name"] == "Gun"
    assert json.loads(offered(fight, "Change the options", "GM")["options"]["current"])["startingAp"] == 3


def test_the_options_most_often_wanted_come_first_and_a_hazard_has_no_default():
    fight = fallout(starting_ap=3)
    folded = [each["name"] for each in offered(fight, "Attack")["parameters"] if each["secondary"]]
    assert folded[:2] == ["pause", "buyDice"]
    assert offered(fight, "Hazard", "GM")["dice"]["default"] is None


@each_system
def test_the_first_thing_of_its_kind_can_be_granted(system):
    first = cast_of(system)[0]
    lists = lists_of(Host(ruleset=system).encounter.ruleset.sheet)
    host = Host(but(first, **dict.fromkeys(lists, ())), ruleset=system)
    labels = {action["label"] for action in actions_of(host.encounter)}
    assert labels >= {f"Grant new {each}" for each in lists}
