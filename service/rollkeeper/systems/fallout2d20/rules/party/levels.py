"""Going up a level: a hit point, a rank in a skill, and a perk."""

from typing import Any, Literal

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import corrections
from rollkeeper.rules.commands.patches import Change
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import GlimpsedByName
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party import proposals
from rollkeeper.rules.perks.perk import NamedPerk
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.skills import CREATURE_SKILLS, Attribute, Skill


class LevelUp(ActorCommand):
    """Go up a level. From a player it is a proposal, since only the GM can judge a perk's requirements."""

    key = "levelUp"
    needs = "levels"

    skill: Skill | None = None
    """The skill that gains a rank."""
    perk: NamedPerk | None = None
    """The perk to gain. One that they have gains a rank."""
    attribute: Attribute | None = None
    """The attribute that gains a point, if the perk gives one."""


class LevelGained(GlimpsedByName):
    """A character went up a level."""

    needs = "levels"
    type: Literal["levelGained"] = "levelGained"
    level: int
    """Their level now."""
    changes: tuple[Change, ...]
    """What changed."""


def level_up(play: Play[Any], command: LevelUp) -> None:
    fighter, known = play.game.find(command.actor, "actor"), catalogue(play.ruleset)
    if play.game.fighting:
        raise Refusal(Code.WRONG_PHASE, "Going up a level waits until the fight is over.")
    if not (fighter.can_level_up or play.by_gm):
        message = f"{fighter.name} needs {fighter.sheet.xp_for_next_level:,} XP for the next level."
        raise Refusal(Code.NOT_ENOUGH, message, "actor")
    fields = {"actor": fighter.name} | _gains(fighter, command)
    asked: Any = known.read(known.commands[proposals.Propose.key], fields, new=False)
    if not play.by_gm:
        proposals.propose(play, asked)
        return
    correction = corrections.Correction(name=fighter.name, sheet=asked.sheet, learn=asked.learn)
    grown, changes = corrections.corrected(play, correction)
    gained = LevelGained(name=fighter.name, level=fighter.sheet.level + 1, changes=changes)
    play.announce(gained, play.game.with_combatant(grown))


def _gains(fighter: Fighter, command: LevelUp) -> Json:
    sheet: Json = {"level": fighter.sheet.level + 1}
    if skill := command.skill:
        if fighter.sheet.creature or skill in CREATURE_SKILLS:
            raise Refusal(Code.INVALID_INPUT, "Only a character's own skills gain ranks.", "skill")
        if (rank := fighter.sheet.rank_in(skill)) >= numbers.HIGHEST_SKILL:
            message = f"A skill stops at rank {numbers.HIGHEST_SKILL}, which {fighter.name} has in that one."
            raise Refusal(Code.AGAINST_THE_RULES, message, "skill")
        sheet["skills"] = {skill.value: rank + 1}
    if attribute := command.attribute:
        score = fighter.sheet.as_written().as_json().get(attribute.value)
        if score is None or score >= numbers.HIGHEST_ATTRIBUTE:
            message = f"A level raises only one of the sheet's attributes, up to {numbers.HIGHEST_ATTRIBUTE}."
            raise Refusal(Code.AGAINST_THE_RULES, message, "attribute")
        sheet[attribute.value] = score + 1
    if not (perk := command.perk):
        return {"sheet": sheet}
    own = next((each for each in fighter.sheet.perks if each.is_called(perk.name)), None)
    return {"sheet": sheet, "learn": [(own.but(rank=own.rank + 1) if own else perk).as_json()]}
