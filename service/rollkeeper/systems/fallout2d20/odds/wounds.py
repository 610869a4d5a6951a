"""What a damage roll does to the target, over every location and every roll of their cover.

It takes the hits in the order of `hits.land`, and asks the rules what each does.
"""

from collections import Counter
from dataclasses import replace
from functools import cache, lru_cache
from math import comb
from typing import NamedTuple

import icepool

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.dice import combat
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Status
from rollkeeper.rules.state.modifiers import Working
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location, location_at
from rollkeeper.systems.fallout2d20.rules.character.fighter import Conditions, Fighter
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageEffects, DamageType
from rollkeeper.systems.fallout2d20.rules.combat import damage, hits
from rollkeeper.systems.fallout2d20.rules.combat.damage import Blow, Harm, Wound
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight
from rollkeeper.systems.fallout2d20.rules.perks import attacks

# The damage dealt, whether any of it was a critical, and whether the target has dropped.
Result = tuple[int, bool, bool]

_FACES = range(1, combat.SIDES + 1)
_VALUE: icepool.Die[int] = icepool.Die([combat.value_of(face) for face in _FACES])
_VALUE_AND_EFFECT: icepool.Die[icepool.Vector[int]] = icepool.Die(
    [icepool.Vector((combat.value_of(f), int(combat.is_effect(f)))) for f in _FACES]
)


_NO_BLANK = _VALUE_AND_EFFECT.reroll([icepool.Vector((0, 0))], depth="inf")


class Body(NamedTuple):
    hp: int
    max_hp: int
    status: Status
    dealt: int = 0
    critical: bool = False


# What the first hit has destroyed: power armor, cover or DR.
Broken = tuple[Event, ...]


@lru_cache(maxsize=64)
def combat_dice(number: int, rerolls: int = 0) -> icepool.Die[tuple[int, int]]:
    """Their total and their Effects, once up to that many blanks have been rolled again."""
    nothing: icepool.Die[icepool.Vector[int]] = icepool.Die([icepool.Vector((0, 0))])

    def with_blanks(blanks: int) -> icepool.Die[icepool.Vector[int]]:
        pools = ((number - blanks, _NO_BLANK), (min(blanks, rerolls), _VALUE_AND_EFFECT))
        return sum((count @ die for count, die in pools if count), nothing)

    if number <= 0:
        return icepool.Die([(0, 0)])
    rolled = (
        (number @ _VALUE.map(lambda value: int(not value))).map(with_blanks)
        if rerolls
        else number @ _VALUE_AND_EFFECT
    )
    return rolled.map(tuple, star=False)


class Victim:
    def __init__(self, play: Play[Fight], attempt: Attempt) -> None:
        # Without its injuries, whose reopening draws dice but deals no damage.
        target = play.game[attempt.target]
        self._target = target = target.but(sheet=target.sheet.but(injuries=()), conditions=Conditions())
        self._play, self._attempt = play, attempt
        self._guard = attacks.of_victim(
            play.game, attempt.words, play.game[attempt.actor], play.game[target.name]
        )
        self.in_power_armor = any(target.piece_at(place) for place in Location)
        self.types = attempt.weapon.types
        self.effects = DamageEffects().but(
            **{name: attempt.effect(name) for name in DamageEffects.model_fields}
        )
        self.feels_effects = bool(self.effects.piercing or self.effects.spread or self.effects.radioactive)
        self.cover = damage.cover_dice(target, hits.blow_of(attempt, self._guard, Harm.HIT, 0, 0, None))
        self._anywhere = Counter(location_at(target.sheet.anatomy, d20) for d20 in range(1, 21))
        self._first = Counter([attempt.called]) if attempt.called else self._anywhere
        self._after, self._suffer, self._spread = (
            cache(self._after_breaking),
            cache(self._suffering),
            cache(self._spreading),
        )
        self._drs: dict[object, tuple[DamageType | None, Working | None]] = {}

    @property
    def kinds_of_place(self) -> int:
        """How many locations differ in their DR against this weapon."""
        return len({tuple(self._target.dr(kind, place) for kind in self.types) for place in self._anywhere})

    def results(self, total: int, effects: int) -> icepool.Die[Result]:
        ends = Counter[Result]()
        for broken, bodies in self._first_hit(total, effects).items():
            for _ in range(effects * bool(self.effects.spread)):
                bodies = self._struck(bodies, self._spread(total, effects, broken))
            for body, ways in bodies.items():
                ends[body.dealt, body.critical, body.status is not Status.ACTIVE] += ways
        return icepool.Die(ends)

    def _first_hit(self, total: int, effects: int) -> dict[Broken, Counter[Body]]:
        target, attempt = self._target, self._attempt
        unhurt = Body(target.hp, target.max_hp, target.status)
        found: dict[Broken, Counter[Body]] = {}
        for place, faces in self._first.items():
            blow = hits.blow_of(attempt, self._guard, Harm.HIT, total, effects, place)
            for wound, ways in self._wounds(blow, ()).items():
                body, dent = self._hurt(unhurt, wound), damage.dented(target, blow, wound)
                broken: Broken = (dent,) if dent else ()
                if effects and self.effects.breaking:
                    breakage = hits.breakage(
                        self._after(broken), bool(self.cover), wound.kind, place, effects
                    )
                    broken += (breakage,) if breakage else ()
                if effects and self.effects.radioactive:
                    radiation = hits.radioactivity(attempt, self._guard, effects, place, bool(wound.dealt))
                    body = self._hurt(body, *self._wounds(radiation, broken))
                found.setdefault(broken, Counter())[body] += faces * ways
        return found

    def _spreading(self, total: int, effects: int, broken: Broken) -> Counter[Wound]:
        wounds = Counter[Wound]()
        for place, faces in self._anywhere.items():
            blow = hits.blow_of(self._attempt, self._guard, Harm.SPREAD, total, effects, place)
            for wound, ways in self._wounds(blow, broken).items():
                wounds[wound] += faces * ways
        return wounds

    def _struck(self, bodies: Counter[Body], wounds: Counter[Wound]) -> Counter[Body]:
        after = Counter[Body]()
        for body, ways in bodies.items():
            for wound, more_ways in wounds.items():
                after[self._hurt(body, wound)] += ways * more_ways
        return after

    def _wounds(self, blow: Blow, broken: Broken) -> Counter[Wound]:
        """What one blow comes to, over every roll of the cover."""
        target, wounds = self._after(broken), Counter[Wound]()
        for cover, ways in _cover_rolls(damage.cover_dice(target, blow)):
            key = blow.types, blow.location, blow.piercing, cover, broken
            if key not in self._drs:
                self._drs[key] = damage.weakest_dr(target, blow, cover)
            wounds[damage.wound_of(self._play.game.options, target, blow, *self._drs[key])] += ways
        return wounds

    def _after_breaking(self, broken: Broken) -> Fighter:
        game = self._play.game.with_combatant(self._target)
        for event in broken:
            game = event.apply(game)
        return game[self._target.name]

    def _hurt(self, body: Body, wound: Wound) -> Body:
        if body.status is Status.DEAD:
            return body
        vitals = self._suffer(body.hp, body.max_hp, body.status, wound)
        return Body(*vitals, body.dealt + wound.dealt, body.critical or wound.critical)

    def _suffering(self, hp: int, max_hp: int, status: Status, wound: Wound) -> tuple[int, int, Status]:
        target = self._target
        sheet = target.sheet.but(radiation=target.full_hp - max_hp)
        alone = self._play.game.but(combatants=(target.but(hp=hp, status=status, sheet=sheet),))
        play = replace(self._play, game=alone, events=[])
        # Where it falls decides which injury follows, which these odds do not tell.
        blow = Blow(target=target.name, harm=Harm.HIT, amount=wound.dealt, location=damage.torso_of(target))
        damage.suffer(play, blow, wound)
        after = play.game[target.name]
        return after.hp, after.max_hp, after.status


@cache
def _cover_rolls(dice: int) -> tuple[tuple[int | None, int], ...]:
    return tuple((dice @ _VALUE).items()) if dice else ((None, 1),)


def check_cost(victim: Victim, dice: int, pools: int, rerolls: int) -> None:
    """Refuse too much work before any is done. The weights are set by timing, in the steps of `odds.cost`."""
    dice, effects = max(0, dice), victim.effects
    rolls = (dice + 1) ** 2 if victim.feels_effects else 3 * dice + 1
    guards = 6 if effects.breaking and effects.spread and not victim.cover else 1
    if victim.in_power_armor and effects.spread:
        guards = 6 * numbers.CRITICAL_AT
    steps = 40 * pools * dice**3 * (1 + min(dice, 4 * rerolls)) + rolls * (
        1_000 + 150 * (2 * victim.cover + 1)
    )
    if effects.spread:
        wounds = min((victim.kinds_of_place + (guards > 1)) * (2 * victim.cover + 1), dice + 1)
        # Radiation beside other damage is a second running total.
        mixed = effects.radioactive or (DamageType.RADIATION in victim.types and len(victim.types) > 1)
        totals = (dice**2 // 4 + 1) * (dice // 3 + 1 if mixed else 1)
        bodies = min(totals, comb(dice // 2 + wounds, wounds))
        steps += 2 * rolls * guards * dice * wounds * bodies
    if steps > limits.ODDS_STEPS:
        message = (
            f"The exact odds could take {steps:,} steps, and the limit is {limits.ODDS_STEPS:,}. "
            "Ask about fewer combat dice."
        )
        raise Refusal(Code.LIMIT_EXCEEDED, message, "weapon")
