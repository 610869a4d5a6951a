"""An encounter's state, undo history and index, made again from its ledger alone."""

from rollkeeper.base.model import Json
from rollkeeper.ledger.deck import cut_with
from rollkeeper.ledger.report import Flaw, Flawed
from rollkeeper.ledger.verifier import Verifier
from rollkeeper.ledger.writer import Head, Written, closing_line


class Rebuild:
    """The epoch of the cards is in no ledger, so whoever goes on from `head` must reseal first."""

    def __init__(self) -> None:
        self.head = Head()
        self._verifier = Verifier()

    def add(self, entry: Json) -> Written:
        """The entry as if it had just been written. Raises `Flawed`."""
        head = self.head
        try:
            outcome = self._verifier.add(entry).outcome
            if outcome is None:
                raise Flawed(Flaw.BAD_SECRET, "Its secret body is missing.")
        except Flawed as flawed:
            raise Flawed(flawed.flaw, f"Entry {head.seq + 1} does not verify. {flawed.message}") from None
        self.head = head.but(
            seq=entry["seq"],
            hash=entry["hash"],
            time=entry["time"],
            key=entry.get("key", head.key),
            cut=cut_with(head.cut, entry["entropy"]) if "entropy" in entry else head.cut,
            card=head.card + ("card" in entry),
        )
        return Written(entry, self.head, outcome)

    def require_head(self, encounter: str, head: str, closing_signature: str | None) -> None:
        if (self._verifier.chain.encounter, self.head.hash) != (encounter, head):
            raise Flawed(Flaw.BROKEN_CHAIN, "Its ledger is not the one that the backup names.")
        if closing_signature:
            self._verifier.close(closing_line(encounter, self.head, closing_signature))
