"""Setting up a skill test, paying for it and rolling it. Every action that tests comes through here."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from rollkeeper.base.model import NOT_BOOL, Model, Text
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.event import Event, Glimpsed, GlimpsedByName
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.perk import PerkNames
from rollkeeper.rules.perks.situation import Situation, situation
from rollkeeper.rules.perks.using import perks_in, usable
from rollkeeper.rules.state.modifiers import (
    Modifier,
    Modifiers,
    Term,
    Working,
    at_least_zero,
    bonuses,
    working,
)
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Part
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.skills import (
    CREATURE_ATTRIBUTES,
    CREATURE_SKILLS,
    USUAL_ATTRIBUTE,
    Attribute,
    Skill,
    creature_attribute,
    creature_skill,
)
from rollkeeper.systems.fallout2d20.rules.checks import points
from rollkeeper.systems.fallout2d20.rules.checks.points import ApSource, ApUse, LuckUse, Surplus
from rollkeeper.systems.fallout2d20.rules.checks.rolls import Hand, RerollSource, SkillTest
from rollkeeper.systems.fallout2d20.rules.fight import Fight, Pool
from rollkeeper.systems.fallout2d20.rules.perks import paying, triggers
from rollkeeper.systems.fallout2d20.rules.perks.paying import Payer
from rollkeeper.systems.fallout2d20.rules.perks.vocabulary import TEST_STATS


class Effort(Model):
    """What a combatant puts into a test."""

    buy_dice: Annotated[int, Field(ge=0, le=3), NOT_BOOL] = 0
    """Extra d20s: 1, 2 or 3 cost 1, 3 or 6 AP."""
    pay_gm: bool = False
    """Give the GM as many AP as the party is short for those d20s."""
    stacked_deck: bool = False
    """Spend a Luck point to use LCK in place of the attribute."""
    miss_fortune: Annotated[int, Field(ge=0, le=5), NOT_BOOL] = 0
    """While the test is failing, spend up to this much Luck, each point re-rolling the highest failed d20."""
    modifiers: Modifiers = ()
    """Modifiers for this action alone."""
    use: PerkNames = ()
    """The perks to use that cost something, are limited, or are their owner's to choose."""


NO_EFFORT = Effort()


class Planned(NamedTuple):
    """A test that is yet to be rolled, with the perks that bear on it."""

    test: SkillTest
    perks: Situation
    payer: Payer


class Purpose(StrEnum):
    """What a test other than an attack was for."""

    TEST = "test"
    OPPOSE = "oppose"
    DEFEND = "defend"
    FIRST_AID = "firstAid"
    RALLY = "rally"
    STOP_PERSISTENT = "stopPersistent"
    DYING = "dying"
    SLEEP = "sleep"


class TestEvent(Event):
    actor: str
    """Who rolled."""
    skill_test: SkillTest
    """The dice, and what they came to."""

    def apply(self, game: Fight) -> Fight:
        for helper in self.skill_test.helpers:
            game = game.changing_turn(helper.roller, pledge=None)
        return game


class Tested(TestEvent):
    """A skill test was rolled."""

    type: Literal["skillTested"] = "skillTested"
    test_purpose: Purpose
    """What for."""
    against: str | None = None
    """The opponent, or the patient."""
    label: Text | None = None
    """What the sender said it was for."""

    def veiled(self) -> Event:
        landed = None if self.test_purpose is Purpose.OPPOSE else self.skill_test.passed
        return Glimpsed(stands_for=self.type, subject=self.actor, landed=landed)


class Complicated(GlimpsedByName):
    """A test brought complications, which are the GM's to narrate or to take AP for."""

    type: Literal["complicated"] = "complicated"
    name: str
    """Who suffers them."""
    complications: int
    """How many stand."""
    ignored_by: Text | None = None
    """The Reliable weapon that ignored one more."""

    def apply(self, game: Fight) -> Fight:
        fighter = game[self.name]
        if self.ignored_by:
            game = game.changing_conditions(
                self.name, relied_on=(*fighter.conditions.relied_on, self.ignored_by)
            )
        return game if fighter.npc else game.but(complications=game.complications + self.complications)


def hand(fighter: Fighter, skill: Skill, attribute: Attribute | None = None, attack: bool = False) -> Hand:
    sheet, attribute = fighter.sheet, attribute or USUAL_ATTRIBUTE[skill]
    if sheet.creature:
        attribute, skill = creature_attribute(attribute), creature_skill(skill)
    elif skill in CREATURE_SKILLS or attribute in CREATURE_ATTRIBUTES:
        message = f"{fighter.name} is no creature, and cannot roll {attribute} + {skill}. Choose another."
        raise Refusal(Code.INVALID_INPUT, message, "skill" if skill in CREATURE_SKILLS else "attribute")
    rank = sheet.rank_in(skill)
    return Hand(
        roller=fighter.name,
        target_number=working(
            Term(code=attribute, value=sheet.score(attribute)), Term(code=skill, value=rank)
        ),
        tag_rank=rank if skill in sheet.tags or (attack and sheet.creature) else None,
    )


def hindrances(game: Fight, fighter: Fighter, by_sight: bool = False, at_close: bool = False) -> list[Term]:
    """`at_close` is for what an enemy in reach does not hinder."""
    terms = []
    if not at_close and game.enemies_in_reach(fighter):
        terms.append(Term(code="enemyInReach", value=numbers.ENEMY_IN_REACH))
    if by_sight and fighter.hurt_in(Part.HEAD):
        terms.append(Term(code="headInjury", value=numbers.HEAD_INJURY))
    return terms


def helpers(game: Fight, leader: str, skill: Skill, attribute: Attribute | None) -> tuple[Hand, ...]:
    hands = []
    for helper in game.combatants:
        if (pledge := helper.turn.pledge) and pledge.leader == leader and helper.active:
            try:
                rolls = (pledge.skill, pledge.attribute) if pledge.skill else (skill, attribute)
                hands.append(hand(helper, *rolls))
            except Refusal:
                # A character who helps a creature at its own skill has none to match, and must not block it.
                hands.append(hand(helper, Skill.SURVIVAL))
    return tuple(hands)


def words_of(fighter: Fighter, skill: Skill, attribute: Attribute | None, effort: Effort) -> Iterator[str]:
    """What a rule may ask of any test. A creature answers to what was asked of it, and to what it rolls."""
    attribute = Attribute.LCK if effort.stacked_deck else attribute or USUAL_ATTRIBUTE[skill]
    yield from (skill, attribute)
    if fighter.sheet.creature:
        yield from (creature_skill(skill), creature_attribute(attribute))
    facts = {
        "tagged": skill in fighter.sheet.tags,
        "bought": effort.buy_dice and not effort.pay_gm,
        "paidGm": effort.buy_dice and effort.pay_gm,
        "moved": fighter.turn.moved,
    }
    yield from (word for word, holds in facts.items() if holds)


def set_up(
    leader: Hand,
    difficulty: Iterable[Term],
    modifiers: Sequence[Modifier],
    perks: Situation,
    effort: Effort = NO_EFFORT,
    kinds: Sequence[str] = (),
    helped_by: tuple[Hand, ...] = (),
    complication_range: int = 1,
) -> SkillTest:
    """A test that is yet to be rolled."""
    width = complication_range + sum(term.value for term in bonuses(modifiers, "complicationRange", *kinds))
    terms, perk_terms = [*difficulty, *bonuses(modifiers, "difficulty", *kinds)], []
    if perks.rules:
        terms += _darkness(perks)
        terms += perks.terms("difficulty", working(*terms).total)
        leader = leader.but(target_number=_target_number(leader.target_number, perks, effort))
        plain = {
            "d20s": numbers.D20S,
            "d20Cost": numbers.D20_COSTS[effort.buy_dice],
            "complicationRange": width,
        }
        perk_terms = [term for stat in TEST_STATS for term in perks.terms(stat, plain.get(stat, 0))]
        perk_terms = [term for term in perk_terms if effort.buy_dice or term.code != "d20Cost"]
        width = perks.total("complicationRange", width)
    return SkillTest(
        leader=leader,
        helpers=helped_by,
        difficulty=at_least_zero(*terms),
        complication_from=21 - max(1, min(numbers.WIDEST_COMPLICATION_RANGE, width)),
        perk_terms=tuple(perk_terms),
    )


def _darkness(perks: Situation) -> list[Term]:
    """Seeing in the dark makes nothing easier than it is by day."""
    terms = perks.terms("darkness")
    if not any(term.value > 0 for term in terms):
        return []
    return list(at_least_zero(*terms).terms)


def _target_number(plain: Working, perks: Situation, effort: Effort) -> Working:
    own = [] if effort.stacked_deck else perks.terms("attribute", plain.terms[0].value)
    return working(*plain.terms, *own, *perks.terms("targetNumber", working(*plain.terms, *own).total))


def ordinary(
    game: Fight,
    fighter: Fighter,
    effort: Effort,
    skill: Skill,
    attribute: Attribute | None,
    difficulty: Iterable[Term],
    *words: str,
    foe: Fighter | None = None,
    complication_range: int = 1,
) -> Planned:
    """Any test that a combatant chooses to make, but an attack. `words` say what it is for."""
    leader = hand(fighter, skill, attribute)
    facts = chain(words, words_of(fighter, skill, attribute, effort))
    payer = Payer(fighter.name, usable(game, fighter, effort.use), foe.name if foe else None)
    perks = situation(game, fighter, foe, words=facts, use=payer.use)
    test = set_up(
        leader,
        (*difficulty, *hindrances(game, fighter, by_sight="sight" in words)),
        (*fighter.modifiers, *effort.modifiers),
        perks,
        effort,
        helped_by=helpers(game, fighter.name, skill, attribute),
        complication_range=complication_range,
    )
    return Planned(test, perks, payer)


def pay(play: Play[Fight], test: SkillTest, effort: Effort, payer: Payer, armed: bool = False) -> SkillTest:
    """Pay for the effort. This holds a test's last refusals, so `roll` follows it."""
    play.allow_modifiers(effort.modifiers)
    fighter = play.game[test.leader.roller]
    points.require_luck(
        fighter,
        effort.stacked_deck + effort.miss_fortune,
        "stackedDeck" if effort.stacked_deck else "missFortune",
    )
    if effort.pay_gm and fighter.npc:
        raise Refusal(Code.AGAINST_THE_RULES, "Only player characters can pay the GM for d20s.", "payGm")
    cost = max(0, numbers.D20_COSTS[effort.buy_dice] + test.perk_total("d20Cost"))
    owed = max(0, cost - play.game.ap.party) if effort.pay_gm else 0
    if cost > owed:
        what = f"Buying {effort.buy_dice} d20{'' if fighter.npc else ' without `payGm`'}"
        points.spend_ap(play, fighter.name, cost - owed, ApUse.D20S, what, "buyDice")
    if owed:
        points.gain_ap(play, Pool.GM, owed, ApSource.D20S)
    paying.require_affordable(play.game, payer, effort.stacked_deck + effort.miss_fortune, armed)
    paying.pay_blind(play, payer)
    count_perks(play, test, payer)
    if not effort.stacked_deck:
        return test
    if fighter.sheet.lck is None:
        raise Refusal(Code.AGAINST_THE_RULES, f"{fighter.name} is a creature, and has no LCK.", "stackedDeck")
    points.spend_luck(play, fighter.name, LuckUse.STACKED_DECK)
    lucky = working(Term(code=Attribute.LCK, value=fighter.sheet.lck), *test.leader.target_number.terms[1:])
    return test.but(leader=test.leader.but(target_number=lucky))


def count_perks(play: Play[Fight], test: SkillTest, payer: Payer) -> None:
    """Those that have made the test what it is."""
    pay_for_sums(play, test, payer)
    paying.count(play, payer, (t for t in test.perk_terms if t.code not in ("d20Rerolls", "complications")))


def pay_for_sums(play: Play[Fight], test: SkillTest, payer: Payer) -> None:
    if payer.chosen:
        for source in perks_in(test.difficulty, test.leader.target_number):
            paying.pay_for(play, payer, source)


def roll(play: Play[Fight], test: SkillTest, bought: int = 0) -> SkillTest:
    leader = test.leader.but(
        faces=tuple([play.roll(20, test.leader.roller) for _ in range(test.d20s(bought))])
    )
    return test.showing(leader, tuple(h.but(faces=(play.roll(20, h.roller),)) for h in test.helpers))


def reroll(play: Play[Fight], test: SkillTest, die: int, source: RerollSource) -> SkillTest:
    if source is RerollSource.LUCK:
        points.spend_luck(play, test.leader.roller, LuckUse.MISS_FORTUNE)
    return test.rerolled(die, play.roll(20, test.leader.roller), source)


def use_perk_rerolls(play: Play[Fight], test: SkillTest, payer: Payer) -> SkillTest:
    for perk in test.perk_rerolls:
        if (die := test.worst_failure) and paying.pay_for(play, payer, perk):
            test = test.rerolled(die, play.roll(20, payer.name), RerollSource.PERK, perk)
    return test


def throw(
    play: Play[Fight], test: SkillTest, effort: Effort, payer: Payer, even_if_passing: bool = False
) -> SkillTest:
    """Roll a test that is paid for, with its free re-rolls and then its Luck."""
    rolled = use_perk_rerolls(play, roll(play, test, effort.buy_dice), payer)
    return push_luck(play, rolled, effort.miss_fortune, even_if_passing)


def push_luck(play: Play[Fight], test: SkillTest, most: int, even_if_passing: bool = False) -> SkillTest:
    for _ in range(most):
        if (test.passed and not even_if_passing) or (die := test.worst_failure) is None:
            break
        test = reroll(play, test, die, RerollSource.LUCK)
    return test


def conclude(
    play: Play[Fight], test: SkillTest, perks: Situation | None, payer: Payer, reliable: str | None = None
) -> Surplus:
    """Let a test's dice stand. `reliable` names a weapon that can still ignore a complication."""
    name, standing = test.leader.roller, test.complications
    if standing:
        standing -= bool(reliable)
        for term in test.perk_terms_for("complications"):
            if standing:
                standing = max(0, standing + paying.count(play, payer, [term]))
        if standing or reliable:
            play.record(Complicated(name=name, complications=standing, ignored_by=reliable))
    if perks and (moments := ("complication",) * bool(standing) + ("failure",) * (not test.passed)):
        triggers.set_off(play, perks.given(complications=standing), *moments, payer=payer)
    return Surplus(play, name, test.surplus)


def make(
    play: Play[Fight], planned: Planned, effort: Effort, purpose: Purpose, against: str | None = None
) -> tuple[bool, Surplus]:
    """Pay for a test and roll it: whether it passed, and its spare successes."""
    test, perks, payer = planned
    test = throw(play, pay(play, test, effort, payer), effort, payer)
    play.record(Tested(actor=test.leader.roller, skill_test=test, test_purpose=purpose, against=against))
    return test.passed, conclude(play, test, perks, payer)
