"""Counting what the GM did that can bend a fight with fair dice.

It reads only the public part of an entry, so every reader gets the same counts. The exception is what was
typed into a sealed command in a version that does not mark it, which only the entry's body shows.
"""

from collections import Counter
from collections.abc import Iterator

from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.ledger.answers import KEY_CUT
from rollkeeper.ledger.entry import kind_of
from rollkeeper.rules.commands.seats import SeatEvent
from rollkeeper.rules.engine.bends import ONLY_IN_A_FIGHT, SHARED_BENDS, Bend
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.rules.secrecy.marks import TypedIn, typed_into
from rollkeeper.rules.state.register import Register, SecretKind

_BY_EVENT = {
    "undone": Bend.UNDO,
    "rolledAgain": Bend.ROLLED_AGAIN,
    "appeared": Bend.REINFORCEMENT,
    "satOut": Bend.REMOVAL,
}


class Bending:
    def __init__(self, opening: Json) -> None:
        self.modifiers = self.unseen = 0
        self._ruleset = find_ruleset(opening["command"]["open"]["ruleset"])
        self._catalogue = catalogue(self._ruleset)
        self._bends = {**SHARED_BENDS, **self._ruleset.bends}
        self._counts: Counter[Bend] = Counter()
        # Only its seats are kept up.
        self._register = Register(id=opening["encounter"])
        self._witnesses: set[int] = set()
        self._unrevealed: set[int] = set()
        # The secrets that each sealed roll waits for.
        self._hidden_rolls: dict[int, tuple[int, ...]] = {}
        self._secret_rolls: set[int] = set()
        # The entry in dispute, by the entry of its ruling.
        self._rulings: dict[int, int] = {}

    def add(self, entry: Json) -> None:
        seat = next((seat for seat in self._register.seats if seat.name == entry["seat"]), None)
        if seat and seat.gm:
            found = {*self._of_the_command(entry), *self._of_the_events(entry), *self._typed(entry)}
            self._counts.update(found if "round" in entry else found - ONLY_IN_A_FIGHT)
        elif kind_of(entry) == "reissueSeat":
            self._counts[Bend.SEAT_TAKEN] += 1
        elif seat and KEY_CUT.fullmatch(entry.get("entropy", "")):
            self._witnesses.add(seat.id)
        self._follow(entry)

    def counts(self) -> dict[Bend, int]:
        counts = self._counts.copy()
        counts[Bend.UNREVEALED_ROLL] = len(self._secret_rolls & self._unrevealed)
        counts[Bend.UNREVEALED_RULING] = len(self.unrevealed_rulings())
        return {bend: counts[bend] for bend in Bend if counts[bend]}

    def unrevealed_rulings(self) -> list[int]:
        """The entries that ruled on a roll which is still hidden."""
        return [
            ruling
            for ruling, disputed in self._rulings.items()
            if not self._unrevealed.isdisjoint(self._hidden_rolls.get(disputed, ()))
        ]

    def _of_the_command(self, entry: Json) -> Iterator[Bend]:
        kind = kind_of(entry)
        if issubclass(self._catalogue.commands[kind], ActorCommand):
            players = (seat for seat in self._register.seats if not (seat.gm or seat.revoked))
            if fold(_actor(entry)) in (fold(name) for seat in players for name in seat.combatants):
                yield Bend.ACTED_FOR_A_PLAYER
            if isinstance(bend := self._bends.get(kind), Bend):
                yield bend
        elif kind == "revokeSeat" and self._register.seat(entry["events"][0]["seat"]).id in self._witnesses:
            yield Bend.WITNESS_REMOVED
        elif kind == "addSeat" and not any(e.get("gm") or e.get("combatants") for e in entry["events"]):
            # Such a seat, a witness's for one, plays nobody.
            return
        elif "secret" in entry and self._bends.get(kind) in (Bend.SUPPLIES, Bend.EFFECT):
            yield Bend.HIDDEN_SHEET
        # Someone who lies in wait is counted on appearing.
        elif not any(event.get("secretKind") == SecretKind.COMBATANT for event in entry["events"]):
            bend = self._bends.get(kind, Bend.OTHER)
            if isinstance(bend, Bend) and not _changes_a_hidden_sheet(entry):
                yield bend

    def _of_the_events(self, entry: Json) -> Iterator[Bend]:
        types = {event["type"] for event in entry["events"]}
        yield from (bend for told, bend in _BY_EVENT.items() if told in types)
        if _changes_a_hidden_sheet(entry):
            yield Bend.HIDDEN_SHEET
        elif "overridden" in types and "ruled" in types:
            yield Bend.COMBATANT

    def _typed(self, entry: Json) -> tuple[Bend, ...]:
        kind = kind_of(entry)
        if "secret" in entry and self._ruleset.has(TypedIn.needs):
            typed = next((event["typed"] for event in entry["events"] if event["type"] == "typedIn"), ())
        elif command := entry.get("body", entry).get("command"):
            typed = typed_into(self._ruleset, command)
        else:
            fields = self._catalogue.commands[kind].model_fields
            self.unseen += "modifiers" in fields or kind in self._ruleset.circumstances
            return ()
        self.modifiers += "modifiers" in typed
        return (Bend.CIRCUMSTANCE,) if set(typed) - {"modifiers"} else ()

    def _follow(self, entry: Json) -> None:
        seq = entry["seq"]
        if "secret" in entry and "card" in entry:
            self._hidden_rolls[seq] = tuple(entry["secret"]["needs"])
            if "deal" not in entry:
                self._secret_rolls.add(seq)
        for event in entry["events"]:
            if event["type"] == "secretKept":
                self._unrevealed.add(seq)
            elif event["type"] == "revealed":
                self._unrevealed.discard(event["entry"])
            elif event["type"] == "ruled":
                self._rulings[seq] = event["entry"]
            elif SeatEvent in (model := self._catalogue.events[event["type"]]).__mro__:
                seating = model.model_validate(event)
                assert isinstance(seating, SeatEvent)
                self._register = seating.mark(self._register.but(seq=seq))


def _changes_a_hidden_sheet(entry: Json) -> bool:
    return any(event.get("standsFor") == "corrected" for event in entry["events"])


def _actor(entry: Json) -> str:
    """A sealed command's actor is whoever its public events first show to act, if they show anyone."""
    if "command" in entry:
        return str(entry["command"][kind_of(entry)]["actor"])
    for event in entry["events"]:
        if name := event.get("name" if event["type"] == "turnEnded" else "actor", event.get("subject")):
            return str(name)
    return ""
