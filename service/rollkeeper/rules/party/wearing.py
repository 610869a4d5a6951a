"""Putting apparel on and taking it off, for the systems whose sheets list it."""

from typing import Any, Literal

from rollkeeper.base.model import Text, ThingName
from rollkeeper.base.names import find
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import Event, Glimpsed
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party.handling import handling


class Dressing(ActorCommand):
    needs = "apparel"

    item: ThingName
    """A piece of the actor's apparel."""


class Equip(Dressing):
    """Put on apparel, and take off whatever cannot be worn with it. In a fight it costs what giving does."""

    key = "equip"


class Unequip(Dressing):
    """Take off apparel, and carry it. In a fight it costs what giving does."""

    key = "unequip"


class Dressed(Event):
    """Apparel was put on or taken off."""

    needs = "apparel"
    type: Literal["dressed"] = "dressed"
    actor: str
    """Who wears it."""
    put_on: tuple[Text, ...]
    """What they put on."""
    taken_off: tuple[Text, ...]
    """What they took off, and now carry."""

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor)


def dress(play: Play[Any], command: Dressing) -> None:
    with handling(play, command.actor) as actor:
        sheet: Any = actor.sheet.as_written()
        piece, on = (
            find(sheet.apparel, command.item, f"apparel of {actor.name}'s", "item"),
            command.key == Equip.key,
        )
        if piece.worn == on:
            message = f"{actor.name} is {'already' if on else 'not'} wearing {piece.name}."
            raise Refusal(Code.NOTHING_TO_DO, message, "item")
        after: Any = actor.but(sheet=sheet.wearing(piece.name, on)).readied()
        pairs = zip(sheet.apparel, after.sheet.apparel, strict=True)
        changed = [new for old, new in pairs if old.worn != new.worn]
        dressed = Dressed(
            actor=actor.name,
            put_on=tuple(each.name for each in changed if each.worn),
            taken_off=tuple(each.name for each in changed if not each.worn),
        )
        play.announce(dressed, play.game.with_combatant(after))
