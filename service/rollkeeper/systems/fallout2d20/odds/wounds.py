"""What a damage roll does to the target, over every location, roll of their cover and trigger.

It takes the hits in the order of `hits.land`, and asks the rules what each does.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cache, lru_cache, partial
from math import comb, lcm
from typing import NamedTuple

import icepool

from rollkeeper.rules.dice import combat
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.situation import Trigger, situation
from rollkeeper.rules.perks.triggers import add_effect
from rollkeeper.rules.state.game import Status
from rollkeeper.rules.state.modifiers import Working
from rollkeeper.systems.fallout2d20.odds.cost import A_BLOW, Work
from rollkeeper.systems.fallout2d20.odds.doubts import Perks
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location, location_at
from rollkeeper.systems.fallout2d20.rules.character.fighter import Conditions, Fighter
from rollkeeper.systems.fallout2d20.rules.character.sheet import Injury
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageEffects, DamageType
from rollkeeper.systems.fallout2d20.rules.combat import damage, hits, injuries
from rollkeeper.systems.fallout2d20.rules.combat.damage import Blow, Harm, Wound
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight
from rollkeeper.systems.fallout2d20.rules.perks import attacks
from rollkeeper.systems.fallout2d20.rules.turn import movement

# The damage dealt, whether any of it was a critical, and whether the target has dropped.
Result = tuple[int, bool, bool]

_FACES = range(1, combat.SIDES + 1)
_VALUE: icepool.Die[int] = icepool.Die([combat.value_of(face) for face in _FACES])
_VALUE_AND_EFFECT: icepool.Die[icepool.Vector[int]] = icepool.Die(
    [icepool.Vector((combat.value_of(f), int(combat.is_effect(f)))) for f in _FACES]
)


_NO_BLANK = _VALUE_AND_EFFECT.reroll([icepool.Vector((0, 0))], depth="inf")


class State(NamedTuple):
    """All about the target that can change what the next blow does."""

    hp: int
    max_hp: int
    status: Status
    # The number that `Victim` gave to their armor, cover and effects as they now are.
    kit: int


# The ways to each state, with the damage dealt on the way there, and whether any of it was a critical.
Paths = Counter[tuple[State, int, bool]]


class Landing(NamedTuple):
    """What one hit does, whatever the target's HP."""

    place: Location
    wound: Wound
    # The power armor, cover or DR that it destroys.
    broken: tuple[Event, ...]
    radiation: Wound | None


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
    def __init__(self, play: Play[Fight], attempt: Attempt, work: Work, perks: Perks | None = None) -> None:
        """`perks` are given for a hit. A Blast that misses sets off no triggers."""
        self._play, self._attempt, self._work = play, attempt, work
        self._triggers = [ranked.rule for ranked in perks.bearing] if perks else []
        self._posture_matters = bool(perks and perks.ask_about_posture)
        target = play.game[attempt.target]
        self._guard = attacks.of_victim(play.game, attempt.words, play.game[attempt.actor], target)
        self._types = attempt.weapon.types
        self._effects = attempt.weapon.effects.but(
            **{name: attempt.effect(name) for name in DamageEffects.model_fields}
        )
        felt = self._effects.piercing, self._effects.spread, self._effects.radioactive, self._triggers
        self.feels_effects = any(felt)
        self._cover = damage.cover_dice(target, hits.blow_of(attempt, self._guard, Harm.HIT, 0, 0, None))
        self._anywhere = Counter(location_at(target.sheet.anatomy, d20) for d20 in range(1, 21))
        self._kits: list[Fighter] = []
        self._kit_numbers: dict[Hashable, int] = {}
        self._drs: dict[Hashable, tuple[DamageType | None, Working | None]] = {}
        # Without treated injuries, whose reopening draws dice but deals no damage.
        sheet = target.sheet.but(injuries=tuple(injuries.untreated(target)))
        self._unhurt = self._state_of(target.but(sheet=sheet, conditions=Conditions()))
        self._hit, self._landings = cache(self._work_out_hit), cache(self._work_out_landings)
        self._set_off, self._happen = cache(self._work_out_triggers), cache(self._work_out_trigger)
        self._suffer, self._break = cache(self._work_out_wound), cache(self._work_out_breakage)

    def results(self, total: int, effects: int) -> icepool.Die[Result]:
        paths = self._hit(Harm.HIT, total, effects, self._unhurt)
        for _ in range(effects * bool(self._effects.spread)):
            paths = self._then(paths, partial(self._hit, Harm.SPREAD, total, effects))
        ends = Counter[Result]()
        for (state, dealt, critical), ways in paths.items():
            ends[dealt, critical, state.status is not Status.ACTIVE] += ways
        self._work.add(A_BLOW + 5 * len(ends))
        return icepool.Die(ends)

    def require_room(self, dice: int, pools: int, rerolls: int) -> None:
        """Refuse at once what would be too much work even with no triggers."""
        dice, effects, target = max(0, dice), self._effects, self._kits[0]
        rolls = (dice + 1) ** 2 if self.feels_effects else 3 * dice + 1
        steps = 40 * pools * dice**3 * (1 + min(dice, 4 * rerolls))
        steps += rolls * (1_000 + 150 * (2 * self._cover + 1))
        if effects.spread:
            guards = 6 if effects.breaking and not self._cover else 1
            places = len({tuple(target.dr(kind, place) for kind in self._types) for place in self._anywhere})
            wounds = min((places + (guards > 1)) * (2 * self._cover + 1), dice + 1)
            # Radiation beside other damage is a second running total.
            mixed = effects.radioactive or (DamageType.RADIATION in self._types and len(self._types) > 1)
            totals = (dice**2 // 4 + 1) * (dice // 3 + 1 if mixed else 1)
            steps += 2 * rolls * guards * dice * wounds * min(totals, comb(dice // 2 + wounds, wounds))
        self._work.require_room(steps)

    def _then(self, paths: Paths, step: Callable[[State], Paths]) -> Paths:
        return self._joined((path, ways, step(path[0])) for path, ways in paths.items())

    def _joined(self, legs: Iterable[tuple[tuple[State, int, bool], int, Paths]]) -> Paths:
        """Each path, with its ways, followed by each of the paths that go on from it."""
        counted = [(path, ways, onward, onward.total()) for path, ways, onward in legs]
        self._work.add(sum(2 + len(onward) for _, _, onward, _ in counted))
        common, joined = lcm(*{total for *_, total in counted}), Paths()
        for (_, dealt, critical), ways, onward, total in counted:
            share = ways * (common // total)
            for (state, more, injures), more_ways in onward.items():
                joined[state, dealt + more, critical or injures] += share * more_ways
        return joined

    def _work_out_hit(self, harm: Harm, total: int, effects: int, before: State) -> Paths:
        if before.status is Status.DEAD:
            return _staying(before)
        legs = []
        for (place, wound, broken, radiation), ways in self._landings(
            harm, total, effects, before.kit
        ).items():
            state, dealt, critical = self._suffer(before, wound, place), wound.dealt, wound.critical
            if broken:
                state = state._replace(kit=self._break(state.kit, broken))
            if radiation and state.status is not Status.DEAD:
                state = self._suffer(state, radiation, place)
                dealt, critical = dealt + radiation.dealt, critical or radiation.critical
            moments = ("hit",) * (harm is Harm.HIT) + ("critical",) * wound.critical
            onward = self._set_off(moments, effects, state) if self._triggers else _staying(state)
            legs.append(((state, dealt, critical), ways, onward))
        self._work.add(5 * len(legs))
        return self._joined(legs)

    def _work_out_landings(self, harm: Harm, total: int, effects: int, kit: int) -> Counter[Landing]:
        attempt, first, found = self._attempt, harm is Harm.HIT, Counter[Landing]()
        for place, faces in (
            Counter([attempt.called]) if first and attempt.called else self._anywhere
        ).items():
            blow = hits.blow_of(attempt, self._guard, harm, total, effects, place)
            # Landings are fewer if they can all be taken to fall in one place.
            at = place if self._posture_matters else damage.torso_of(self._kits[kit])
            for wound, ways in self._wounds(blow, kit).items():
                dent = damage.dented(self._play.ruleset, self._kits[kit], blow, wound)
                broken: tuple[Event, ...] = (dent,) if dent else ()
                if first and effects and self._effects.breaking:
                    dented = self._kits[self._break(kit, broken)]
                    breakage = hits.breakage(dented, bool(self._cover), wound.kind, place, effects)
                    broken += (breakage,) if breakage else ()
                radiation = None
                if first and effects and self._effects.radioactive:
                    glow = hits.radioactivity(attempt, self._guard, effects, place, bool(wound.dealt))
                    (radiation,) = self._wounds(glow, self._break(kit, broken))
                found[Landing(at, wound, broken, radiation)] += faces * ways
        return found

    def _wounds(self, blow: Blow, kit: int) -> Counter[Wound]:
        """What one blow comes to, over every roll of the cover."""
        target, wounds = self._kits[kit], Counter[Wound]()
        for cover, ways in _totals(damage.cover_dice(target, blow)) or ((None, 1),):
            key = blow.types, blow.location, blow.piercing, cover, kit
            if key not in self._drs:
                self._work.add(A_BLOW)
                self._drs[key] = damage.weakest_dr(target, blow, cover)
            self._work.add(10)
            wounds[damage.wound_of(self._play.game.options, target, blow, *self._drs[key])] += ways
        return wounds

    def _work_out_triggers(self, moments: tuple[str, ...], effects: int, state: State) -> Paths:
        self._work.add(A_BLOW)
        perks = attacks.of_attacker(self._play.game, self._attempt, self._fighter(state))
        paths = _staying(state)
        for trigger in perks.given(effects=effects).triggers(*moments):
            if trigger.rule in self._triggers:
                paths = self._then(paths, partial(self._rolled, trigger))
        return paths

    def _rolled(self, trigger: Trigger, state: State) -> Paths:
        dice, most = trigger.rule.roll or 0, self._play.ruleset.vocabulary.most[trigger.rule.stat]
        amounts = Counter[int]()
        for effects, ways in _effects(dice) if dice else ((1, 1),):
            amounts[min(most, trigger.amount * effects)] += ways
        return self._joined(
            ((state, 0, False), ways, self._happen(trigger._replace(amount=amount), state))
            for amount, ways in amounts.items()
        )

    def _work_out_trigger(self, trigger: Trigger, state: State) -> Paths:
        if not trigger.amount or state.status is Status.DEAD:
            return _staying(state)
        if trigger.rule.stat == "damage":
            return self._trigger_damage(trigger, state)
        if trigger.rule.stat == "injury":
            paths = _staying(state)
            for _ in range(trigger.amount):
                paths = self._then(paths, self._injured)
            return paths
        play, target = self._alone(state), self._attempt.target
        if trigger.rule.stat == "prone":
            movement.fall(play, target)
        else:
            add_effect(play, trigger, self._play.game[self._attempt.actor], play.game[target])
        return _staying(self._state_of(play.game[target]))

    def _trigger_damage(self, trigger: Trigger, state: State) -> Paths:
        game, target, kind = self._play.game, self._fighter(state), trigger.rule.damage_type
        types, guard = (DamageType(kind),) if kind else (), situation(game, target)
        blow = Blow(target=target.name, harm=Harm.PERK, amount=0, types=types, guard=guard)
        dr, paths = damage.weakest_dr(target, blow, None), Paths()
        self._work.add(A_BLOW + 40 * trigger.amount)
        for total, ways in _totals(trigger.amount):
            wound = damage.wound_of(game.options, target, replace(blow, amount=total), *dr)
            paths[self._suffer(state, wound, None), wound.dealt, False] += ways
        return paths

    def _injured(self, state: State) -> Paths:
        paths, target = Paths(), self._attempt.target
        for place, faces in self._anywhere.items():
            play = self._alone(state)
            injuries.injure(play, target, Injury(location=place), injuries.InjuryCause.PERK)
            paths[self._state_of(play.game[target]), 0, False] += faces
        return paths

    def _work_out_wound(self, state: State, wound: Wound, place: Location | None) -> State:
        play, target = self._alone(state), self._attempt.target
        damage.suffer(play, Blow(target=target, harm=Harm.HIT, amount=wound.dealt, location=place), wound)
        return self._state_of(play.game[target])

    def _work_out_breakage(self, kit: int, broken: tuple[Event, ...]) -> int:
        play = self._alone(self._unhurt._replace(kit=kit))
        for event in broken:
            play.record(event)
        return self._state_of(play.game[self._attempt.target]).kit

    def _alone(self, state: State) -> Play[Fight]:
        self._work.add(A_BLOW)
        return replace(self._play, game=self._play.game.but(combatants=(self._fighter(state),)), events=[])

    def _fighter(self, state: State) -> Fighter:
        target = self._kits[state.kit]
        sheet = target.sheet.but(radiation=target.full_hp - state.max_hp)
        return target.but(hp=state.hp, status=state.status, sheet=sheet)

    def _state_of(self, target: Fighter) -> State:
        sheet = target.sheet
        posture = (sheet.prone, target.good_arms) if self._posture_matters else ()
        key = sheet.power_armor, sheet.apparel, sheet.dr_lost, sheet.cover, target.effects, posture
        if (kit := self._kit_numbers.setdefault(key, len(self._kits))) == len(self._kits):
            self._kits.append(target.but(status=Status.ACTIVE))
        return State(target.hp, target.max_hp, target.status, kit)


def _staying(state: State) -> Paths:
    return Paths({(state, 0, False): 1})


@cache
def _totals(dice: int) -> tuple[tuple[int, int], ...]:
    """The ways to each total of so many combat dice. Of no dice there are none."""
    return tuple((dice @ _VALUE).items()) if dice else ()


@cache
def _effects(dice: int) -> tuple[tuple[int, int], ...]:
    return tuple((dice @ icepool.Die([int(combat.is_effect(face)) for face in _FACES])).items())
