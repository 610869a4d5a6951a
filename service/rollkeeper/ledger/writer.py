"""Turning a command into the next signed entry. It is handed the time and its randomness."""

from collections.abc import Callable
from dataclasses import dataclass

from rollkeeper.base.model import Json, Model
from rollkeeper.ledger import deck
from rollkeeper.ledger.contents import Submission, contents
from rollkeeper.ledger.entry import FORMAT, NO_HASH, digest
from rollkeeper.ledger.signing import Keyring, Purpose, statement
from rollkeeper.rules.commands.hosting import Open, Reseal, RotateKey
from rollkeeper.rules.engine.decide import Outcome, decide
from rollkeeper.rules.engine.play import Recall
from rollkeeper.rules.engine.ruleset import Encounter


class Head(Model):
    """What the next entry builds on."""

    seq: int = 0
    hash: str = NO_HASH
    time: int = 0
    # The public key that must sign it.
    key: str = ""
    cut: str = NO_HASH
    # The index of the oldest sealed card.
    card: int = 0
    epoch: str = ""


@dataclass(frozen=True, slots=True)
class Written:
    entry: Json
    head: Head
    outcome: Outcome


@dataclass(frozen=True)
class Writer:
    keyring: Keyring
    random_bytes: Callable[[int], bytes]

    def write(self, head: Head, encounter: Encounter, sent: Submission, now: int, recall: Recall) -> Written:
        sent.check()
        encounter_id, command = encounter.register.id, sent.command
        # Replicas' clocks differ, and a ledger's time never runs backwards.
        now = max(now, head.time)
        cut = head.cut if sent.entropy is None else deck.cut_with(head.cut, sent.entropy)
        card = deck.card_at(self.keyring.secret, encounter_id, head.epoch, head.card)
        outcome = decide(encounter, command, sent.seat, deck.deal(card, head.card, cut), now, recall)

        public, body = contents(outcome, card.hex())
        entry = _envelope(head, encounter_id, sent, now) | public
        epoch = head.epoch
        if isinstance(command, Open | Reseal):
            epoch = self.random_bytes(16).hex()
            entry["seals"] = self._seals(encounter_id, epoch, head.card, deck.SEALED_AHEAD)
        elif outcome.draws:
            entry["card"] = head.card
            entry["seals"] = self._seals(encounter_id, epoch, head.card + deck.SEALED_AHEAD, 1)
        if isinstance(command, Open | RotateKey):
            entry["key"] = self.keyring.current
        if body is not None:
            body["salt"] = sent.salt or self.random_bytes(32).hex()
            entry["secret"]["commitment"] = digest(body)

        entry_hash = entry["hash"] = digest(entry)
        signed = statement(Purpose.ENTRY, encounter_id, entry["seq"], entry_hash)
        entry["signature"] = self.keyring.sign(head.key or self.keyring.current, signed)
        if body is not None:
            entry["body"] = body
        after = head.but(
            seq=entry["seq"],
            hash=entry_hash,
            time=now,
            key=entry.get("key", head.key),
            cut=cut,
            card=head.card + bool(outcome.draws),
            epoch=epoch,
        )
        return Written(entry, after, outcome)

    def closing(self, encounter_id: str, head: Head) -> Json:
        signature = self.keyring.sign(head.key, statement(Purpose.CLOSING, encounter_id, head.seq, head.hash))
        return closing_line(encounter_id, head, signature)

    def _seals(self, encounter_id: str, epoch: str, first: int, count: int) -> list[str]:
        secret = self.keyring.secret
        return [deck.seal_of(deck.card_at(secret, encounter_id, epoch, first + n)) for n in range(count)]


def closing_line(encounter_id: str, head: Head, signature: str) -> Json:
    return {
        "format": FORMAT,
        "encounter": encounter_id,
        "closes": head.seq,
        "hash": head.hash,
        "signature": signature,
    }


def _envelope(head: Head, encounter_id: str, sent: Submission, now: int) -> Json:
    envelope: Json = {
        "format": FORMAT,
        "encounter": encounter_id,
        "seq": head.seq + 1,
        "prev": head.hash,
        "time": now,
        "seat": sent.seat.name if sent.seat else None,
    }
    if sent.by_client:
        envelope["client"] = True
    if sent.entropy is not None:
        envelope |= {"entropy": sent.entropy, "saw": sent.saw}
    return envelope
