"""Choosing a perk, paying for it, and using it at a pause."""

import json

import pytest

from tests.support.fallout2d20 import (
    BAT,
    HIT,
    LEFT_ARM,
    MISS,
    NOTHING,
    PISTOL,
    SIX,
    THREE,
    TORSO,
    ada,
    ammo,
    ap,
    armed,
    brute,
    doc,
    fallout,
    last_test,
    modifier,
    pass_to,
    shoot,
    started,
    thug,
    wounds,
)
from tests.support.fight import Fight, but, refused
from tests.support.host import Host


def having(*perks, who=ada, **sheet):
    return but(who, perks=perks, **sheet)


def bonus(**more):
    return {"name": "Knack", "rules": [{"stat": "damageDice", "add": 1}], **more}


@pytest.mark.parametrize(
    ("perks", "use", "more", "code", "saying"),
    [
        (["Slayer"], ["Slayr"], {}, "UNKNOWN_NAME", 'Did you mean "Slayer"?'),
        (["Dogmeat"], ["Dogmeat"], {}, "NOTHING_TO_DO", "left to the GM"),
        (["Better Criticals"], ["Better Criticals"], {"miss_fortune": 4}, "NOT_ENOUGH", "costs 5 Luck"),
        (["Quick Hands"], ["quick hands"], {"buy_dice": 1}, "NOT_ENOUGH", "cost 2 AP"),
        ([bonus(cost={"ammo": 10})], ["Knack"], {}, "NOT_ENOUGH", "needs 11 ammo"),
    ],
)
def test_a_perk_that_the_actor_lacks_or_could_not_pay_for_is_refused_before_any_die(
    perks, use, more, code, saying
):
    with refused(code, saying):
        shoot(started(having(*perks), brute, starting_ap=2), use=use, **more)


def test_a_perk_is_paid_for_only_if_the_attack_hits():
    fight = started(having(bonus(cost={"luck": 1, "ap": 1, "ammo": 2}, timesAFight=1)), brute, starting_ap=1)
    shoot(fight, MISS, use=["Knack"])
    assert (fight["Ada"].luck_points, ap(fight)[0], ammo(fight)) == (4, 1, 9)
    pass_to(fight, "Ada")
    shoot(fight, HIT, TORSO, THREE, 1, use=["Knack"])
    assert (fight["Ada"].luck_points, ap(fight)[0], ammo(fight), fight["Brute"].hp) == (3, 0, 6, 26)


def test_uses_come_back_with_the_next_turn_or_the_next_fight():
    fight = started(having("Quick Draw", bonus(timesAFight=1)), brute)
    fight.draw(actor="Ada", weapon="Pistol", use=["Quick Draw"])
    shoot(fight, HIT, TORSO, NOTHING, 3, use=["Knack"])
    with refused("NOT_ENOUGH", "no use of Quick Draw left"):
        fight.draw(actor="Ada", weapon="Bat", use=["Quick Draw"])
    pass_to(fight, "Ada")
    fight.draw(actor="Ada", weapon="Pistol", use=["Quick Draw"])
    with refused("NOT_ENOUGH", "no use of Knack left"):
        shoot(fight, use=["Knack"])
    fight.end(reason="A truce")
    fight.start()
    shoot(fight, HIT, TORSO, NOTHING, 1, use=["Knack"])
    assert fight["Brute"].hp == 29


def seated(*combatants, **options):
    fight = started(*combatants, **options)
    fight.add_seat(name="Mia", combatants=["Ada"])
    return fight


def test_a_player_chooses_perks_at_a_pause_and_pays_for_each_once():
    fight = seated(having("Finesse", "Better Criticals", "Gunslinger"), brute)
    shoot(fight, HIT, pause=True, seat="Mia")
    fight.resume(actor="Ada", dice=[TORSO, 3, 3, 3, 3], seat="Mia")
    fight.reroll(actor="Ada", which=[1, 2, 3], use=["Finesse"], dice=THREE, seat="Mia")
    fight.reroll(actor="Ada", which=[4], dice=[1], seat="Mia")
    assert "re-rolled by Finesse" in fight.text
    fight.reroll_location(actor="Ada", dice=[LEFT_ARM], seat="Mia")
    with refused("AGAINST_THE_RULES"):
        fight.reroll_location(actor="Ada", seat="Mia")
    assert fight["Ada"].luck_points == 4
    fight.resume(actor="Ada", use=["Better Criticals"], seat="Mia")
    assert (fight["Brute"].hp, wounds(fight, "Brute"), fight["Ada"].luck_points) == (26, ["leftArm"], 3)


def test_at_a_pause_aim_goes_first_then_a_perk_and_then_luck():
    fight = started(having("Cautious Nature"), brute, starting_ap=1)
    fight.aim(actor="Ada")
    shoot(fight, MISS, 17, buy_dice=1, pause=True)
    assert fight.state.paused_attack.free_rerolls == 2
    for die in (1, 2, 3):
        fight.reroll(actor="Ada", which=[die], dice=[5])
    assert [reroll.allowed_by for reroll in last_test(fight).rerolls] == ["aim", "perk", "luck"]


def test_a_perk_that_allows_no_such_re_roll_is_refused_and_costs_no_luck():
    fight = started(having("Finesse"), brute)
    shoot(fight, MISS, pause=True)
    with refused("NOT_ENOUGH", "allow 0"):
        fight.reroll(actor="Ada", which=[1], use=["Finesse"])


def test_a_perk_whose_luck_was_spent_at_the_pause_does_nothing():
    fight = started(having(bonus(cost={"luck": 1}), luck_points=1), brute)
    shoot(fight, HIT, use=["Knack"], pause=True)
    fight.reroll(actor="Ada", which=[2], dice=[15])
    fight.resume(actor="Ada", dice=[TORSO, *THREE])
    assert fight.state.paused_attack.faces == (1, 1, 1)


def test_a_lapsed_pause_takes_the_free_re_rolls():
    fight = started(having("Concentrated Fire"), brute)
    shoot(fight, HIT, extra_ammo=1, pause=True)
    fight.resume(actor="Ada", dice=[TORSO, 3, 1, 4, 3])
    fight.skip(dice=THREE)
    assert fight["Brute"].hp == 26


def test_gun_fu_pays_for_each_further_target_while_the_ap_last():
    fight = started(having("Gun Fu 3"), brute, thug, thug | {"name": "Goon"}, starting_ap=1)
    shoot(fight, HIT, TORSO, THREE, TORSO, use=["Gun Fu"])
    assert [fight[name].hp for name in ("Brute", "Thug", "Goon")] == [27, 27, 30]


def test_a_trigger_sets_off_no_other():
    spiteful = {
        "name": "Spite",
        "rules": [{"at": "hit", "stat": "damage", "add": 3}, {"at": "kill", "stat": "ap", "add": 1}],
    }
    fight = started(having(spiteful), but(brute, hp=4), thug)
    shoot(fight, HIT, TORSO, THREE, SIX)
    assert (fight["Brute"].status, ap(fight)[0]) == ("dead", 0)


def chem(name, **sheet):
    return but(ada, items=[{"kind": "chem", "name": name}], **sheet)


def test_a_lasting_chem_taken_between_fights_lasts_through_the_next():
    fight = fallout(chem("Buffout"), brute)
    fight.use_item(actor="Ada", item="Buffout")
    fight.start()
    assert (fight["Ada"].hp, fight["Ada"].max_hp) == (17, 17)
    fight.end(reason="A truce")
    assert (fight["Ada"].hp, fight["Ada"].max_hp) == (14, 14)


def test_a_chem_that_wears_off_drops_someone_whom_only_it_kept_above_their_radiation():
    fight = started(chem("Buffout"), brute)
    fight.use_item(actor="Ada", item="Buffout")
    fight.damage(target="Ada", amount=15, type="radiation", reason="A leak")
    fight.end(reason="A truce")
    assert (fight["Ada"].hp, fight["Ada"].status) == (0, "dying")


def test_a_hidden_sheets_perks_stay_hidden():
    marked = {
        "name": "Zzyzx",
        "rules": [
            {"stat": stat, "add": 1}
            for stat in ("dr", "injuredAt", "initiative", "damageDice", "piercing", "d20Rerolls", "regained")
        ]
        + [
            {"at": moment, "stat": outcome, "add": 1}
            for moment, outcome in (("turnStart", "ap"), ("hit", "damage"), ("fightStart", "ap"))
        ],
    }
    boss = having(marked, who=armed(brute, BAT), defense=0, keywords=["Zzyzx"]) | {"hiddenSheet": True}
    host = Host(but(ada, defense=0, max_hp=99), boss, ruleset="fallout2d20")
    for line in (
        "start",
        "attack Ada Brute Pistol",
        "endTurn Ada",
        "attack Brute Ada Bat pause",
        "resume Brute",
        "resume Brute",
    ):
        host.send(line)
    assert json.dumps(host.lines(gm=True)).count("Zzyzx") > 8
    assert "Zzyzx" not in json.dumps(host.lines(gm=False))


def test_an_open_sheets_perks_do_not_tell_what_a_hidden_foe_is():
    bug = but(brute, defense=0, keywords=["insect"], size="big") | {"hiddenSheet": True}
    host = Host(having("Entomologist", "Better Criticals", who=armed(damage=4)), bug, ruleset="fallout2d20")
    host.send("start")
    entry = host.send('attack Ada Brute Pistol use="Better Criticals"')
    told = [
        event["counted"][0]["code"] for event in entry["body"]["events"] if event["type"] == "perksCounted"
    ]
    assert told == ["piercing", "criticalAt"]
    assert "perksCounted" not in [event["type"] for event in entry["events"]]


def test_a_victims_rule_knows_that_an_attacker_with_no_perks_aimed():
    wary = {"name": "Wary", "rules": [{"stat": "defense", "add": 1, "when": "aimed"}]}
    fight = started(ada, having(wary, who=brute))
    fight.aim(actor="Ada")
    shoot(fight, MISS, 20)
    assert last_test(fight).difficulty.total == 2


def modded(*mods):
    guns = [PISTOL | {"name": f"Gun {n}", "perks": [mod]} for n, mod in enumerate(mods, 1)]
    return but(ada, weapons=guns, luck_points=2)


def test_a_mod_costs_what_it_does_on_the_weapon_in_hand():
    fight = started(modded(bonus(cost={"luck": 2}), bonus(cost={"luck": 1})), brute)
    shoot(fight, HIT, TORSO, THREE, 1, weapon="Gun 2", use=["Knack"])
    assert fight["Ada"].luck_points == 1


def test_a_free_mod_is_not_charged_for_its_namesake_on_another_weapon():
    steady = {"name": "Knack", "rules": [{"stat": "d20Rerolls", "add": 1}]}
    fight = started(modded(steady | {"cost": {"luck": 2}}, steady), brute)
    shoot(fight, MISS, 17, 18, weapon="Gun 2", miss_fortune=1)
    assert fight["Ada"].luck_points == 1


def test_a_failed_test_sets_off_a_chosen_perk_that_asks_what_it_was_for():
    rule = {"at": "failure", "stat": "ap", "add": 2, "when": "defend"}
    fight = started(having({"name": "Grit", "cost": {"luck": 1}, "rules": [rule]}), brute)
    fight.defend(actor="Ada", use=["Grit"], dice=MISS)
    assert (ap(fight)[0], fight["Ada"].luck_points) == (2, 3)


def test_a_perk_that_only_the_opponents_roll_makes_count_is_paid_for():
    poise = {"name": "Poise", "cost": {"luck": 1}, "rules": [{"stat": "difficulty", "cap": 1}]}
    fight = fallout(having(poise), brute)
    rival = {"name": "Brute", "skill": "speech"}
    fight.test(actor="Ada", skill="speech", opponent=rival, use=["Poise"], dice=[1, 1, 2, 15])
    assert (last_test(fight).passed, fight["Ada"].luck_points) == (True, 3)


@pytest.mark.parametrize("stat", ["complicationRange", "d20s", "injuredAt", "extraTargets"])
def test_no_number_that_a_perk_takes_from_a_hidden_foe_is_told(stat):
    nosy = {"name": "Nosy", "rules": [{"stat": stat, "add": 1, "per": "foe.level"}]}
    boss = but(armed(brute, BAT, damage=9), defense=0, max_hp=99) | {"hiddenSheet": True}
    host = Host(having(nosy, defense=0, max_hp=99), boss, thug, ruleset="fallout2d20")
    for line in ("start", "attack Ada Brute Pistol", "endTurn Ada", "attack Brute Ada Bat"):
        host.send(line)
    assert "perksCounted" in json.dumps(host.lines(gm=True))
    assert "perksCounted" not in json.dumps(host.lines(gm=False))


@pytest.mark.parametrize("others", [[], ["Toughness"]])
def test_a_mod_chosen_at_a_pause_counts_whatever_perks_a_hidden_sheet_has(others):
    mod = {"name": "Knack", "chosen": True, "rules": [{"stat": "damageDice", "add": 1, "when": "ranged"}]}
    fight = started(armed(perks=[mod]), brute, having(*others, who=thug) | {"hiddenSheet": True})
    shoot(fight, HIT, pause=True)
    fight.resume(actor="Ada", use=["Knack"], dice=[TORSO, *THREE, 1])
    assert fight.state.paused_attack.faces == (1, 1, 1, 1)


def test_version_1_stores_nothing_of_perks_in_a_pause():
    fight = Fight("fallout2d20/1", ada, brute)
    fight.start()
    shoot(fight, HIT, pause=True)
    assert "words" not in fight.game.paused.as_json()


def test_a_perk_chosen_at_a_pause_needs_its_ammo():
    fight = started(having(bonus(cost={"ammo": 9})), brute)
    shoot(fight, HIT, extra_ammo=1, pause=True)
    with refused("NOT_ENOUGH", "needs 10 ammo"):
        fight.resume(actor="Ada", use=["Knack"])
    fight.resume(actor="Ada", use=["Knack"], extra_ammo=0, dice=[TORSO, *THREE, 1])
    assert ammo(fight) == 0


def test_a_burst_does_not_fire_the_ammo_that_a_perk_costs():
    gunner = having(bonus(cost={"ammo": 2}), who=armed(ammo=3, effects={"burst": True}))
    fight = started(gunner, brute, thug)
    shoot(fight, HIT, TORSO, THREE, 5, use=["Knack"])
    assert (ammo(fight), fight["Thug"].hp) == (0, 30)


def test_a_medic_whom_their_own_complication_kills_is_not_healed():
    jinx = {"name": "Jinx", "rules": [{"at": "complication", "stat": "selfDamage", "add": 1}]}
    fight = fallout(having(jinx, who=doc, hp=1) | {"npc": True})
    fight.first_aid(actor="Doc", target="Doc", goal="heal", item="stimpak", dice=[1, 20, 2])
    assert (fight["Doc"].status, fight["Doc"].hp) == ("dead", 0)


def test_radiation_does_not_heal_a_ghoul_whom_a_trigger_has_killed():
    spite = {"name": "Spite", "rules": [{"at": "hit", "stat": "damage", "add": 2}]}
    gun = armed(damage=4, types=["radiation"], effects={"spread": True})
    fight = started(having(spite, who=gun), but(brute, hp=1, origin="ghoul"))
    shoot(fight, HIT, TORSO, SIX, 5, 2, 2, TORSO)
    assert (fight["Brute"].status, fight["Brute"].hp) == ("dead", 0)


def test_perks_raise_nothing_past_what_a_sheet_can_store():
    rules = [{"stat": stat, "add": 10_000} for stat in ("luckPoints", "maxHp")]
    fight = started(having({"name": "Blessed", "rules": rules}, max_hp=1_000_000), brute)
    fight.luck_of_the_draw(actor="Ada", detail="A rope")
    assert (fight["Ada"].luck_points, fight["Ada"].max_hp) == (9_999, 1_000_000)
    assert type(fight.game).model_validate_json(fight.game.model_dump_json()) == fight.game


def test_a_blast_by_a_perk_cannot_pick_a_location():
    with refused("AGAINST_THE_RULES", "is a Blast"):
        shoot(started(armed(perks=["Bombard"]), brute), location="head")


def test_an_effect_that_a_chem_sets_off_does_not_end_the_chem():
    rush = {"at": "taken", "stat": "effect", "add": 1, "modifiers": [modifier("defense", 1)]}
    brew = {"kind": "chem", "name": "Brew", "rules": [rush, {"stat": "maxHp", "add": 3}]}
    fight = started(but(ada, items=[brew]), brute)
    fight.use_item(actor="Ada", item="Brew")
    assert (fight["Ada"].max_hp, fight.state.combatants[0].defense) == (17, 2)
