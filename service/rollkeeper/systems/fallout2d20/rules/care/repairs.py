"""Mending power armor with a repair kit."""

from collections.abc import Sequence
from typing import Literal

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.event import GlimpsedByName
from rollkeeper.rules.engine.play import Play
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.fight import Fight


class PieceMended(GlimpsedByName):
    """A repair kit mended a piece of power armor."""

    needs = "armor_repairs"

    type: Literal["pieceMended"] = "pieceMended"
    name: str
    """Whose."""
    piece_at: Location
    """Where."""
    hp: int
    """What the piece has now."""

    def apply(self, game: Fight) -> Fight:
        armor = game[self.name].sheet.power_armor
        assert armor is not None
        return game.changing_sheet(self.name, power_armor=armor.changing(self.piece_at, hp=self.hp))


def mend_a_piece(play: Play[Fight], wearer: Fighter, amount: int, chosen: Sequence[Location]) -> None:
    """The chosen piece, or else the weakest of those that are not known to be whole."""
    pieces = wearer.sheet.power_armor.pieces if wearer.sheet.power_armor else ()
    dented = [piece for piece in pieces if piece.max_hp is None or piece.hp < piece.max_hp]
    wanted = [piece for piece in dented if not chosen or piece.location in chosen]
    if not wanted or len(chosen) > 1:
        places = ", ".join(piece.location for piece in dented) or "none"
        message = f"A repair kit mends one damaged piece of power armor. {wearer.name}'s are: {places}."
        raise Refusal(Code.INVALID_TARGET, message, "treat" if chosen else "item")
    piece = min(wanted, key=lambda piece: (piece.max_hp is None, piece.hp))
    hp = min(piece.hp + amount, piece.max_hp or limits.COUNT)
    play.record(PieceMended(name=wearer.name, piece_at=piece.location, hp=hp))
