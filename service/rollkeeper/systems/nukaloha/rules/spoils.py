"""After the fight: experience and loot."""

from typing import Annotated, Literal

from pydantic import Field

from rollkeeper.base import limits
from rollkeeper.base.model import Name, Note, PositivePoints, Text, ThingName
from rollkeeper.base.names import find, fold
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import ActorCommand, Command
from rollkeeper.rules.engine.event import GlimpsedByActorAndTarget, GlimpsedByName
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party import handling, things
from rollkeeper.rules.party.members import one_or_all, party_of
from rollkeeper.rules.state.game import allied
from rollkeeper.rules.state.modifiers import Term, Working, working
from rollkeeper.systems.nukaloha.rules.fight import Fight, Fighter


class AwardXp(Command):
    """Add to a combatant's experience."""

    key = "awardXp"

    name: Name
    """Who earns it. From version 3, `party` is every player character, and each gets the amount."""
    amount: PositivePoints
    """How much."""
    reason: Note | None = None
    """What for."""


class Loot(ActorCommand):
    """Take items and weapons from a dead or down enemy, after the fight."""

    key = "loot"

    body: Name = Field(alias="from")
    """Whom to take them from."""
    items: Annotated[tuple[ThingName, ...], Field(max_length=2 * limits.LIST_ITEMS)] = ()
    """The items and weapons to take. Without this, all of them."""


class XpEarned(GlimpsedByName):
    """A combatant earned experience."""

    type: Literal["xpEarned"] = "xpEarned"
    xp: Working
    """Their share of what the beaten were worth, their critical hits, or the GM's award."""
    beaten: tuple[str, ...] = ()
    """Whose defeat the share is for."""
    reason: Text | None = None
    """What the GM awarded it for."""

    def apply(self, game: Fight) -> Fight:
        earned = min(limits.XP, game[self.name].sheet.xp_earned + self.xp.total)
        paid_for = tuple(dict.fromkeys((*game.already_beaten, *self.beaten)))
        return game.changing_sheet(self.name, xp_earned=earned).but(already_beaten=paid_for)


class Looted(GlimpsedByActorAndTarget):
    """Gear changed hands."""

    type: Literal["looted"] = "looted"
    actor: str
    """Who took it."""
    target: str
    """From whom."""
    taken: tuple[Text, ...]
    """The items and weapons."""

    def apply(self, game: Fight) -> Fight:
        mine, theirs = game[self.actor].sheet, game[self.target].sheet
        weapons, items = mine.weapons, mine.items
        for weapon in theirs.weapons:
            if weapon.name in self.taken and not weapon.natural:
                weapons = things.added(weapon, weapons)
        for item in theirs.items:
            if item.name in self.taken:
                items = things.added(item, items)
        return game.changing_sheet(self.actor, weapons=weapons, items=items).changing_sheet(
            self.target,
            weapons=tuple(
                weapon for weapon in theirs.weapons if weapon.natural or weapon.name not in self.taken
            ),
            items=tuple(item for item in theirs.items if item.name not in self.taken),
        )


def share_xp(play: Play[Fight]) -> None:
    game = play.game
    earners = party_of(game)
    for earner in earners:
        beaten = [
            fighter
            for fighter in game.combatants
            if fighter.beaten and not allied(fighter, earner) and fighter.name not in game.already_beaten
        ]
        share = sum(fighter.sheet.xp for fighter in beaten) // sum(allied(e, earner) for e in earners)
        xp = working(
            Term(code="share", value=share),
            Term(code="criticals", value=earner.criticals, times=game.options.crit_xp),
        )
        # Recorded even at 0 where someone was beaten, or its absence would tell what a hidden sheet is worth.
        if beaten or xp.total:
            play.record(XpEarned(name=earner.name, xp=xp, beaten=tuple(fighter.name for fighter in beaten)))


def award_xp(play: Play[Fight], command: AwardXp) -> None:
    xp = working(Term(code="award", value=command.amount))
    for earner in one_or_all(play, command.name, "name"):
        play.record(XpEarned(name=earner.name, xp=xp, reason=command.reason))


def loot(play: Play[Fight], command: Loot) -> None:
    actor, body = handling.looter_and_body(play, command.actor, command.body)
    gear = [lot for lot in things.carried(body) if lot.count]
    wanted = {fold(find(gear, name, f"gear left on {body.name}", "items").name) for name in command.items}
    taken = tuple(dict.fromkeys(g.name for g in gear if not wanted or fold(g.name) in wanted))
    if not taken:
        raise Refusal(Code.NOTHING_TO_DO, f"{body.name} has nothing left to take.", "from")
    play.record(Looted(actor=actor.name, target=body.name, taken=taken))
    if body.sheet.caps and things.CAPS in taken:
        purse = things.caps(body.sheet.caps)
        actor, body = (
            things.holding(play.game[actor.name], purse),
            things.without(play.game[body.name], purse),
        )
        play.game = play.game.with_combatant(actor).with_combatant(body)
    _require_room(play.game[actor.name])


def _require_room(fighter: Fighter) -> None:
    if max(len(fighter.sheet.weapons), len(fighter.sheet.items)) > limits.LIST_ITEMS:
        message = f"A sheet is limited to {limits.LIST_ITEMS} weapons and as many items. Take fewer."
        raise Refusal(Code.LIMIT_EXCEEDED, message, "items")
