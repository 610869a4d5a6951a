"""How the dice are read: d20s against a target number, and combat dice."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field

from rollkeeper.base.model import Model, Text
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.dice import combat
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.state.modifiers import Term, Working
from rollkeeper.systems.fallout2d20.rules import numbers


class RerollSource(StrEnum):
    """What allowed a re-roll: Aim, an ally's Recon weapon, a Luck point or a perk."""

    AIM = "aim"
    RECON = "recon"
    LUCK = "luck"
    PERK = "perk"


class Reroll(Model):
    """A die that was rolled again."""

    die: int
    """Which die, counted from 1."""
    was: int
    """What it showed before."""
    allowed_by: RerollSource
    """What allowed it."""
    perk: Annotated[Text | None, needs("perks"), ADDED] = None
    """The perk, if it was one."""


def unspent(granted: Iterable[Term], rerolls: Iterable[Reroll], most: int) -> list[str]:
    """The perk behind each free re-roll that is left. A rule that takes some away takes the last."""
    left: list[str] = []
    for term in sorted(granted, key=lambda term: term.value < 0):
        left = left[: term.value] if term.value < 0 else left + [term.source or ""] * min(term.value, most)
    for reroll in rerolls:
        if reroll.perk in left:
            left.remove(reroll.perk)
    return left


class Hand(Model):
    """One combatant's d20s in a skill test."""

    roller: str
    """Whose they are."""
    target_number: Working
    """Attribute and skill. A die at or under it is a success."""
    tag_rank: int | None = None
    """The skill's rank, if it is tagged. A die at or under it is two successes, as a 1 always is."""
    faces: tuple[int, ...] = ()
    """The dice, after any re-rolls."""

    def worth(self, face: int) -> int:
        if face <= max(1, self.tag_rank or 0):
            return numbers.CRITICAL_SUCCESS
        return 1 if face <= self.target_number.total else 0

    @property
    def successes(self) -> int:
        return sum(map(self.worth, self.faces))


class SkillTest(Model):
    """A skill test, with all of its working."""

    leader: Hand
    """The dice of whoever makes it."""
    helpers: tuple[Hand, ...] = ()
    """A die from each helper, which counts only if the leader has a success."""
    difficulty: Working
    """The successes needed."""
    complication_from: int
    """The lowest face that is a complication."""
    rerolls: tuple[Reroll, ...] = ()
    """The leader's re-rolls, in order."""
    successes: int = 0
    """The successes that count."""
    complications: int = 0
    """The complications rolled."""
    passed: bool = False
    """Whether it succeeded."""
    perk_terms: Annotated[tuple[Term, ...], needs("perks"), ADDED] = Field((), alias="boons")
    """What else perks offered it, such as re-rolls. Each term's code is the stat."""

    def perk_terms_for(self, *stats: str) -> list[Term]:
        return [term for term in self.perk_terms if term.code in stats]

    def perk_total(self, stat: str) -> int:
        return sum(term.value for term in self.perk_terms if term.code == stat)

    def d20s(self, bought: int) -> int:
        return max(1, min(numbers.MOST_D20S, numbers.D20S + bought + self.perk_total("d20s")))

    @property
    def perk_rerolls(self) -> list[str]:
        return unspent(self.perk_terms_for("d20Rerolls"), self.rerolls, numbers.MOST_D20S)

    @property
    def surplus(self) -> int:
        return max(0, self.successes - self.difficulty.total)

    @property
    def worst_failure(self) -> int | None:
        """The highest die that failed and has not been re-rolled, counted from 1."""
        spent, faces = {reroll.die for reroll in self.rerolls}, self.leader.faces
        failed = (n for n, face in enumerate(faces, 1) if n not in spent and not self.leader.worth(face))
        return max(failed, key=lambda die: faces[die - 1], default=None)

    def showing(self, leader: Hand, helpers: tuple[Hand, ...]) -> Self:
        own = leader.successes
        successes = own + sum(helper.successes for helper in helpers) if own else 0
        return self.but(
            leader=leader,
            helpers=helpers,
            successes=successes,
            complications=sum(f >= self.complication_from for hand in (leader, *helpers) for f in hand.faces),
            passed=successes >= self.difficulty.total,
        )

    def rerolled(self, die: int, face: int, allowed_by: RerollSource, perk: str | None = None) -> Self:
        reroll = Reroll(die=die, was=self.leader.faces[die - 1], allowed_by=allowed_by, perk=perk)
        leader = self.leader.but(faces=_replaced(self.leader.faces, die, face))
        return self.but(rerolls=(*self.rerolls, reroll)).showing(leader, self.helpers)


class DamageRoll(Model):
    """A roll of combat dice."""

    dice: Working
    """How many were rolled, and why."""
    vicious: bool = False
    """Whether each Effect adds 1."""
    faces: tuple[int, ...] = ()
    """The dice as d6 faces, after any re-rolls. 1 to 6 are worth 1, 2, 0, 0, 1 and 1."""
    rerolls: tuple[Reroll, ...] = ()
    """The re-rolls, in order."""
    effects: int = 0
    """The Effects: the faces that are 5 or 6."""
    total: int = 0
    """The damage before DR."""

    def showing(self, faces: tuple[int, ...]) -> Self:
        effects = sum(map(combat.is_effect, faces))
        total = damage_total(sum(map(combat.value_of, faces)), effects, self.vicious)
        return self.but(faces=faces, effects=effects, total=total)

    def rerolled(self, die: int, face: int, perk: str | None = None) -> Self:
        allowed_by = RerollSource.PERK if perk else RerollSource.LUCK
        reroll = Reroll(die=die, was=self.faces[die - 1], allowed_by=allowed_by, perk=perk)
        return self.but(rerolls=(*self.rerolls, reroll)).showing(_replaced(self.faces, die, face))


def damage_total(value: int, effects: int, vicious: bool) -> int:
    return value + effects if vicious else value


def require_fresh(which: tuple[int, ...], faces: tuple[int, ...], rerolls: tuple[Reroll, ...]) -> None:
    spent = [earlier.die for earlier in rerolls]
    for die in which:
        if die > len(faces):
            raise Refusal(Code.INVALID_INPUT, f"There is no die {die}: the roll has {len(faces)}.", "which")
        if die in spent:
            message = f"No die is re-rolled twice, and die {die} would be."
            raise Refusal(Code.AGAINST_THE_RULES, message, "which")
        spent.append(die)


def _replaced(faces: tuple[int, ...], die: int, face: int) -> tuple[int, ...]:
    return (*faces[: die - 1], face, *faces[die:])
