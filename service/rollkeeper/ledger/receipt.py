"""One line, fit to paste in a post, that binds the host to a history."""

import re
from base64 import b32decode, b32encode
from dataclasses import dataclass

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.entry import ENCOUNTER_ID
from rollkeeper.ledger.signing import Purpose, is_signed, statement

# Lower-case base 32 and hyphens pass through Markdown, BBCode and URLs unchanged.
_RECEIPT = re.compile(rf"rk1-({ENCOUNTER_ID})-([1-9][0-9]{{0,9}})-([a-z2-7]{{52}})-([a-z2-7]{{103}})")
_WRAPPING = re.compile(r"[\s>\u00ad\u200b-\u200d\ufeff]")


@dataclass(frozen=True)
class Receipt:
    encounter: str
    seq: int
    hash: str
    signature: str

    @classmethod
    def of(cls, entry: Json) -> "Receipt":
        return cls(entry["encounter"], entry["seq"], entry["hash"], entry["signature"])

    @classmethod
    def read(cls, text: str) -> "Receipt":
        """Find the one receipt in some text, even in a link or wrapped over quoted lines."""
        found = set(_RECEIPT.findall(_WRAPPING.sub("", text).lower()))
        if len(found) > 1:
            raise Refusal(
                Code.INVALID_RECEIPT, f"That holds {len(found)} receipts. Give one at a time.", "receipt"
            )
        if found:
            encounter, seq, entry_hash, signature = parts = found.pop()
            receipt = cls(encounter, int(seq), _from_base32(entry_hash), _from_base32(signature))
            # Base 32 leaves spare bits, in which a character could otherwise be altered unseen.
            if str(receipt) == "-".join(("rk1", *parts)):
                return receipt
        message = (
            "That is not a receipt: it is cut short, altered or invented. "
            "One starts rk1- and has about 190 characters."
        )
        raise Refusal(Code.INVALID_RECEIPT, message, "receipt")

    def __str__(self) -> str:
        entry_hash, signature = base32(bytes.fromhex(self.hash)), base32(bytes.fromhex(self.signature))
        return f"rk1-{self.encounter}-{self.seq}-{entry_hash}-{signature}"

    def is_signed_by(self, key: str) -> bool:
        return is_signed(key, statement(Purpose.ENTRY, self.encounter, self.seq, self.hash), self.signature)


def base32(data: bytes) -> str:
    return b32encode(data).decode().rstrip("=").lower()


def _from_base32(text: str) -> str:
    return b32decode(text + "=" * (-len(text) % 8), casefold=True).hex()
