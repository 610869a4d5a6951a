"""The host's side: keeping a witness's copy up to date, and asking it for an answer before each roll."""

from collections.abc import Sequence

from cachetools import LRUCache

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.ledger.answers import WitnessAnswer
from rollkeeper.referee.access import Caller, Identity
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.witness.calls import Calls, WitnessAway
from rollkeeper.referee.witness.messages import Acknowledgement, Question
from rollkeeper.store.access import Witness
from rollkeeper.store.changeset import Changeset
from rollkeeper.store.record import Record

_ENCOUNTERS = 50_000


class Asking:
    def __init__(self, deps: Dependencies) -> None:
        self._deps = deps
        self.calls = Calls(deps)
        # How many entries each witness was last known to hold. It is only a first guess.
        self._held: LRUCache[tuple[str, str], int] = LRUCache(_ENCOUNTERS)

    def lag(self, record: Record, witness: Witness) -> int:
        """How many entries it may lack."""
        return max(0, record.head.seq - self._held.get((record.id, witness.url), 0))

    async def update(self, record: Record, witness: Witness) -> str:
        """Send it all that it lacks, and return its key."""
        return (await self._exchange(record, witness, None)).key

    async def send_on(self, stored: Changeset, witness: Witness) -> None:
        """A roll that has just been stored, which the witness can check before the next question."""
        record, place = stored.record, (stored.record.id, witness.url)
        await self._deps.connection.confirm(record.id, record.head.seq, record.head.hash)
        sight = Reader(self._deps, record, Identity(Caller()), None).sight
        closing = self._deps.closing_signature(record.id, record.head)
        update = {"entries": list(map(sight.entry, stored.entries)), "closing": closing}
        # So that a question which comes meanwhile does not bring them again.
        held, self._held[place] = stored.base.head.seq, record.head.seq
        try:
            held = (await self.calls.send(record.id, witness, update)).entries
        finally:
            if held < record.head.seq:
                self._held[place] = held

    async def ask(self, record: Record, witness: Witness, intent: str) -> str | None:
        """The entropy of its cut. None if it holds more than `record`, which may then be stale."""
        head = record.head
        asked = Question.statement(record.id, witness.key, head.seq, head.hash, intent)
        question = {"seq": head.seq, "saw": head.hash, "intent": intent}
        signed = question | {"signature": self._deps.keyring.sign(head.key, asked)}
        if (entropy := (await self._exchange(record, witness, signed)).answer) is None:
            return None
        answer = WitnessAnswer.read(entropy)
        if not (answer and answer.intent == intent and answer.is_from(witness.key, record.id, head.hash)):
            raise WitnessAway("gave an answer that is not signed by its key", may_have_answered=True)
        return entropy

    async def _exchange(self, record: Record, witness: Witness, question: Json | None) -> Acknowledgement:
        # Sent an entry that a failover then lost, the witness would see two histories.
        await self._deps.connection.confirm(record.id, record.head.seq, record.head.hash)
        spectator, place = Reader(self._deps, record, Identity(Caller()), None), (record.id, witness.url)
        held, tried = self._held.get(place, record.head.seq), set[object]()
        lacks = lacked = tuple[int, ...]()
        # It ends if the witness asks for the same thing twice, or for more than there is.
        while (held, lacks, lacked) not in tried and len(tried) < record.head.seq + limits.PAGE:
            tried.add((held, lacks, lacked))
            update = await self._update_for(spectator, held, lacks, question)
            reply = await self.calls.send(record.id, witness, update)
            held, lacks, lacked = reply.entries, reply.lacks, lacks
            self._held[place] = held
            if reply.answer or (held >= record.head.seq and "closing" in update):
                return reply
        raise WitnessAway("will not take this ledger")

    async def _update_for(
        self, spectator: Reader, held: int, lacks: Sequence[int], question: Json | None
    ) -> Json:
        if lacks:
            opened = await spectator._fitting([seq for seq in lacks[: limits.PAGE] if seq <= spectator.seq])
            return {"bodies": {str(entry["seq"]): entry["body"] for entry in opened if "body" in entry}}
        # With no question to name the head, the last entry does, so that the witness can compare histories.
        entries = await spectator.some_entries(min(held, spectator.seq - (not question)) + 1, spectator.seq)
        if entries and entries[-1]["seq"] < spectator.seq:
            return {"entries": entries}
        closing = self._deps.closing_signature(spectator.id, spectator.record.head, spectator.record.access)
        return {"entries": entries, "closing": closing, "question": question}
