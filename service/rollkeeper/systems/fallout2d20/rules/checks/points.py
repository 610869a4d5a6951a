"""Winning and spending Action Points and Luck."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal

from rollkeeper.base.model import Label, Text
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import turns
from rollkeeper.rules.engine.command import ActorCommand, Command
from rollkeeper.rules.engine.event import Event, GlimpsedByName, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.state.modifiers import Term
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.fight import ActionPoints, Fight, Pool, pool_of


class ApUse(StrEnum):
    """What Action Points bought."""

    D20S = "d20s"
    MINOR_ACTION = "minorAction"
    MAJOR_ACTION = "majorAction"
    DAMAGE = "damage"
    DEFENSE = "defense"
    HEALING = "healing"
    WAKING = "waking"
    RECOVERY = "recovery"
    PERK = "perk"


class ApSource(StrEnum):
    """Where Action Points came from: spare successes, a player's d20s, a complication or a perk."""

    SUCCESSES = "successes"
    D20S = "d20s"
    COMPLICATION = "complication"
    PERK = "perk"


class LuckUse(StrEnum):
    """What a Luck point bought."""

    LUCKY_TIMING = "luckyTiming"
    STACKED_DECK = "stackedDeck"
    MISS_FORTUNE = "missFortune"
    LUCK_OF_THE_DRAW = "luckOfTheDraw"
    PERK = "perk"


class LuckOfTheDraw(ActorCommand):
    """Spend a Luck point on a helpful detail in the scene. It takes no action."""

    key = "luckOfTheDraw"

    detail: Label
    """What turns out to be so. The GM may undo it."""


class TakeComplication(Command):
    """Take 1 AP for a player character's complication, in place of making trouble of it."""

    key = "takeComplication"


class PoolsSet(OpenEvent):
    """The pools of Action Points were counted, or set by the GM."""

    type: Literal["poolsSet"] = "poolsSet"
    ap: ActionPoints
    """What they hold."""

    def apply(self, game: Fight) -> Fight:
        return game.but(pools=self.ap)


class PoolEvent(OpenEvent):
    ap_pool: Pool
    """The pool."""
    amount: int
    """How many points."""
    ap_left: int
    """What the pool holds now."""

    def apply(self, game: Fight) -> Fight:
        return game.but(pools=game.ap.but(**{self.ap_pool.value: self.ap_left}))


class ApSpent(PoolEvent):
    """Action Points were spent."""

    type: Literal["apSpent"] = "apSpent"
    name: str
    """Who spent them."""
    ap_use: ApUse
    """On what."""
    from_successes: int | None = None
    """How many of them were this action's spare successes, which never reached the pool."""


class ApGained(PoolEvent):
    """Action Points went to a pool. What the party's cannot hold is lost."""

    type: Literal["apGained"] = "apGained"
    ap_source: ApSource
    """Where they came from."""
    limit_raised: Annotated[tuple[Term, ...], needs("perks"), ADDED] = ()
    """The perks by which the party holds more than it otherwise could."""
    amount_gained: Annotated[int | None, needs("exact_gains"), ADDED] = None
    """How many of them the pool had room for. Versions 1 and 2 do not record it."""

    def without_perks(self) -> Event:
        return self.but(amount=self.amount_gained)

    def apply(self, game: Fight) -> Fight:
        if self.ap_source is ApSource.COMPLICATION:
            game = game.but(complications=game.complications - 1)
        return super().apply(game)


class LuckSpent(GlimpsedByName):
    """A Luck point was spent."""

    type: Literal["luckSpent"] = "luckSpent"
    name: str
    """Whose."""
    luck_use: LuckUse
    """On what."""
    left: int
    """How many they still have."""
    detail: Text | None = None
    """The detail that Luck of the Draw added."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_sheet(self.name, luck_points=self.left)


def spend_ap(
    play: Play[Fight], name: str, cost: int, use: ApUse, what: str, field: str | None = None
) -> None:
    """`what` words the refusal: "A second minor action"."""
    pool = pool_of(play.game[name])
    held = play.game.ap.of(pool)
    if held < cost:
        owner = "the GM" if pool is Pool.GM else "the party"
        raise Refusal(Code.NOT_ENOUGH, f"{what} costs {cost} AP, and {owner} has {held}.", field)
    play.record(ApSpent(name=name, ap_pool=pool, amount=cost, ap_use=use, ap_left=held - cost))


def gain_ap(play: Play[Fight], pool: Pool, amount: int, source: ApSource) -> None:
    left, raised = play.game.ap.of(pool) + amount, []
    if pool is Pool.PARTY:
        raised = play.game.ap_limit()
        left = max(0, min(left, numbers.PARTY_AP_LIMIT + sum(term.value for term in raised)))
    limit = tuple(raised) if left > numbers.PARTY_AP_LIMIT else ()
    gained = left - play.game.ap.of(pool) if play.ruleset.has("exact_gains") else None
    play.record(
        ApGained(
            ap_pool=pool,
            amount=amount,
            ap_source=source,
            ap_left=left,
            limit_raised=limit,
            amount_gained=gained,
        )
    )


@dataclass(slots=True)
class Surplus:
    """A test's spare successes. They are spent before the pool is, and only the rest meet its limit."""

    play: Play[Fight]
    name: str
    points: int

    def buy(self, wanted: int, use: ApUse, each: int = 1) -> int:
        """How many were bought: as many as the AP reach. It never refuses, since dice have been drawn."""
        pool = pool_of(self.play.game[self.name])
        held = self.play.game.ap.of(pool)
        bought = min(wanted, (self.points + held) // each)
        if cost := bought * each:
            spare = min(cost, self.points)
            self.points -= spare
            self.play.record(
                ApSpent(
                    name=self.name,
                    ap_pool=pool,
                    amount=cost,
                    ap_use=use,
                    from_successes=spare or None,
                    ap_left=held - (cost - spare),
                )
            )
        return bought

    def save(self) -> None:
        if self.points:
            gain_ap(self.play, pool_of(self.play.game[self.name]), self.points, ApSource.SUCCESSES)


def require_luck(fighter: Fighter, points: int, field: str | None = None) -> None:
    if fighter.luck_points < points:
        message = f"That costs {points} Luck, and {fighter.name} has {fighter.luck_points}."
        raise Refusal(Code.NOT_ENOUGH, message, field)


def spend_luck(play: Play[Fight], name: str, use: LuckUse, detail: str | None = None) -> None:
    fighter = play.game[name]
    require_luck(fighter, 1)
    play.record(LuckSpent(name=name, luck_use=use, left=fighter.luck_points - 1, detail=detail))


def luck_of_the_draw(play: Play[Fight], command: LuckOfTheDraw) -> None:
    actor = play.game.find(command.actor, "actor")
    turns.require_active(actor)
    spend_luck(play, actor.name, LuckUse.LUCK_OF_THE_DRAW, command.detail)


def take_complication(play: Play[Fight], _: TakeComplication) -> None:
    if not play.game.complications:
        raise Refusal(Code.NOTHING_TO_DO, "No player character's complication is left to take AP for.")
    gain_ap(play, Pool.GM, numbers.AP_FOR_A_COMPLICATION, ApSource.COMPLICATION)
