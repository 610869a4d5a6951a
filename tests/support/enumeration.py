"""The odds of an attack, found by playing it through the real rules with every way the dice can fall."""

from collections import Counter
from fractions import Fraction

from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import decide
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views.odds.attack import attack_odds

HARM = ("hurt", "radiationChanged")


class EveryRoll:
    """Dice that count through every sequence of faces that the rules can draw, like an odometer."""

    def __init__(self, alike):
        self._alike = alike
        self._wheels = []
        self._drawn = 0

    def roll(self, sides):
        if self._drawn == len(self._wheels):
            groups = self._alike(self._drawn, sides) or [[face] for face in range(1, sides + 1)]
            assert sorted(face for group in groups for face in group) == list(range(1, sides + 1))
            self._wheels.append((sides, list(groups)))
        self._drawn += 1
        return self._wheels[self._drawn - 1][1][0][0]

    @property
    def chance(self):
        ways = out_of = 1
        for sides, groups in self._wheels:
            ways, out_of = ways * len(groups[0]), out_of * sides
        return Fraction(ways, out_of)

    def advance(self):
        self._drawn = 0
        while self._wheels and len(self._wheels[-1][1]) == 1:
            self._wheels.pop()
        if self._wheels:
            self._wheels[-1][1].pop(0)
        return bool(self._wheels)


def attack_in(fight, actor, target, weapon=None, **fields):
    weapon = weapon or fight[actor].sheet.weapons[0].name
    sent = {"attack": {"actor": actor, "target": target, "weapon": weapon, **fields}}
    return catalogue(fight.run.encounter.ruleset).read_command(sent)


def odds_of(fight, *attack, gm=True, **fields):
    return attack_odds(Sight(fight.run.encounter, gm=gm), attack_in(fight, *attack, **fields))


def worked_out(fight, command):
    odds = attack_odds(Sight(fight.run.encounter, gm=True), command)
    chances = {name: Fraction(getattr(odds, name).fraction) for name in ("hit", "critical", "drop")}
    return chances | {"damage": {row.value: Fraction(row.chance.fraction) for row in odds.damage.values}}


def enumerated(fight, command, judge, alike=lambda place, sides: None, then=lambda game: None):
    """`judge(events)` says whether they show a hit and a critical. `then(game)` may answer a question.

    `alike(place, sides)` may group the faces of one draw that the rules treat alike, to try one of each.
    """
    found, damage, dice = dict.fromkeys(("hit", "critical", "drop"), 0), Counter(), EveryRoll(alike)
    while True:
        outcome = decide(fight.run.encounter, command, None, dice, now=0)
        events = outcome.events
        if answer := then(outcome.after.game):
            outcome = decide(outcome.after, answer, None, dice, now=0)
            events = events + outcome.events
        chance, dropped = dice.chance, not outcome.after.game[command.target].active
        for name, happened in zip(found, (*judge(events), dropped), strict=True):
            if happened:
                found[name] += chance
        damage[sum(e.amount for e in events if e.type in HARM and e.name == command.target)] += chance
        if not dice.advance():
            assert damage.total() == 1
            return found | {"damage": dict(damage)}
