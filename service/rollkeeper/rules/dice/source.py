"""The dice that the rules are handed. The rules never know which kind they hold."""

import hmac
import struct
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Protocol

from rollkeeper.base.refusal import Code, Refusal

_WORDS = 1 << 32


class Dice(Protocol):
    def roll(self, sides: int) -> int:
        """One face, from 1 to `sides`."""


class DealtDice:
    """Faces read from an HMAC-SHA256 stream, which anyone who has the key can read again."""

    def __init__(self, key: bytes, context: bytes = b"") -> None:
        self._words = _stream(key, context)

    def roll(self, sides: int) -> int:
        # Words past the last whole multiple of `sides` would favour the low faces.
        fair = _WORDS - _WORDS % sides
        while (word := next(self._words)) >= fair:
            pass
        return word % sides + 1


def _stream(key: bytes, context: bytes) -> Iterator[int]:
    for block in count():
        yield from struct.unpack(">8I", hmac.digest(key, context + block.to_bytes(4, "big"), "sha256"))


class WrongDice(Refusal):
    """The listed faces do not fit the roll. Only a dry run can be refused once dice are drawn."""

    def __init__(self, message: str) -> None:
        super().__init__(Code.WRONG_DICE, message, "dice")


class ScriptedDice:
    """Faces that someone has already rolled, in the order in which the rules draw them."""

    def __init__(self, faces: Sequence[int]) -> None:
        self._faces = faces
        self._drawn = 0

    def roll(self, sides: int) -> int:
        place = self._drawn + 1
        if self._drawn == len(self._faces):
            raise WrongDice(
                f"Too few dice: {self._drawn} listed, but the rules draw a d{sides} as die {place}."
            )
        face = self._faces[self._drawn]
        if not 1 <= face <= sides:
            raise WrongDice(f"Die {place} is a d{sides}, which cannot show {face}.")
        self._drawn = place
        return face

    def finish(self) -> None:
        """Refuse faces that were listed but never drawn."""
        if self._drawn < len(self._faces):
            raise WrongDice(f"Too many dice: {len(self._faces)} listed, but the rules draw {self._drawn}.")
