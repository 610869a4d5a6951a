"""A test whose dice are shown before they stand. It holds up nobody but whoever made it."""

from typing import Literal

from rollkeeper.base.model import Text
from rollkeeper.base.names import lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.event import Event, Glimpsed
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.situation import Situation, situation
from rollkeeper.rules.perks.using import at_hand, choose, usable, used_in
from rollkeeper.systems.fallout2d20.rules.character.fighter import OpenTest
from rollkeeper.systems.fallout2d20.rules.checks import skill_tests
from rollkeeper.systems.fallout2d20.rules.checks.points import Surplus
from rollkeeper.systems.fallout2d20.rules.checks.rolls import RerollSource, SkillTest, require_fresh
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.perks import paying
from rollkeeper.systems.fallout2d20.rules.perks.paying import Payer


class _OfATest(Event):
    needs = "paused_tests"
    actor: str
    """Whose test it is."""
    against: str | None = None
    """Their opponent."""

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor)


class TestPaused(_OfATest):
    """A test waits for whoever made it to re-roll a d20, or to keep the dice."""

    type: Literal["testPaused"] = "testPaused"


class TestRerolled(_OfATest):
    """One d20 of a paused test was rolled again."""

    type: Literal["testRerolled"] = "testRerolled"
    skill_test: SkillTest
    """The dice, and what they come to now."""

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor, landed=self.skill_test.passed)


class TestSettled(_OfATest):
    """A paused test's dice stand, or it was dropped."""

    type: Literal["testSettled"] = "testSettled"
    passed: bool | None = None
    """Whether it succeeded. Null if it was dropped, because they can no longer act."""
    label: Text | None = None
    """What it was for."""

    def apply(self, game: Fight) -> Fight:
        return game.changing(self.actor, open_test=None)

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor, landed=self.passed)


def pause(play: Play[Fight], opened: OpenTest) -> None:
    name = opened.test.leader.roller
    opened = opened.but(paid=(*opened.paid, *used_in(play, name)))
    play.announce(TestPaused(actor=name, against=opened.against), play.game.changing(name, open_test=opened))


def stand(play: Play[Fight], test: SkillTest, perks: Situation, payer: Payer) -> None:
    """Let the dice of a test for its own sake stand. The winner of an opposed one gains the margin."""
    skill_tests.conclude(play, test, perks, payer).save()
    if payer.against and not test.passed:
        Surplus(play, payer.against, test.difficulty.total - test.successes).save()


def reroll(play: Play[Fight], name: str, which: tuple[int, ...], use: tuple[str, ...]) -> None:
    opened, named = _choosing(play, name, use)
    test, (_, payer) = opened.test, _perks(play.game, opened)
    if len(which) > 1:
        raise Refusal(Code.AGAINST_THE_RULES, "A re-roll is of one d20. Send one for each.", "which")
    require_fresh(which, test.leader.faces, test.rerolls)
    free = (perk for perk in test.perk_rerolls if perk in named or not named)
    if perk := next((perk for perk in free if paying.pay_for(play, payer, perk)), None):
        test = test.rerolled(which[0], play.roll(20, name), RerollSource.PERK, perk)
    elif named:
        raise Refusal(Code.NOT_ENOUGH, f"Those perks of {name}'s allow no re-roll now.", "use")
    else:
        test = skill_tests.reroll(play, test, which[0], RerollSource.LUCK)
    play.record(TestRerolled(actor=name, against=payer.against, skill_test=test))
    pause(play, opened.but(test=test, against=payer.against))


def resume(play: Play[Fight], name: str, use: tuple[str, ...] = ()) -> None:
    opened, _ = _choosing(play, name, use)
    perks, payer = _perks(play.game, opened)
    play.record(TestSettled(actor=name, against=payer.against, passed=opened.test.passed, label=opened.label))
    stand(play, opened.test, perks, payer)


def drop_if_moot(play: Play[Fight]) -> None:
    for fighter in play.game.combatants:
        if fighter.open_test and not (fighter.active or fighter.sits_out):
            play.record(TestSettled(actor=fighter.name, label=fighter.open_test.label))


def _choosing(play: Play[Fight], name: str, typed: tuple[str, ...]) -> tuple[OpenTest, tuple[str, ...]]:
    """The test with the perks that the command adds to it, and those perks' names."""
    game, fighter = play.game, play.game[name]
    opened = fighter.open_test
    assert opened is not None
    named = tuple(perk.name for perk in choose(fighter, at_hand(game, fighter), typed))
    owed = usable(game, fighter, [perk for perk in named if perk not in opened.paid])
    paying.require_affordable(game, Payer(name, owed))
    new = [perk.name for perk in owed if perk.name not in opened.use]
    opened = opened.but(use=(*opened.use, *new))
    perks, payer = _perks(game, opened)
    more = (t for stat in ("d20Rerolls", "complications") for t in perks.terms(stat) if t.source in new)
    paying.pay_blind(play, payer)
    return opened.but(test=opened.test.but(perk_terms=(*opened.test.perk_terms, *more))), named


def _perks(game: Fight, opened: OpenTest) -> tuple[Situation, Payer]:
    """The opponent may have left the encounter since."""
    fighter, foe = game[opened.test.leader.roller], lookup(game.combatants, opened.against or "")
    chosen = tuple(perk for perk in at_hand(game, fighter) if perk.optional and perk.name in opened.use)
    payer = Payer(fighter.name, chosen, foe.name if foe else None, opened.paid)
    return situation(game, fighter, foe, words=opened.words, use=opened.use), payer
