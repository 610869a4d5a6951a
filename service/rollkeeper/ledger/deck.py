"""Seal, cut and deal: dice that are fixed before anyone can know them, and that anyone can check after."""

import hmac
from hashlib import sha256

from rollkeeper.rules.dice.source import DealtDice

SEALED_AHEAD = 32


def card_at(secret: bytes, encounter: str, epoch: str, index: int) -> bytes:
    """Cards are derived, not stored, so that Redis holds nothing that predicts a die."""
    return hmac.digest(secret, f"rollkeeper/1 card {encounter} {epoch} {index}".encode(), "sha256")


def seal_of(card: bytes) -> str:
    return sha256(card).hexdigest()


def cut_with(cut: str, entropy: str) -> str:
    return sha256(f"rollkeeper/1 cut {cut} {entropy}".encode()).hexdigest()


def deal(card: bytes, index: int, cut: str) -> DealtDice:
    return DealtDice(card, f"rollkeeper/1 deal {index} {cut} ".encode())
