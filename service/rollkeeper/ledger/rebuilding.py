"""An encounter's state, undo history and index, made again from its ledger alone."""

from rollkeeper.base.model import Json
from rollkeeper.ledger.deck import cut_with
from rollkeeper.ledger.report import Flaw, Flawed
from rollkeeper.ledger.verifier import Verifier
from rollkeeper.ledger.writer import Head, Written, closing_line
from rollkeeper.rules.commands.hosting import Cut
from rollkeeper.rules.commands.undo import Undone
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import Outcome
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.state.register import RegisterEvent


class Rebuild:
    """The epoch of the cards is in no ledger, so whoever goes on from `head` must reseal first."""

    def __init__(self, public: bool = False, witness: str | None = None) -> None:
        """A `public` ledger lacks its secrets. Its game stops at the first that hides a change."""
        self.head = Head()
        self.verifier = Verifier(witness=witness)
        self._public = public
        self._encounter: Encounter | None = None

    def add(self, entry: Json) -> Written:
        """The entry as if it had just been written. Raises `Flawed`."""
        head = self.head
        try:
            outcome = self.verifier.add(entry).outcome or self._as_far_as_known(entry)
        except Flawed as flawed:
            message = f"Entry {head.seq + 1} does not verify. {flawed.message}"
            raise Flawed(flawed.flaw, message, head.seq + 1) from None
        self._encounter = outcome.after
        self.head = head.but(
            seq=entry["seq"],
            hash=entry["hash"],
            time=entry["time"],
            key=entry.get("key", head.key),
            cut=cut_with(head.cut, entry["entropy"]) if "entropy" in entry else head.cut,
            card=head.card + ("card" in entry),
        )
        return Written(entry, self.head, outcome)

    def _as_far_as_known(self, entry: Json) -> Outcome:
        """Seats, secrets and disputes are always in plain sight."""
        if not self._public or (before := self._encounter) is None:
            raise Flawed(Flaw.BAD_SECRET, "Its secret body is missing.")
        register = before.register.but(seq=entry["seq"], undoable=())
        try:
            events = list(map(catalogue(before.ruleset).read_event, entry["events"]))
            for event in events:
                # What can be undone is known only to the rules.
                if isinstance(event, RegisterEvent) and not isinstance(event, Undone):
                    register = event.mark(register)
        except (LookupError, StopIteration, TypeError, ValueError):
            raise Flawed(Flaw.RULES_BROKEN, "It holds an event that the rules cannot give.") from None
        # The command stands for one that changes nothing.
        return Outcome(before, Encounter(before.ruleset, register, before.game), Cut(), events, [])

    def require_head(self, encounter: str, head: str, closing_signature: str | None) -> None:
        if (self.verifier.chain.encounter, self.head.hash) != (encounter, head):
            raise Flawed(Flaw.BROKEN_CHAIN, "Its ledger is not the one that the backup names.")
        if closing_signature:
            self.verifier.close(closing_line(encounter, self.head, closing_signature))
