import pytest

from rollkeeper.views.display import conditions_of
from tests.support.fallout2d20 import BAT, MISS, ada, ap, brute, doc, fallout, injured, started
from tests.support.fight import but, refused
from tests.support.offers import actions_of, listed, menu_of, narrowed


def seated(fight, *names):
    for name in names:
        fight.add_seat(name=f"{name}'s", combatants=[name])
    return fight


def shown(fight):
    return [condition.label for condition in conditions_of(fight.state.combatants[0])]


def test_a_paused_test_shows_its_dice_and_gives_nothing_until_they_stand():
    fight = fallout(ada, doc)
    fight.test(actor="Ada", skill="smallGuns", pause=True, dice=[20, 15])
    assert (shown(fight), fight.game.complications) == (
        ["Test paused: it fails", "Target number 11, difficulty 1"],
        0,
    )
    with refused("WRONG_PHASE", "test is paused"):
        fight.test(actor="Ada", skill="sneak")
    fight.test(actor="Doc", skill="medicine", dice=MISS)
    fight.reroll(actor="Ada", which=[1], dice=[2])
    with refused("AGAINST_THE_RULES", "twice"):
        fight.reroll(actor="Ada", which=[1])
    fight.resume(actor="Ada")
    assert (fight["Ada"].luck_points, ap(fight)[0], fight.game.complications, shown(fight)) == (3, 1, 0, [])


def test_a_perk_pays_for_a_re_roll_in_place_of_luck():
    fight = fallout(but(ada, perks=["Small Frame"]))
    fight.test(actor="Ada", skill="sneak", pause=True, dice=MISS)
    fight.reroll(actor="Ada", which=[2], use=["Small Frame"], dice=[3])
    assert (fight["Ada"].luck_points, shown(fight)) == (
        4,
        ["Test paused: it passes", "Target number 8, difficulty 1"],
    )


def test_the_opponent_gains_the_margin_once_a_paused_test_stands():
    fight = fallout(ada, brute)
    fight.test(
        actor="Ada",
        skill="sneak",
        pause=True,
        opponent={"name": "Brute", "skill": "sneak"},
        dice=[1, 1, *MISS],
    )
    assert (ap(fight)[1], fight.state.combatants[0].paused_test.successes_needed) == (1, None)
    fight.resume(actor="Ada")
    assert ap(fight)[1] == 5


def test_a_skipped_turn_lets_its_paused_test_stand_and_a_fall_drops_one():
    fight = started(ada, doc, brute)
    fight.test(actor="Ada", skill="smallGuns", pause=True, dice=[1, 15])
    fight.test(actor="Doc", skill="sneak", pause=True, free=True, dice=MISS)
    with refused("WRONG_PHASE"):
        fight.end_turn(actor="Ada")
    fight.damage(target="Doc", amount=99, reason="A fall")
    assert "Doc's test is dropped." in fight.text
    fight.skip(dice=[1, 1])
    assert (fight["Ada"].open_test, ap(fight)[0]) == (None, 1)


def test_the_gm_asks_and_each_player_answers_with_one_tap_that_pauses_only_if_luck_could_help():
    fight = seated(fallout(ada, doc, brute), "Ada", "Doc")
    fight.ask_test(skill="survival", attribute="per", label="Tracks")
    first = actions_of(fight.run.encounter, "Ada's")[0]
    assert (first["label"], first["primary"]) == ('Test PER + survival at difficulty 1, for "Tracks"', True)
    assert not any(parameter["required"] for parameter in first["parameters"])
    fight.take_test(actor="Ada", seat="Ada's", dice=[7, 15])
    fight.take_test(actor="Doc", seat="Doc's", dice=[7, 15])
    assert [bool(fight[name].open_test) for name in ("Ada", "Doc")] == [False, True]
    with refused("WRONG_PHASE", "no test"):
        fight.take_test(actor="Ada", seat="Ada's")


def test_a_late_tap_never_answers_another_test():
    fight = fallout(ada)
    fight.ask_test(skill="sneak")
    fight.ask_test(skill="barter")
    with refused("STATE_CHANGED"):
        fight.take_test(actor="Ada", skill="sneak")


def test_the_party_sleeps_but_for_its_robots():
    robot = but(doc, origin="robot", hp=1) | {"name": "Bot"}
    fight = fallout(injured(but(ada, hp=1), "torso"), but(doc, hp=1), robot, but(brute, hp=1))
    with refused("INVALID_INPUT", "one sleeper"):
        fight.sleep(actor="party", buy_dice=1)
    fight.sleep(actor="party", dice=[2, 15])
    assert ([fighter.hp for fighter in fight.game.combatants], fight["Ada"].sheet.injuries) == (
        [14, 10, 1, 1],
        (),
    )


@pytest.mark.parametrize(("command", "fields"), [("rest", {"amount": 2}), ("sleep", {})])
def test_the_table_is_told_who_of_the_party_gets_no_rest(command, fields):
    fight = fallout(but(ada, hp=1), doc, but(doc, origin="robot", hp=1) | {"name": "Bot"})
    fight.correct(name="Doc", hp=0, status="dying", reason="A fall")
    getattr(fight, command)(actor="party", **fields)
    assert fight.text.startswith(
        "Doc gets no rest: the dying must be stabilised first. "
        "Bot gets no rest: a robot needs repair instead. Ada is healed"
    )


def test_a_new_night_resets_the_gms_ap_and_is_no_override():
    fight = fallout(ada, doc, brute)
    fight.set_ap(party=3, gm=9, reason="A long night")
    assert [event.type for event in fight.new_night()] == ["nightBegan", "poolsSet"]
    assert ap(fight) == (3, 2)


def test_a_character_is_told_of_a_level_and_takes_it_by_a_form():
    fight = seated(fallout(but(ada, perks=["Toughness"], xp_earned=1_400)), "Ada")
    with refused("NOT_ENOUGH", "1,500 XP"):
        fight.level_up(actor="Ada", seat="Ada's")
    fight.award_xp(name="party", amount=100)
    assert fight.text.endswith("Ada has the XP for a new level.")
    assert (shown(fight), actions_of(fight.run.encounter, "Ada's")[0]["label"]) == (
        ["Has the XP for level 6"],
        "Go up a level",
    )
    fight.level_up(actor="Ada", skill="smallGuns", perk="Toughness", seat="Ada's")
    assert fight["Ada"].sheet.level == 5
    fight.accept(entry=fight.register.seq)
    sheet = fight["Ada"].sheet
    assert (sheet.level, sheet.skills.small_guns, sheet.perks[0].rank, fight["Ada"].max_hp, shown(fight)) == (
        6,
        4,
        2,
        15,
        [],
    )


def test_the_gm_gives_a_level_at_once_but_no_skill_passes_six():
    fight = fallout(but(ada, skills={"sneak": 6}))
    with refused("AGAINST_THE_RULES", "rank 6"):
        fight.level_up(actor="Ada", skill="sneak")
    fight.level_up(actor="Ada", skill="barter", perk="Life Giver")
    assert (fight.text.startswith("Ada reaches level 6."), bool(fight["Ada"].sheet.perks[0].rules)) == (
        True,
        True,
    )


def test_a_perk_is_offered_only_where_it_could_count_and_a_buttons_cost_includes_it():
    fight = started(but(ada, perks=["Quick Hands", "Slayer"], weapons=[BAT], hp=5), brute, starting_ap=3)
    menu = menu_of(fight.run.encounter)
    asked = {action.command for action in listed(menu, "Ada") if "use" in (p.name for p in action.parameters)}
    assert asked == {"attack"}
    assert narrowed(menu, "attack Ada Brute Bat use=Slayer").cost == "Major action, 1 Luck"


def test_a_level_raises_an_attribute_as_far_as_ten():
    fight = fallout(but(ada, str=9))
    fight.level_up(actor="Ada", skill="barter", perk="Intense Training", attribute="str")
    assert fight["Ada"].sheet.strength == 10
    for attribute in ("str", "body"):
        with refused("AGAINST_THE_RULES", "up to 10"):
            fight.level_up(actor="Ada", attribute=attribute)
