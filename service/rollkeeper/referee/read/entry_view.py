"""An entry that has passed through a reader's `Sight`, read back into its command and events."""

from dataclasses import dataclass
from functools import cached_property

from rollkeeper.base.model import Json
from rollkeeper.ledger.answers import SEAT, looks_like_an_answer
from rollkeeper.ledger.entry import deal_of, kind_of
from rollkeeper.ledger.receipt import Receipt
from rollkeeper.referee.read.reader import Reader
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event
from rollkeeper.views.words.events import sentence_of


@dataclass(frozen=True)
class EntryView:
    reader: Reader
    entry: Json
    # Its events as they were decided, if it has just been written. They have passed no filter.
    _decided: list[Event] | None = None

    @property
    def sealed(self) -> bool:
        """Whether the reader has only its summary."""
        return "secret" in self.entry and "body" not in self.entry

    @property
    def secret(self) -> bool:
        """Whether a player has only its summary."""
        return "secret" in self.entry and self.in_public().sealed

    @property
    def kind(self) -> str:
        return kind_of(self.entry)

    @property
    def receipt(self) -> str:
        return str(Receipt.of(self.entry))

    @property
    def draws(self) -> list[Json]:
        dealt = deal_of(self.entry)
        return dealt["draws"] if dealt else []

    @property
    def command(self) -> Command | None:
        if self.sealed:
            return None
        known = catalogue(self.reader.record.encounter.ruleset)
        return known.read_command(self.entry.get("body", self.entry)["command"], from_host=True)

    @cached_property
    def events(self) -> list[Event]:
        if self._decided is not None and "secret" not in self.entry:
            return self._decided
        known = catalogue(self.reader.record.encounter.ruleset)
        return [known.read_event(event) for event in self.entry.get("body", self.entry)["events"]]

    @property
    def combatants(self) -> list[str]:
        # Bookkeeping names whoever is next, who is no party to it.
        told = (event for event in self.events if not sentence_of(event).routine)
        named = {value for event in told for value in vars(event).values() if isinstance(value, str)}
        return [c.name for c in self.reader.record.encounter.game.combatants if c.name in named]

    @property
    def may_be_witnessed(self) -> bool:
        """A sealed roll is not, until its command can be compared with the answer."""
        record = self.reader.record
        had_one = record.is_copy or any(
            seat.name.startswith(SEAT) for seat in record.encounter.register.seats
        )
        return had_one and "card" in self.entry and not self.sealed

    async def follows_an_answer(self) -> bool:
        return looks_like_an_answer(await self.reader.entry(self.entry["seq"] - 1))

    def in_public(self) -> "EntryView":
        """As a player would see it."""
        reader = self.reader.in_public()
        return EntryView(reader, reader.sight.entry(self.entry))
