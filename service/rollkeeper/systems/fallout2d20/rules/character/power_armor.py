"""Power armor: a frame, and pieces that take hits in their wearer's place."""

from typing import Annotated, Self

from pydantic import Field, field_validator

from rollkeeper.base.model import Count, Model, Positive
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location


class ArmorPiece(Model):
    """One piece of power armor."""

    location: Location
    """What it covers."""
    hp: Count
    """The damage that it can still take. At 0 it is damaged, and protects no more."""
    max_hp: Annotated[Positive | None, needs("armor_repairs"), ADDED] = None
    """How far it can be repaired. Without this, its first hit records what it had."""
    physical: Count = 0
    """Physical DR."""
    energy: Count = 0
    """Energy DR."""
    radiation: Count = 0
    """Radiation DR."""


class PowerArmor(Model):
    """A frame of power armor, which someone is wearing."""

    powered: bool = True
    """Whether it has power. Without it, it gives neither strength nor protection."""
    pieces: Annotated[tuple[ArmorPiece, ...], Field(max_length=6)] = ()
    """The pieces on it."""

    @field_validator("pieces")
    @classmethod
    def _one_a_location(cls, pieces: tuple[ArmorPiece, ...]) -> tuple[ArmorPiece, ...]:
        if len({piece.location for piece in pieces}) < len(pieces):
            raise ValueError("has two pieces at one location. Keep one")
        return pieces

    def changing(self, location: Location, **changes: object) -> Self:
        return self.but(pieces=tuple(p.but(**changes) if p.location is location else p for p in self.pieces))

    def piece_at(self, location: Location | None) -> ArmorPiece | None:
        """The piece that protects it now."""
        return next((p for p in self.pieces if p.location is location and p.hp and self.powered), None)
