"""Things, experience, changes to sheets and dismissal, as moments at a table."""

import pytest

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code
from rollkeeper.rules.files.saved_party import saved_party
from rollkeeper.rules.lines import read_line
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.state.game import allied
from tests.support.casts import cast_of, each_system
from tests.support.fight import Fight, but, refused
from tests.support.party import NORA, PIPER, RAIDER


def quest(*combatants, ruleset="fallout2d20"):
    return Fight(ruleset, *(combatants or (NORA, PIPER, RAIDER)))


def do(fight, line, dice=()):
    fight.events = fight.run.step(read_line(fight.run.encounter.ruleset, line), dice, "GM")


def win(fight, enemy="Raider"):
    fight.start()
    fight.damage(target=enemy, amount=999, reason="a fall")


def test_giving_stacks_like_things_and_renames_a_second_pistol():
    fight = quest()
    do(fight, "give Nora Piper stimpak count=2")
    assert fight.text == "Nora gives stimpak ×2 to Piper."
    do(fight, "give Nora Piper Pistol")
    assert [item.count for item in fight["Piper"].sheet.items] == [3]
    assert [weapon.name for weapon in fight["Piper"].sheet.weapons] == ["Pistol", "Pistol 2"]
    with refused(Code.NOT_ENOUGH, "Nora has 30 caps, not 31"):
        do(fight, "give Nora Piper caps count=31")


def test_in_a_fight_giving_is_a_minor_action_within_the_zone():
    fight = quest(NORA, PIPER, but(RAIDER, zone=1))
    fight.start()
    with refused(Code.OUT_OF_RANGE):
        do(fight, "give Nora Raider caps")
    do(fight, "give Nora Piper caps")
    assert fight["Nora"].turn.minors == 1


def test_what_is_dropped_stays_where_it_fell():
    fight = quest()
    do(fight, "drop Nora Pistol")
    fight.correct(name="Nora", sheet={"zone": 1}, reason="she walked on")
    fight.start()
    with refused(Code.OUT_OF_RANGE):
        do(fight, "pickUp Nora Pistol")
    fight.end(reason="a truce")
    do(fight, "pickUp Nora Pistol")
    assert (fight.state.ground, fight["Nora"].sheet.weapons[-1].ammo) == ((), 12)


def test_of_two_like_piles_the_one_in_reach_is_picked_up():
    fight = quest(NORA, but(PIPER, zone=1), RAIDER)
    do(fight, "drop Piper stimpak")
    do(fight, "drop Nora stimpak count=2")
    fight.start()
    do(fight, "pickUp Nora stimpak")
    assert ([pile.count for pile in fight.state.ground], fight["Nora"].sheet.items[0].count) == ([1], 2)


def test_weapons_of_one_kind_share_their_ammo():
    fight = quest()
    fight.start()
    fight.attack("Nora", "Raider", dice=[19, 19])
    do(fight, "grant Nora 10mm count=5")
    assert [weapon.ammo for weapon in fight["Nora"].sheet.weapons] == [16, 16]
    with refused(Code.INVALID_INPUT, "shares the 10mm"):
        do(fight, "correct Nora sheet.weapons.Pistol.ammo=3 a miscount")


def test_the_gm_adds_and_takes_one_thing():
    fight = quest()
    do(fight, "grant Piper radAway")
    do(fight, "grant Piper weapons={name: Bat, skill: meleeWeapons, damage: 4}")
    do(fight, "take Piper stimpak")
    assert fight.text == "The GM takes stimpak from Piper."
    sheet = fight["Piper"].sheet
    assert ([i.kind for i in sheet.items], [w.name for w in sheet.weapons]) == (
        ["radAway"],
        ["Pistol", "Bat"],
    )


def test_a_friend_uses_a_fallen_allys_stimpak_on_them():
    fight = quest(but(NORA, items=[]), but(PIPER, hp=0), RAIDER)
    do(fight, "useItem Nora stimpak Piper")
    assert (fight["Piper"].hp, fight["Piper"].sheet.items[0].count) == (4, 0)


def test_a_creatures_claws_are_not_loot():
    claws = {"body": 4, "mind": 2, "caps": 3, "weapons": [{"name": "Claws", "skill": "melee", "damage": 2}]}
    fight = quest(NORA, RAIDER | {"sheet": claws})
    win(fight)
    do(fight, "loot Nora Raider")
    assert fight.text == "Nora loots Raider: caps ×3."


def test_a_defeat_is_paid_for_once():
    fight = quest()
    win(fight)
    fight.join(**RAIDER | {"name": "Scav"})
    win(fight, "Scav")
    do(fight, "awardXp Nora 5")
    assert [fight[name].sheet.xp_earned for name in ("Nora", "Piper")] == [25, 20]


def test_luck_is_refilled():
    fight = quest(but(NORA, luck_points=1), RAIDER)
    do(fight, "refillLuck")
    assert fight["Nora"].luck_points == 4


def test_a_hazard_is_rolled_once_and_meets_each_targets_dr():
    fight = quest(NORA, but(PIPER, dr=[{"energy": 2}]))
    do(fight, "hazard 2 energy Nora Piper", dice=[2, 1])
    assert [fight[name].max_hp - fight[name].hp for name in ("Nora", "Piper")] == [3, 1]


def test_one_value_changes_by_its_path_and_is_told_in_words():
    fight = quest()
    do(fight, "correct Nora sheet.weapons[Combat Rifle].damage=7 sheet.dr=[{energy: 3}] a mod")
    assert fight["Nora"].sheet.weapons[1].damage == 7
    assert "gains (energy 3). Combat Rifle's damage was 5, now 7." in fight.text


def test_a_proposal_changes_nothing_until_it_is_accepted():
    fight = quest()
    do(fight, "propose Nora sheet.level=4 learn=Toughness")
    entry = fight.register.seq
    assert (fight["Nora"].sheet.level, fight.state.proposals[0].entry) == (3, entry)
    do(fight, f"refuse {entry}")
    with refused(Code.UNKNOWN_ENTRY):
        do(fight, f"accept {entry}")
    fight.undo()
    do(fight, f"accept {entry}")
    assert fight["Nora"].sheet.level == 4
    assert fight["Nora"].sheet.perks[0].rules


def test_a_seat_does_not_play_the_next_holder_of_a_dismissed_name():
    fight = quest()
    fight.add_seat(name="Ann", combatants=["Piper"])
    fight.rename_seat(name="Ann", new_name="Anna")
    fight.dismiss(name="Piper")
    assert fight.register.seat("Anna").combatants == ()


def test_undo_does_not_bring_back_a_name_that_a_lurker_has_taken_in_version_2():
    fight = quest(ruleset="fallout2d20/2")
    fight.dismiss(name="Raider")
    fight.join(**RAIDER, hidden=True)
    with refused(Code.NAME_TAKEN):
        fight.undo()


@each_system
def test_version_1_says_how_to_carry_the_party_on(system):
    fight = quest(*cast_of(system), ruleset=f"{system}/1")
    with refused(Code.UNKNOWN_COMMAND, "rollkeeper table sheets"):
        fight.dismiss()


@pytest.mark.parametrize("side", ["Players.", "player", "'players'"])
def test_a_side_that_is_nearly_another_is_refused(side):
    with refused(Code.INVALID_INPUT, 'Did you mean "players"?'):
        quest(NORA, PIPER | {"side": side})
    with refused(Code.INVALID_INPUT, 'Did you mean "players"?'):
        quest().correct(name="Raider", side=side, reason="a turncoat")


def test_sides_that_differ_in_more_or_only_in_letter_case_stand():
    fight = quest(NORA, PIPER | {"side": "PLAYERS"}, RAIDER | {"side": "players 2"})
    fight.correct(name="Raider", side="Players 2!", reason="he is the only one")
    assert [allied(fight["Nora"], other) for other in fight.game.combatants] == [True, True, False]
    assert len(quest(NORA | {"side": "+"}, RAIDER | {"side": "-"}).game.combatants) == 2
    one, other, *_ = cast_of("d100")
    assert (
        quest(one, other | {"side": f"{one['side']}."}, ruleset="d100/1").game.combatants[1].side[-1] == "."
    )


def test_the_gm_is_told_the_rules_of_a_perk_that_a_player_proposes():
    fight = quest()
    rules = [{"stat": "dr", "add": 50}, {"stat": "difficulty", "set": 0}]
    fight.propose(actor="Nora", learn=[{"name": "Toughness", "rules": rules}])
    assert "gains Toughness (rank 1, rules (stat dr, add 50) and (stat difficulty, set 0))." in fight.text


def test_a_grenade_changes_hands_with_what_it_takes_to_throw_it():
    grenade = {"name": "Grenade", "skill": "explosives", "damage": 5, "ammoKind": "Grenade", "ammo": 3}
    fight = quest(but(NORA, weapons=[grenade]), but(PIPER, weapons=[]), but(RAIDER, weapons=[grenade]))

    def held(name):
        return [(weapon.name, weapon.ammo) for weapon in fight[name].sheet.weapons]

    do(fight, "drop Nora Grenade")
    do(fight, "pickUp Piper Grenade")
    do(fight, "give Nora Piper Grenade")
    assert (held("Nora"), held("Piper")) == ([("Grenade", 1)], [("Grenade", 2)])
    win(fight)
    do(fight, "loot Piper Raider Grenade")
    assert held("Piper") == [("Grenade", 5)]


def test_a_saved_party_lists_the_effects_that_it_leaves_behind():
    fight = quest()
    name = fight.game.combatants[0].name
    assert "leftBehind" not in saved_party(Sight(fight.run.encounter, gm=True), "a receipt")
    fight.add_effect(target=name, name="Blessed")
    left = saved_party(Sight(fight.run.encounter, gm=True), "a receipt")["leftBehind"]
    assert left == [f"The effects on {name}: Blessed."]


def test_learning_cannot_take_a_sheet_over_its_limit(monkeypatch):
    fight = quest()
    perks = [{"name": f"Knack {n}", "leftToGm": "x" * 190} for n in range(10)]
    monkeypatch.setattr(limits, "SHEET_CHARACTERS", 2_000)
    with refused(Code.LIMIT_EXCEEDED, "characters of JSON"):
        fight.correct(name=fight.game.combatants[0].name, learn=perks, reason="Study")
