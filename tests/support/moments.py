"""One moment of a Fallout 2d20 fight, played with a perk and without, and the numbers that came of it."""

from dataclasses import dataclass, field, replace
from itertools import chain, repeat

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.lines import read_line
from rollkeeper.views.words.events import text_of
from tests.support.fight import Fight

SPECIAL = dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "lck"), 6)


class LoadedDice:
    """Each test's first two d20s, and then a face that succeeds and is the torso."""

    def __init__(self, d20s, d6):
        self.d20s, self.d6 = chain(d20s, repeat(5)), d6

    def roll(self, sides):
        return next(self.d20s) if sides == 20 else self.d6


@dataclass(frozen=True)
class Moment:
    """Ada has the perk, and goes first. Bo and Cy are her enemies. She and Bo have a weapon called Arm."""

    lines: tuple = ()
    weapon: dict = field(default_factory=dict)
    ada: dict = field(default_factory=dict)
    bo: dict = field(default_factory=dict)
    options: dict = field(default_factory=dict)
    d20s: tuple = (1, 18)
    d6: int = 5
    fighting: bool = True

    def __call__(self, **changes):
        merged = {k: getattr(self, k) | v if isinstance(v, dict) else v for k, v in changes.items()}
        return replace(self, **merged)

    def after(self, *lines):
        return replace(self, lines=(*lines, *self.lines))

    def saying(self, more):
        return replace(self, lines=(*self.lines[:-1], f"{self.lines[-1]} {more}"))

    def play(self):
        """Its numbers, and its text."""
        arm = {"name": "Arm", "skill": "smallGuns", "damage": 3, "fireRate": 1, "ammo": 50}
        plain = SPECIAL | {"maxHp": 40, "dr": [{"physical": 0}], "skills": {"medicine": 1}}
        enemy = {"side": "them", "npc": True}
        fight = Fight(
            "fallout2d20",
            {"name": "Ada", "side": "us", "sheet": plain | {"weapons": [arm | self.weapon]} | self.ada},
            enemy
            | {"name": "Bo", "sheet": plain | {"weapons": [arm | self.weapon | {"perks": []}]} | self.bo},
            enemy | {"name": "Cy", "sheet": plain},
            **{"startingAp": 3} | self.options,
        )
        events = []
        for line in ("start",) * self.fighting + self.lines:
            command = read_line(fight.run.encounter.ruleset, line)
            try:
                events += fight.run.play(command, LoadedDice(self.d20s, self.d6))
            except Refusal as refusal:
                return {"refused": 1}, refusal.message
        return _numbers(fight, events), " ".join(map(text_of, events))


def _numbers(fight, events):
    ada, bo, game = fight["Ada"], fight["Bo"], fight.game
    found = {
        "hp": ada.hp,
        "maxHp": ada.max_hp,
        "luck": ada.luck_points,
        "injuries": len(ada.sheet.injuries),
        "ap": game.ap.party,
        "gmAp": game.ap.gm,
        "minors": ada.turn.minors,
        "radiation": ada.sheet.radiation,
        "boHp": bo.hp,
        "boInjuries": len(bo.sheet.injuries),
        "boStunned": bo.stunned,
        "boRadiation": bo.sheet.radiation,
        "cyHp": fight["Cy"].hp,
        "cyRadiation": fight["Cy"].sheet.radiation,
        "ammo": ada.sheet.weapons[0].ammo,
        "complications": game.complications,
    }
    for event in events:
        if test := getattr(event, "skill_test", None):
            found |= {"difficulty": test.difficulty.total, "target": test.leader.target_number.total}
            found |= {
                "d20s": len(test.leader.faces),
                "rerolls": len(test.rerolls),
                "from": test.complication_from,
            }
        elif event.type == "combatDiceRolled" and event.harm == "hit":
            roll = event.combat_roll
            found |= {"dice": len(roll.faces), "damage": roll.total, "damageRerolls": len(roll.rerolls)}
        elif event.type == "struck" and event.dr and event.harm == "hit":
            found["dr"] = event.dr.total
        elif event.type == "locationRerolled":
            found["locationRerolls"] = 1
    return found
