from tests.support.fight import but, refused
from tests.support.nukaloha import CRITICAL_FOR_110, HIT_FOR_62, ghoul, in_round_two, joe, leilani, nukaloha

weak = but(ghoul, hp=1, items=[{"name": "Stimpak", "count": 1, "heal": 30}, {"name": "Cap", "count": 9}])


def xp(fight):
    return {c.name: c.xp_earned for c in fight.state.combatants if c.xp_earned}


def won(*others, dice=HIT_FOR_62, non_lethal=False, **options):
    fight = nukaloha(joe, weak, *others, **options)
    fight.attack("Joe", "Ghoul", dice=dice, non_lethal=non_lethal)
    return fight


def test_survivors_share_what_the_beaten_are_worth_rounded_down():
    assert xp(won(leilani)) == xp(won(leilani, non_lethal=True)) == {"Joe": 37, "Leilani": 37}


def test_each_critical_earns_its_maker_more():
    assert xp(won(leilani, dice=CRITICAL_FOR_110, crit_xp=7)) == {"Joe": 44, "Leilani": 37}


def test_the_dead_the_out_and_npc_allies_take_no_share_but_the_down_do():
    others = [leilani | {"name": name} for name in ("Dead", "Out", "Down")]
    fight = in_round_two(joe, weak, *others, leilani | {"name": "Dog", "npc": True})
    for name in ("Dead", "Out", "Down"):
        fight.correct(name=name, status=name.lower(), reason="As written")
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    assert xp(fight) == {"Joe": 37, "Down": 37}


def test_a_truce_pays_for_those_already_beaten():
    fight = won(ghoul | {"name": "Other"})
    fight.end(reason="A truce")
    assert xp(fight) == {"Joe": 75}


def test_a_second_fight_does_not_pay_again_for_the_first():
    fight = won(dice=CRITICAL_FOR_110)
    fight.join(**but(weak, xp=5) | {"name": "Other"})
    fight.start()
    fight.attack("Joe", "Other", dice=HIT_FOR_62)
    assert xp(fight) == {"Joe": 75 + 10 + 5}


def test_the_gm_can_add_to_it():
    fight = won()
    fight.award_xp(name="Joe", amount=25)
    assert xp(fight) == {"Joe": 100}


def test_loot_moves_each_thing_once_and_stacks_what_is_alike():
    fight = won(leilani)
    fight.loot(actor="Leilani", from_="Ghoul", items=["stimpak"])
    assert [(item.name, item.count) for item in fight["Leilani"].sheet.items] == [("Stimpak", 3)]
    with refused("UNKNOWN_NAME"):
        fight.loot(actor="Joe", from_="Ghoul", items=["Stimpak"])
    fight.loot(actor="Joe", from_="Ghoul")
    assert fight.event("looted").taken == ("Cap",)
    with refused("NOTHING_TO_DO"):
        fight.loot(actor="Leilani", from_="Ghoul")


def test_a_second_weapon_of_the_same_name_gets_a_number():
    fight = nukaloha(joe, but(weak, weapons=[{"name": "Pistol", "kind": "ranged", "wpn": 3}]))
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    fight.loot(actor="Joe", from_="Ghoul")
    assert [(w.name, w.wpn) for w in fight["Joe"].sheet.weapons] == [
        ("Pistol", 12),
        ("Bat", 9),
        ("Pistol 2", 3),
    ]


def test_only_a_beaten_enemy_is_looted_and_only_after_the_fight():
    fight = won(but(leilani, hp=0), ghoul | {"name": "Other"})
    with refused("WRONG_PHASE"):
        fight.loot(actor="Joe", from_="Ghoul")
    fight.end(reason="It fled")
    for name in ("Other", "Leilani"):
        with refused("INVALID_TARGET"):
            fight.loot(actor="Joe", from_=name)


def test_an_enemy_felled_before_the_first_blow_is_paid_for_once():
    fight = nukaloha(joe, weak, but(ghoul, xp=1000) | {"name": "Sentry"})
    fight.damage(target="Sentry", amount=200, reason="A mine")
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    assert xp(fight) == {"Joe": 1075}
    fight.join(**but(weak, xp=5) | {"name": "Other"})
    fight.start()
    fight.attack("Joe", "Other", dice=HIT_FOR_62)
    assert xp(fight) == {"Joe": 1080}


def test_an_enemy_who_gets_up_for_another_fight_is_paid_for_again():
    fight = won(non_lethal=True)
    fight.heal(target="Ghoul", amount=1, reason="It wakes")
    fight.start()
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    assert xp(fight) == {"Joe": 150}
