"""Experience, for a fight and from the GM."""

from typing import Any, Literal

from rollkeeper.base import limits
from rollkeeper.base.model import Name, Note, PositivePoints, Text
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event, Glimpsed
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party.members import one_or_all, party_of
from rollkeeper.rules.state.game import Game, allied
from rollkeeper.rules.state.modifiers import Term, Working, working


class AwardXp(Command):
    """Add to a combatant's experience."""

    key = "awardXp"
    needs = "party"

    name: Name
    """Who earns it. From version 3, `party` is every player character, and each gets the amount."""
    amount: PositivePoints
    """How much."""
    reason: Note | None = None
    """What for."""


class XpEarned(Event):
    """A combatant earned experience."""

    needs = "party"

    type: Literal["xpEarned"] = "xpEarned"
    name: str
    """Who."""
    xp: Working
    """Their share of what the beaten were worth, or the GM's award."""
    beaten: tuple[str, ...] = ()
    """Whose defeat the share is for."""
    reason: Text | None = None
    """What the GM awarded it for."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        for beaten in (c for c in game.combatants if not c.paid_for and c.name in self.beaten):
            game = game.with_combatant(beaten.but(paid_for=True))
        earned = min(limits.XP, (game[self.name].sheet.xp_earned or 0) + self.xp.total)
        return game.changing_sheet(self.name, xp_earned=earned or None)

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.name)


class LevelEarned(Event):
    """A player character has the experience for another level."""

    needs = "between_fights"
    type: Literal["levelEarned"] = "levelEarned"
    name: str
    """Who."""


def award_xp(play: Play[Any], command: AwardXp) -> None:
    xp = working(Term(code="award", value=command.amount))
    for earner in one_or_all(play, command.name, "name"):
        _earn(play, XpEarned(name=earner.name, xp=xp, reason=command.reason))


def _earn(play: Play[Any], earned: XpEarned) -> None:
    could = play.game[earned.name].can_level_up
    play.record(earned)
    if play.game[earned.name].can_level_up and not could and play.ruleset.has(LevelEarned.needs):
        play.record(LevelEarned(name=earned.name))


def share_xp(play: Play[Any]) -> None:
    """Each player character who is not dead or out gets an equal share of what the beaten were worth."""
    if not play.ruleset.has("party"):
        return
    game = play.game
    earners = party_of(game)
    for earner in earners:
        beaten = [c for c in game.combatants if c.beaten and not c.paid_for and not allied(c, earner)]
        share = sum(c.sheet.xp or 0 for c in beaten) // sum(allied(other, earner) for other in earners)
        # Recorded even at 0 for a hidden sheet, or its absence would tell what that sheet is worth.
        if any(c.sheet.xp or play.register.hides(c.id) for c in beaten):
            xp = working(Term(code="share", value=share))
            _earn(play, XpEarned(name=earner.name, xp=xp, beaten=tuple(c.name for c in beaten)))
