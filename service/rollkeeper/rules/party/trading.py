"""Things and caps going both ways at once."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from rollkeeper.base.model import SHORT_LIST, Name, Note, Points, Text, ThingName
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import health
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event, Glimpsed
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party import supplies, things
from rollkeeper.rules.party.handling import as_left_by
from rollkeeper.rules.party.things import Lot, Thing
from rollkeeper.rules.state.game import Combatant

Goods = Annotated[tuple[ThingName, ...], SHORT_LIST]


class Trade(Command):
    """Move things and caps both ways in one entry. Without `pays` or `earns`, prices settle the caps."""

    key = "trade"
    needs = "trading"

    target: Name
    """Who buys and sells."""
    partner: Name | None = Field(None, alias="with")
    """Whom they trade with. Without this, a merchant who has no sheet."""
    buys: Goods = ()
    """What they get, each by its name. `Stimpak x2` is two."""
    sells: Goods = ()
    """What they hand over, likewise."""
    pays: Points | None = None
    """The caps that they pay, whatever the prices."""
    earns: Points | None = None
    """The caps that they get, whatever the prices."""
    reason: Note | None = None
    """Where, or why."""


class Traded(Event):
    """Things and caps changed hands, both ways."""

    needs = "trading"
    type: Literal["traded"] = "traded"
    name: str
    """Who bought and sold."""
    partner: str | None = None
    """Whom they traded with, if that was a combatant."""
    gained: tuple[Thing, ...] = ()
    """What they got, caps included."""
    given_up: tuple[Thing, ...] = ()
    """What they handed over, caps included."""
    reason: Text | None = None
    """Where, or why."""

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.name, against=self.partner)


def trade(play: Play[Any], command: Trade) -> None:
    buyer = play.game.find(command.target, "target")
    seller = (command.partner and play.game.find(command.partner, "with")) or None
    health.require_present(buyer)
    if not (command.buys or command.sells):
        raise Refusal(Code.INVALID_INPUT, "Say what they buy, what they sell, or both.", "buys")
    wares = supplies.described(play, command)
    if seller is None:
        bought = [lot for typed in command.buys for lot in _from_a_merchant(play, buyer, wares, typed)]
    else:
        _require_able(buyer, seller, wares)
        seller, bought = _parting_with(play, seller, command.buys, "buys")
    buyer, sold = _parting_with(play, buyer, command.sells, "sells")
    if (owed := _owed(command, bought, sold)) > 0:
        buyer, paid = _parting_with(play, buyer, [f"{things.CAPS} x{owed}"], "pays")
        sold += paid
    elif owed < 0:
        if seller:
            seller, _ = _parting_with(play, seller, [f"{things.CAPS} x{-owed}"], "earns")
        bought.append(things.caps(-owed))
    game = play.game.with_combatant(things.holding(buyer, *bought))
    traded = Traded(
        name=buyer.name,
        partner=seller and seller.name,
        gained=things.told(bought),
        given_up=things.told(sold),
        reason=command.reason,
    )
    play.announce(traded, game.with_combatant(things.holding(seller, *sold)) if seller else game)


def _require_able(buyer: Combatant, seller: Combatant, wares: Sequence[Lot]) -> None:
    health.require_present(seller, "with")
    if seller.id == buyer.id:
        raise Refusal(Code.INVALID_TARGET, "Name someone else to trade with.", "with")
    if wares:
        raise Refusal(
            Code.INVALID_INPUT,
            "Someone with a sheet sells only what it lists. Grant it to them first.",
            "with",
        )


def _from_a_merchant(play: Play[Any], buyer: Combatant, wares: list[Lot], typed: str) -> list[Lot]:
    name, count = things.name_and_count(typed)
    if found := things.matching(wares, name):
        return things.several(found[0], count, "buys")
    return things.several(supplies.more_of([buyer], name, "buys"), count or 1, "buys")


def _parting_with(
    play: Play[Any], owner: Combatant, goods: Sequence[str], field: str
) -> tuple[Any, list[Lot]]:
    lots = []
    for typed in goods:
        name, count = things.name_and_count(typed)
        lot = things.pick(owner, name, count or 1, field)
        owner = things.without(owner, lot)
        lots.append(as_left_by(play, owner, lot))
    return owner, lots


def _owed(command: Trade, bought: list[Lot], sold: list[Lot]) -> int:
    """By the buyer. Below 0, it is owed to them."""
    if command.pays is not None or command.earns is not None:
        return (command.pays or 0) - (command.earns or 0)
    if unpriced := next((lot for lot in (*bought, *sold) if lot.price is None), None):
        message = f"{unpriced.name} has no price, so say what they pay or earn in all."
        raise Refusal(Code.INVALID_INPUT, message, "pays" if unpriced in bought else "earns")
    return sum(lot.price or 0 for lot in bought) - sum(lot.price or 0 for lot in sold)
