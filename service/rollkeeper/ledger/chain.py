"""The first check: each entry is whole, follows the last, and is signed by the ledger's key."""

from typing import Any

from pydantic import TypeAdapter, ValidationError

from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.ledger.entry import FORMAT, NO_HASH, Closing, Entry, hash_of, kind_of
from rollkeeper.ledger.report import Flaw, Flawed
from rollkeeper.ledger.signing import Purpose, is_signed, statement

_ENTRY = TypeAdapter(Entry)
_CLOSING = TypeAdapter(Closing)


class Chain:
    def __init__(self) -> None:
        self.encounter: str | None = None
        self.seq = 0
        self.hash = NO_HASH
        # Only those that have signed something: an entry can name any key as the next.
        self.signers: dict[str, None] = {}
        self._key = ""
        self._time = 0

    def add(self, entry: Json) -> None:
        _require_shape(_ENTRY, entry)
        if ("command" in entry) == ("secret" in entry) or len(entry.get("command", "1")) != 1:
            raise Flawed(Flaw.MALFORMED, "It must hold one command, or else a secret.")
        if ("entropy" in entry) != ("saw" in entry):
            raise Flawed(Flaw.MALFORMED, "It must hold both `entropy` and `saw`, or neither.")
        if "secret" in entry and kind_of(entry) in ("open", "reseal", "rotateKey"):
            raise Flawed(Flaw.MALFORMED, "An opening, a reseal or a rotation cannot be secret.")
        self._require_next(entry)
        try:
            computed = hash_of(entry)
        except TypeError:
            raise Flawed(Flaw.MALFORMED, "It holds a value that canonical JSON cannot.") from None
        if computed != entry["hash"]:
            raise Flawed(
                Flaw.BAD_HASH, "Its contents do not match its hash: it was changed after it was written."
            )
        kind = kind_of(entry)
        if (kind == "open") != (self.seq == 0) or ("key" in entry) != (kind in ("open", "rotateKey")):
            raise Flawed(Flaw.MALFORMED, "Only the first entry opens, and only it and a rotation name a key.")
        self._require_signature(Purpose.ENTRY, entry, entry["seq"], self._key or entry["key"])
        self.encounter, self.seq, self.hash = entry["encounter"], entry["seq"], entry["hash"]
        self._time, self._key = entry["time"], entry.get("key", self._key)

    def close(self, closing: Json) -> None:
        _require_shape(_CLOSING, closing)
        if closing["closes"] != self.seq:
            message = f"The closing line is for {closing['closes']} entries, but {self.seq} come before it."
            raise Flawed(Flaw.BROKEN_CHAIN, message)
        if (closing["encounter"], closing["hash"]) != (self.encounter, self.hash):
            raise Flawed(Flaw.BROKEN_CHAIN, "The closing line belongs to another history.", self.seq)
        self._require_signature(Purpose.CLOSING, closing, self.seq, self._key)

    def _require_next(self, entry: Json) -> None:
        if self.encounter not in (None, entry["encounter"]):
            raise Flawed(Flaw.BROKEN_CHAIN, f"It belongs to another encounter, {entry['encounter']}.")
        if entry["seq"] != self.seq + 1:
            why = "a line is repeated" if entry["seq"] <= self.seq else "a line is missing"
            raise Flawed(
                Flaw.BROKEN_CHAIN, f"Entry {entry['seq']} stands in its place: {why} or out of order."
            )
        if entry["prev"] != self.hash:
            raise Flawed(Flaw.BROKEN_CHAIN, "It does not follow from the entry before it.")
        if entry["time"] < self._time:
            raise Flawed(Flaw.BROKEN_CHAIN, "It is dated before the entry that it follows.")

    def _require_signature(self, purpose: Purpose, line: Json, seq: int, key: str) -> None:
        if not is_signed(key, statement(purpose, line["encounter"], seq, line["hash"]), line["signature"]):
            raise Flawed(Flaw.BAD_SIGNATURE, f"The {purpose} line is not signed by the ledger's key.", seq)
        self.signers.setdefault(key)


def is_entry_signed_by(key: str, entry: Json) -> bool:
    """Whatever history it belongs to."""
    try:
        _require_shape(_ENTRY, entry)
        signed = statement(Purpose.ENTRY, entry["encounter"], entry["seq"], hash_of(entry))
    except (Flawed, TypeError):
        return False
    return is_signed(key, signed, entry["signature"])


def _require_shape(shape: TypeAdapter[Any], line: Json) -> None:
    # To Python true equals 1, and the closing line has no hash that would tell them apart.
    if type(line.get("format")) is not int or line["format"] != FORMAT:
        message = f"Its format is {shown(line.get('format'))}, and this verifier reads format {FORMAT}."
        raise Flawed(Flaw.MALFORMED, message)
    try:
        shape.validate_python(line)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        where = shown(".".join(map(str, error["loc"])))
        raise Flawed(Flaw.MALFORMED, f"Its field {where} is malformed: {error['msg']}.") from None
