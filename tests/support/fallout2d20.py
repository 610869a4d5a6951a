from pydantic.alias_generators import to_camel

from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.views.words.events import text_of
from tests.support.fight import Fight, but


def _special(*scores):
    return dict(zip(("str", "per", "end", "cha", "int", "agi", "lck"), scores, strict=True))


PISTOL = {"name": "Pistol", "skill": "smallGuns", "damage": 3, "fireRate": 2, "ammo": 10}
BAT = {"name": "Bat", "skill": "meleeWeapons", "damage": 3}

# 14 HP and initiative 14. Her Pistol hits on 11 and twice on 3, and her Bat on 7.
ada = {
    "name": "Ada",
    "side": "players",
    "sheet": _special(5, 6, 6, 4, 7, 8, 4)
    | {
        "level": 5,
        "skills": {"smallGuns": 3, "meleeWeapons": 2, "medicine": 1, "survival": 1},
        "tags": ["smallGuns"],
        "weapons": [PISTOL, BAT],
    },
}
# 10 HP and initiative 10. His First Aid passes on 11, or on 10 for a robot.
doc = {
    "name": "Doc",
    "side": "players",
    "sheet": _special(4, 5, 5, 6, 8, 5, 3)
    | {"level": 3, "skills": {"medicine": 3, "repair": 2}, "items": [{"kind": "stimpak", "count": 2}]},
}
# 30 HP, no DR and initiative 9. His Bat hits on 7.
brute = {
    "name": "Brute",
    "side": "raiders",
    "npc": True,
    "sheet": _special(5, 4, 5, 3, 3, 5, 3) | {"maxHp": 30, "skills": {"meleeWeapons": 2}, "weapons": [BAT]},
}
thug = but(brute, agi=4) | {"name": "Thug"}
hound = {
    "name": "Hound",
    "side": "raiders",
    "npc": True,
    "sheet": {"body": 5, "mind": 2, "melee": 3, "guns": 2, "other": 1, "level": 15, "anatomy": "quadruped"}
    | {"weapons": [{"name": "Bite", "skill": "melee", "damage": 3}]},
}

# d20s worth one success, and none, in every test that this cast makes with a skill it has.
HIT = [5, 15]
MISS = [15, 16]
HEAD, TORSO, LEFT_ARM, RIGHT_ARM, LEFT_LEG = 1, 5, 10, 13, 16
# Three combat dice.
NOTHING = [3, 3, 3]
THREE = [1, 1, 1]
SIX = [2, 2, 2]
FOUR_WITH_TWO_EFFECTS = [2, 5, 6]


def assert_told_and_stored(encounter, events):
    for event in events:
        assert text_of(event).endswith((".", '."'))
        assert catalogue(encounter.ruleset).read_event(event.as_json()) == event


class CheckedFight(Fight):
    def send(self, key, /, **fields):
        events = super().send(key, **fields)
        assert_told_and_stored(self.run.encounter, events)
        return events


def fallout(*combatants, **options):
    return CheckedFight("fallout2d20", *combatants, **options)


def started(*combatants, **options):
    fight = fallout(*combatants, **options)
    fight.start()
    return fight


def armed(combatant=ada, weapon=PISTOL, **changes):
    """With only this weapon, some of whose fields are replaced."""
    return but(combatant, weapons=[weapon | {to_camel(key): value for key, value in changes.items()}])


def injured(combatant, *locations, treated=False):
    return but(combatant, injuries=[{"location": location, "treated": treated} for location in locations])


def modifier(stat, value, **more):
    return {"stat": stat, "value": value, "source": "Perk", **more}


def shoot(fight, *dice, target="Brute", **fields):
    """Ada attacks with her first weapon. Each of `dice` is a face or a list of them."""
    faces = [face for each in dice for face in (each if isinstance(each, list) else [each])]
    return fight.attack("Ada", target, dice=faces, **fields)


def last_test(fight):
    return [event.skill_test for event in fight.events if hasattr(event, "skill_test")][-1]


def difficulty(fight):
    return last_test(fight).difficulty.total


def wounds(fight, name):
    """Its injuries' locations, with the treated in brackets."""
    return [f"({i.location})" if i.treated else i.location for i in fight[name].sheet.injuries]


def ap(fight):
    return fight.state.ap.party, fight.state.ap.gm


def ammo(fight):
    return fight["Ada"].sheet.weapons[0].ammo


def pass_to(fight, name):
    """End turns, none of which may roll, until the next of `name`'s."""
    fight.end_turn(actor=fight.game.turn)
    while fight.game.turn != name:
        fight.end_turn(actor=fight.game.turn)
