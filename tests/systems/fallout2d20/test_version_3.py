"""What version 3 rules otherwise, each beside what version 2 still does."""

from random import Random

import pytest

from rollkeeper import verify
from tests.support.fallout2d20 import BAT, HIT, THREE, TORSO, ada, brute, thug
from tests.support.fight import Fight, but, refused
from tests.support.host import Host

NEW, OLD = "fallout2d20", "fallout2d20/2"
WRITTEN = {"maxHp": 20, "initiative": 9, "defense": 3, "meleeBonus": 4}


def chem(name, count=1):
    return {"kind": "chem", "name": name, "count": count}


def derived(fighter):
    return fighter.max_hp, fighter.initiative.total, fighter.defense()[0].value, fighter.melee_bonus


@pytest.mark.parametrize("seed", range(5))
def test_a_written_value_keeps_its_distance_from_the_formula(seed):
    chance = Random(seed)
    fight = Fight(NEW, ada, but(ada, **WRITTEN) | {"name": "Written"})

    def distances():
        return [a - b for a, b in zip(derived(fight["Written"]), derived(fight["Ada"]), strict=True)]

    at_first = distances()
    for level in range(6, 12):
        change = {chance.choice(["str", "per", "end", "agi", "lck"]): chance.randint(5, 11), "level": level}
        for name in ("Ada", "Written"):
            fight.correct(name=name, sheet=change, reason="Training")
        assert distances() == at_first


@pytest.mark.parametrize(
    ("ruleset", "sheet", "most"), [(NEW, {}, 21), (NEW, {"maxHp": 20}, 20), (OLD, {}, 20)]
)
def test_a_proposed_level_raises_a_written_maximum_unless_it_gives_one(ruleset, sheet, most):
    fight = Fight(ruleset, but(ada, max_hp=20))
    fight.propose(actor="Ada", sheet={"level": 6} | sheet)
    fight.accept(entry=fight.game.proposals[0].entry)
    assert fight["Ada"].max_hp == most


def test_learning_a_perk_again_never_lowers_it():
    new, old = (Fight(ruleset, but(ada, perks=["Toughness 2"])) for ruleset in (NEW, OLD))
    new.correct(name="Ada", sheet={"level": 6}, learn=["Toughness"], reason="A level")
    assert new["Ada"].sheet.perks[0].rank == 2
    with refused("AGAINST_THE_RULES", "would lower Toughness"):
        old.correct(name="Ada", learn=["Toughness"], reason="A level")


def beaten(ruleset, *enemies):
    fight = Fight(ruleset, ada, *enemies)
    fight.start()
    for enemy in enemies:
        fight.damage(target=enemy["name"], amount=99, reason="A fall")
        fight.remove(name=enemy["name"])
    return fight


@pytest.mark.parametrize(("ruleset", "xp"), [(NEW, 27), (OLD, 10)])
def test_a_dead_enemy_who_was_removed_still_counts(ruleset, xp):
    assert beaten(ruleset, but(brute, xp=17), but(thug, xp=10))["Ada"].sheet.xp_earned == xp


def test_one_who_was_removed_alive_counts_for_nothing():
    fight = Fight(NEW, ada, but(brute, xp=17))
    fight.start()
    fight.remove(name="Brute")
    assert fight["Ada"].sheet.xp_earned is None
    with refused("INVALID_TARGET"):
        fight.loot(actor="Ada", from_="Brute")


def test_loot_that_counted_no_ammo_does_not_last_for_ever():
    skills = {"Rifle": "smallGuns", "Frag": "explosives", "Javelin": "throwing", "Club": "meleeWeapons"}
    weapons = [{"name": name, "skill": skill, "damage": 3} for name, skill in skills.items()]
    fight = beaten(NEW, but(brute, weapons=[*weapons, weapons[0] | {"name": "Loaded", "ammo": 7}]))
    fight.loot(actor="Ada", from_="Brute")
    looted = {weapon.name: weapon.ammo for weapon in fight["Ada"].sheet.weapons[2:]}
    assert looted == {"Rifle": 0, "Frag": 1, "Javelin": 1, "Club": None, "Loaded": 7}


@pytest.mark.parametrize("ruleset", [NEW, OLD])
def test_a_chem_is_granted_by_its_name_and_written_out_in_the_ledger(ruleset):
    host = Host(ada, ruleset=ruleset)
    (written,) = host.send("grant Ada jet count=2")["command"]["grant"]["items"]
    host.send("grant Ada Jet")
    assert (written["name"], bool(written["rules"])) == ("Jet", True)
    assert [item.count for item in host.encounter.game["Ada"].sheet.items] == [3]
    assert verify(host.export()).ok


@pytest.mark.parametrize(
    ("ruleset", "hp", "left"), [(NEW, 6, ["Blessing"]), (OLD, 9, ["Buffout", "Blessing"])]
)
def test_a_second_dose_heals_nothing_and_sleep_ends_only_chems(ruleset, hp, left):
    fight = Fight(ruleset, but(ada, hp=3, items=[chem("Buffout", 2)]))
    for _ in range(2):
        fight.use_item(actor="Ada", item="Buffout")
    assert fight["Ada"].hp == hp
    fight.add_effect(target="Ada", name="Blessing")
    fight.sleep(actor="Ada")
    assert ([effect.name for effect in fight["Ada"].effects], fight["Ada"].hp) == (left, fight["Ada"].max_hp)


def test_a_robot_uses_a_device_but_no_chem_and_does_not_rest():
    fight = Fight(NEW, but(ada, origin="robot", hp=3, items=[chem("Stealth Boy"), chem("Psycho")]))
    fight.use_item(actor="Ada", item="Stealth Boy")
    assert [effect.name for effect in fight["Ada"].effects] == ["Stealth Boy"]
    with refused("INVALID_TARGET"):
        fight.use_item(actor="Ada", item="Psycho")
    with refused("AGAINST_THE_RULES", "robot"):
        fight.rest(actor="Ada", amount=3)


def test_a_repair_kit_mends_a_piece_of_power_armor_up_to_what_it_had():
    pieces = [{"location": "torso", "hp": 10}, {"location": "head", "hp": 2, "maxHp": 2}]
    wearer = but(brute, power_armor={"pieces": pieces}, items=[{"kind": "repairKit", "count": 2}])
    fight = Fight(NEW, ada, wearer)
    fight.start()
    fight.attack("Ada", "Brute", "Bat", dice=[*HIT, TORSO, *THREE])
    fight.end(reason="A truce")
    assert fight["Brute"].sheet.power_armor.pieces[0].hp == 7
    fight.use_item(actor="Brute", item="repairKit")
    assert [piece.hp for piece in fight["Brute"].sheet.power_armor.pieces] == [10, 2]
    with refused("INVALID_TARGET", "damaged piece"):
        fight.use_item(actor="Brute", item="repairKit")


@pytest.mark.parametrize(
    ("weapon", "perks"),
    [
        *(
            (name, {"Piercing Strike"})
            for name in ("Ripper", "Buzz-Saw", "Combat Knife", "Fire Axe", "Machete")
        ),
        ("Shishkebab", {"Piercing Strike", "Pyromaniac"}),
        ("Flaming Bat", {"Pyromaniac"}),
        *((name, set()) for name in ("Fire Poker", "Sledgehammer", "Tire Iron")),
    ],
)
def test_a_weapons_name_says_whether_it_is_bladed_or_burns(weapon, perks):
    fight = Fight(
        NEW, but(ada, perks=["Piercing Strike", "Pyromaniac"], weapons=[BAT | {"name": weapon}]), brute
    )
    fight.start()
    fight.attack("Ada", "Brute", pause=True, dice=HIT)
    assert {term.source for term in fight.game.paused.perk_terms} == perks


@pytest.mark.parametrize(("strength", "dice"), [(5, 3), (7, 3), (9, 3), (11, 4)])
def test_heavy_handed_adds_to_adrenalin_rush(strength, dice):
    fight = Fight(NEW, but(ada, str=strength, hp=5, perks=["Adrenalin Rush", "Heavy Handed"]), brute)
    fight.start()
    fight.attack("Ada", "Brute", "Bat", dice=[*HIT, TORSO, *[3] * (BAT["damage"] + dice)])
    assert fight.event("combatDiceRolled").combat_roll.dice.total == BAT["damage"] + dice


@pytest.mark.parametrize(("ruleset", "splashed"), [(NEW, "Thug"), (OLD, "Ada")])
def test_meltdown_takes_an_enemy_before_the_shooter(ruleset, splashed):
    laser = {"name": "Laser", "skill": "energyWeapons", "damage": 2, "types": ["energy"]}
    fight = Fight(ruleset, but(ada, perks=["Meltdown"], weapons=[laser]), but(brute, hp=1), thug)
    fight.start()
    fight.attack("Ada", "Brute", dice=[*HIT, TORSO, 1, 1, 5])
    assert [event.target for event in fight.events if event.type == "struck"] == ["Brute", splashed]


@pytest.mark.parametrize(
    ("ruleset", "healed", "saved"),
    [(NEW, "healed for 2 and", "gains 1 AP"), (OLD, "healed for up to 5 and", "gains up to 3 AP")],
)
def test_posts_say_what_was_gained(ruleset, healed, saved):
    fight = Fight(ruleset, but(ada, hp=12), starting_ap=5)
    fight.heal(target="Ada", amount=5, reason="A doctor")
    assert healed in fight.text
    fight.test(actor="Ada", skill="smallGuns", dice=[1, 1])
    assert saved in fight.text


def test_what_an_enemy_parts_with_is_as_good_as_looted_and_what_a_friend_does_is_not():
    rifle = {"name": "Rifle", "skill": "smallGuns", "damage": 3}
    friend = but(thug, weapons=[rifle | {"name": "Carbine"}]) | {"side": "players"}
    fight = Fight(NEW, but(ada, weapons=[]), but(brute, weapons=[rifle, rifle | {"name": "Musket"}]), friend)
    fight.give(actor="Brute", target="Ada", item="Rifle")
    fight.drop(actor="Brute", item="Musket")
    fight.pick_up(actor="Ada", item="Musket")
    fight.give(actor="Thug", target="Ada", item="Carbine")
    assert [weapon.ammo for weapon in fight["Ada"].sheet.weapons] == [0, 0, None]


def test_a_second_proposal_says_that_it_replaces_the_first():
    fight = Fight(NEW, ada)
    (first,) = fight.propose(actor="Ada", sheet={"level": 6})
    fight.propose(actor="Ada", learn=["Toughness"])
    assert f"place of their proposal in entry {first.entry}" in fight.text


def test_first_aid_wastes_no_repair_kit_on_the_wearer_of_power_armor():
    armor = {"pieces": [{"location": "torso", "hp": 1}]}
    fight = Fight(NEW, but(ada, hp=3, power_armor=armor, items=[{"kind": "repairKit"}]))
    with refused("INVALID_TARGET", "no use for a repair kit"):
        fight.first_aid(actor="Ada", target="Ada", goal="heal", item="repairKit")


def test_version_2_keeps_a_perk_from_a_hidden_sheet_without_telling_a_player_of_a_lurker():
    lurker = thug | {"hidden": True, "hiddenSheet": True}
    with refused("AGAINST_THE_RULES", "Ada's Black Widow would give away"):
        Fight(OLD, but(ada, perks=["Black Widow"]), lurker)
    friend = but(brute, weapons=[BAT | {"name": "Prod", "perks": ["Surge"]}]) | {"side": "players"}
    fight = Fight(OLD, ada, friend)
    fight.add_seat(name="Mia", combatants=["Ada"])
    fight.drop(actor="Brute", item="Prod")
    fight.join(**lurker)
    fight.pick_up(actor="Ada", item="Prod", seat="Mia")
    with refused("AGAINST_THE_RULES", "Ada's Surge would give away"):
        fight.reveal(name="Thug")
    fight.reveal(all=True)
