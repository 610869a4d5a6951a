from tests.support.fallout2d20 import MISS, PISTOL, ada, brute
from tests.support.fight import Fight, but, refused


def started(*combatants):
    fight = Fight("fallout2d20", *combatants)
    fight.start()
    return fight


def test_a_limited_weapon_fires_only_at_its_own_range():
    rifle = PISTOL | {"range": "medium", "perks": ["Limited"]}
    fight = started(but(ada, weapons=[rifle]), but(brute, zone=1), brute | {"name": "Near"})
    with refused("AGAINST_THE_RULES", "Limited forbids"):
        fight.attack("Ada", "Near")
    fight.attack("Ada", "Brute", dice=MISS)


def test_the_dice_that_triggers_could_draw_count_towards_an_attacks_limit():
    storm = {"name": "Storm", "rules": [{"at": "critical", "stat": "damage", "add": 50}] * 10}
    shotgun = PISTOL | {"damage": 50, "effects": {"spread": True}}
    with refused("LIMIT_EXCEEDED", "dice in all"):
        started(but(ada, weapons=[shotgun], perks=[storm]), brute).attack("Ada", "Brute")
    started(but(ada, weapons=[shotgun]), brute).attack("Ada", "Brute", dice=MISS)
