"""Each ruling of version 2, beside what version 1 still does."""

import pytest

from rollkeeper import verify
from rollkeeper.rules.registry import find_ruleset, newest_rulesets
from tests.support import d100, fallout2d20
from tests.support.casts import cast_of, each_system
from tests.support.fallout2d20 import ada, brute
from tests.support.fight import Fight, but, refused
from tests.support.host import Host
from tests.support.nukaloha import ghoul, joe


def test_a_bare_name_opens_the_newest_version_and_an_id_its_own():
    assert [find_ruleset(r.name).id for r in newest_rulesets()] == ["nukaloha/3", "fallout2d20/3", "d100/3"]
    assert find_ruleset("D100/1").id == "d100/1"
    with refused("UNKNOWN_RULESET", '"d100/2"'):
        find_ruleset("d100/22")


@each_system
def test_a_second_wave_goes_on_counting(system):
    rats = cast_of(system)[-1] | {"name": "Rat", "count": 2}
    new, old = Fight(system, rats, rats | {"name": "Rat King"}), Fight(f"{system}/1", rats)
    new.join(**rats | {"hidden": True})
    new.join(**rats | {"name": "RAT"})
    names = [combatant.name for combatant in new.game.combatants]
    assert names == ["Rat 1", "Rat 2", "Rat King 1", "Rat King 2", "RAT 3", "RAT 4"]
    with refused("NAME_TAKEN"):
        old.join(**rats)


@each_system
def test_those_who_lie_in_wait_keep_nobody_from_a_number(system):
    rats = cast_of(system)[-1] | {"name": "Rat", "count": 2}
    new, old = (Fight(ruleset, rats | {"hidden": True}) for ruleset in (system, f"{system}/2"))
    new.join(**rats | {"hiddenSheet": True})
    with refused("INVALID_INPUT", "Two secrets"):
        new.reveal(name="Rat 1")
    new.reveal(all=True)
    assert [combatant.name for combatant in new.game.combatants] == ["Rat 1", "Rat 2", "Rat 3", "Rat 4"]
    with refused("NAME_TAKEN", "Carry the party"):
        old.join(**rats)


@pytest.mark.parametrize(("version", "actions", "hours"), [(1, 1, 1), (2, 2, 1.5)])
def test_reordering_to_the_current_turn_begins_it_afresh_with_its_full_time(version, actions, hours):
    fight = Fight(f"d100/{version}", d100.ash, d100.drone, turn_seconds=3600)
    fight.start(dice=[100, 1])
    fight.attack("Ash", "Drone", "Baton", dice=d100.MISS)
    fight.wait(0.5)
    fight.reorder(turn="Ash", reason="From the top")
    assert (fight.game.turn, fight.game.actions_left) == ("Ash", actions)
    assert fight.game.clock.deadline == hours * 3_600_000


spike = ghoul | {"name": "Spike", "hiddenSheet": True}
spiked = but(joe, weapons=[{"name": "Spike", "kind": "melee", "wpn": 3}])


@pytest.mark.parametrize(("version", "sealed"), [(1, True), (2, False)])
@pytest.mark.parametrize(
    "line",
    [
        "attack Joe Ghoul Spike",
        "addEffect Joe Spike modifiers=toHit+1:Spike",
        "damage Joe 1 Spike",
        "correct Joe side=Spike Turncoat",
    ],
)
def test_a_namesake_of_a_hidden_npc_is_no_secret(version, sealed, line):
    host = Host(spiked, ghoul, spike, ruleset=f"nukaloha/{version}")
    assert ("secret" in host.send(line)) is sealed
    assert verify(host.export()).problems == ()


@pytest.mark.parametrize("line", ["attack Joe spike Spike", "addEffect Joe Fear until.turnEndOf=Spike"])
def test_what_refers_to_a_hidden_npc_is_still_secret(line):
    assert "secret" in Host(spiked, ghoul, spike).send(line)


def test_a_word_of_the_rules_is_not_taken_for_a_hidden_npc():
    host = Host(ada, brute, brute | {"name": "Torso", "hiddenSheet": True}, ruleset="fallout2d20")
    assert "secret" not in host.send("addInjury Ada torso A fall")


@each_system
def test_another_rollers_notation_is_refused(system):
    with refused("INVALID_NOTATION"):
        Fight(system).roll(notation="3#1d12")
    assert Fight(f"{system}/1").roll(notation="3#1d12")[0].roll.total == 3


def test_a_d100_weapon_cannot_hold_another_rollers_notation():
    odd = but(d100.ash, weapons=[{"name": "Odd", "kind": "melee", "stat": "str", "damage": "5d10 t8"}])
    with refused("INVALID_INPUT", "cannot be rolled"):
        Fight("d100", odd)
    assert Fight("d100/1", odd)["Ash"].sheet.weapons[0].damage == "5d10 t8"


@pytest.mark.parametrize(("version", "prone"), [(1, True), (2, False)])
class TestStandingUp:
    def test_the_active_stand_when_a_fight_ends(self, version, prone):
        fight = Fight(f"fallout2d20/{version}", but(ada, prone=True), brute)
        fight.start()
        assert fight["Ada"].sheet.prone
        fight.damage(target="Brute", amount=30, reason="A rockfall")
        assert (fight.game.phase, fight["Ada"].sheet.prone, fight["Brute"].sheet.prone) == (
            "ended",
            prone,
            True,
        )

    def test_whoever_is_back_on_their_feet_outside_a_fight_stands(self, version, prone):
        fight = Fight(f"fallout2d20/{version}", ada, but(fallout2d20.doc, prone=True))
        fight.damage(target="Ada", amount=14, reason="A fall")
        fight.use_item(actor="Doc", item="stimpak", target="Ada")
        assert (fight["Ada"].active, fight["Ada"].sheet.prone, fight["Doc"].sheet.prone) == (
            True,
            prone,
            True,
        )


def test_whoever_is_revived_in_a_fight_stays_prone():
    fight = Fight("fallout2d20", ada, fallout2d20.doc, brute)
    fight.start()
    fight.damage(target="Doc", amount=10, reason="A fall")
    fight.heal(target="Doc", amount=1, reason="Luck")
    assert (fight["Doc"].active, fight["Doc"].sheet.prone) == (True, True)


def test_a_robot_cannot_sleep():
    robot = but(ada, origin="robot", hp=3)
    with refused("AGAINST_THE_RULES", "Repair it"):
        Fight("fallout2d20", robot).sleep(actor="Ada")
    assert Fight("fallout2d20/1", robot).sleep(actor="Ada")[0].hp == 14


@each_system
def test_no_patch_lets_into_version_1_what_version_2_added(system):
    old, fight = find_ruleset(f"{system}/1"), Fight(f"{system}/1", *cast_of(system))
    patches = {
        old.sheet: lambda patch: fight.correct(name=fight.game.combatants[0].name, sheet=patch, reason="Why"),
        old.options: lambda patch: fight.change_options(options=patch, reason="Why"),
    }
    for model, send in patches.items():
        for name in (name for name, field in model.model_fields.items() if field.exclude_if):
            for value in (1, [], {}):
                with refused("INVALID_INPUT"):
                    send({name: value})
