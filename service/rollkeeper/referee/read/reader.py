"""An encounter as one caller may see it. Everything here passes through their `Sight`."""

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.names import UnknownName, lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import in_a_thread_if
from rollkeeper.ledger.entry import canonical
from rollkeeper.ledger.facets import Facet
from rollkeeper.ledger.receipt import Receipt
from rollkeeper.ledger.writer import closing_line
from rollkeeper.referee import client_data
from rollkeeper.referee.access import Caller, Identity, owns, seat_of
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.pace import is_heavy
from rollkeeper.referee.read.custody import Custody, custody_of
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.files.saved_party import saved_party
from rollkeeper.rules.lines.help import CommandHelp, commands_of
from rollkeeper.rules.lines.shorthand import full_name
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.secrecy.views import CombatantView, StateView
from rollkeeper.rules.state.register import Seat, SecretKind
from rollkeeper.store.damage import damage_noted
from rollkeeper.store.record import Record


def ledger_changed() -> Refusal:
    return Refusal(Code.UNAVAILABLE, "The ledger changed while it was being read. Try again.")


@dataclass(frozen=True)
class Page:
    entries: list[Json]
    # Whether the search found more beyond this page.
    more: bool


class SeatName(NamedTuple):
    """What a seat was called, from one entry to another."""

    name: str
    since: int
    until: int | None


@dataclass(frozen=True)
class Reader:
    """It reads the ledger no further than the state that it holds, so that the two agree."""

    deps: Dependencies
    record: Record
    identity: Identity
    seat: Seat | None

    @classmethod
    def of(cls, deps: Dependencies, record: Record, identity: Identity) -> "Reader":
        seat = seat_of(deps.keyring.secret, record, identity)
        if (
            record.encounter.register.private
            and seat is None
            and not (owns(identity, record) or identity.person)
        ):
            code = Code.BAD_TOKEN if identity.client is None else Code.FORBIDDEN
            raise Refusal(code, "This encounter is private. Send the token of one of its seats.")
        return cls(deps, record, identity, seat)

    @classmethod
    async def open(cls, deps: Dependencies, encounter: str, caller: Caller) -> "Reader":
        identity = await deps.identify(caller)
        return cls.of(deps, await deps.load(encounter), identity)

    @property
    def stored_bytes(self) -> int:
        return self.record.packed.size

    @cached_property
    def sight(self) -> Sight:
        return Sight(self.record.encounter, gm=self.seat is not None and self.seat.gm)

    @property
    def audience(self) -> tuple[bool, bool]:
        """Readers of one record who agree in this are given the same entries and the same state."""
        return self.sight.gm, owns(self.identity, self.record)

    def in_public(self) -> "Reader":
        """The same encounter as a spectator sees it: what is fit to post."""
        return Reader(self.deps, self.record, self.identity, None)

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def title(self) -> str:
        return self.record.encounter.register.title

    @property
    def ruleset(self) -> str:
        return self.record.header.ruleset

    @property
    def rules(self) -> Ruleset:
        return self.record.encounter.ruleset

    @property
    def answers_due(self) -> tuple[str, ...]:
        return self.record.encounter.answers_due

    @property
    def private(self) -> bool:
        return self.record.encounter.register.private

    @property
    def seq(self) -> int:
        return self.record.head.seq

    @property
    def hash(self) -> str:
        return self.record.head.hash

    @property
    def key(self) -> str:
        return self.record.head.key

    @property
    def waits_on_its_seat(self) -> bool:
        encounter, access = self.record.encounter, self.record.access
        if self.seat is None or access.closed:
            return False
        due = encounter.register.played_by(self.seat, (*encounter.waiting_for, *encounter.answers_due))
        return bool(due or (self.seat.gm and encounter.game.proposals and not access.next))

    @property
    def is_overdue(self) -> bool:
        return self.record.encounter.game.clock.overdue

    @property
    def custody(self) -> Custody:
        return custody_of(self.record, seated=self.seat is not None)

    async def external_id(self) -> str | None:
        return await client_data.external_id_of(self.deps, self.record, self.identity)

    async def client_data(self) -> str | None:
        return await client_data.data_of(self.deps, self.record, self.identity)

    def state(self) -> StateView:
        """With the seats' external ids, for the client that owns the encounter."""
        return self._state

    @cached_property
    def _state(self) -> StateView:
        state = self.sight.state()
        if not owns(self.identity, self.record):
            return state
        given = {grant.seat: grant.external_id for grant in self.record.access.grants}
        seats = zip(state.seats, self.record.encounter.register.seats, strict=True)
        return state.but(seats=tuple(view.but(external_id=given.get(seat.id)) for view, seat in seats))

    async def party(self) -> Json:
        receipt = str(Receipt.of(await self.entry(self.seq)))
        return await in_a_thread_if(is_heavy(self.record), partial(saved_party, self.sight, receipt))

    def help(self) -> list[CommandHelp]:
        return commands_of(self.record.encounter.ruleset, self.seat)

    def combatant(self, name: str) -> CombatantView:
        return self.sight.combatant(self.record.encounter.game[full_name(self.sight, name, "name")])

    def hidden_combatant(self, entry: int) -> CombatantView:
        encounter = self.record.encounter
        secrets = encounter.register.secrets if self.sight.gm else ()
        join = next((s.join for s in secrets if s.kind is SecretKind.COMBATANT and s.seq == entry), None)
        if join is None:
            raise Refusal(Code.UNKNOWN_ENTRY, "That entry hides nobody whom this seat may see.", "entry")
        ruleset, sheet = encounter.ruleset, encounter.ruleset.sheet.model_validate(join["sheet"])
        lurker = ruleset.combatant(
            id=entry, name=join["name"], side=join["side"], npc=True, sheet=sheet
        ).readied()
        lurker = lurker.but(hp=lurker.max_hp if sheet.hp is None else sheet.hp)
        game = encounter.game.but(combatants=(*encounter.game.combatants, lurker))
        return Sight(replace(encounter, game=game), gm=True).combatant(lurker)

    @property
    def sees_secret_rolls(self) -> bool:
        return self.sight.gm and any(
            s.kind is SecretKind.ROLL for s in self.record.encounter.register.secrets
        )

    async def entries(self, first: int, last: int) -> list[Json]:
        """All of them, however large."""
        return [entry async for page in self._pages(first, min(last, self.seq)) for entry in page]

    async def some_entries(self, first: int, last: int) -> list[Json]:
        """As many from `first` on as fit in a page."""
        return await self._fitting(range(first, min(last, self.seq, first + limits.PAGE - 1) + 1))

    async def _fitting(self, seqs: Sequence[int]) -> list[Json]:
        found = await self.deps.encounters.page(self.id, seqs)
        if not all(found):
            raise await self._lacking(seqs[found.index(b"")])
        checked = partial(self.deps.encounters.checked, self.id, is_copy=self.record.is_copy)
        return [self.sight.entry(await checked(*each)) for each in zip(seqs, found, strict=False)]

    async def _lacking(self, seq: int) -> Refusal:
        if await self.deps.encounters.head_seq(self.id) < self.seq:
            return ledger_changed()
        message = (
            f"This encounter's stored ledger lacks entry {seq}. "
            'The host must repair it: see "A damaged ledger" in docs/hosts/recovery.md.'
        )
        return Refusal(Code.MISCONFIGURED, message)

    async def damage_noted(self) -> tuple[int, str]:
        return await damage_noted(self.deps.connection, self.id)

    async def is_whole(self) -> bool:
        """By a count of its entries, without reading them."""
        return await self.deps.encounters.length(self.id) >= self.seq

    async def require_whole(self) -> None:
        """As far as can be told without reading all of a long ledger."""
        await self.some_entries(1, self.seq)
        if damaged := (await self.damage_noted())[0]:
            await self.entries(damaged, damaged)
        if not await self.is_whole():
            # Reading it names the entry that it lacks.
            async for _ in self._pages(1, self.seq):
                pass

    async def entry(self, seq: int) -> Json:
        if not 1 <= seq <= self.seq:
            message = f"There is no entry {seq}: the ledger runs from 1 to {self.seq}."
            raise Refusal(Code.UNKNOWN_ENTRY, message, "seq")
        return (await self.entries(seq, seq))[0]

    async def page(self, facets: Sequence[str], first: int, last: int, count: int, backwards: bool) -> Page:
        """The first `count` entries between two seqs that have all of `facets`, or else the last `count`.

        There are fewer if they are large.
        """
        if not 0 <= count <= limits.PAGE:
            raise Refusal(Code.LIMIT_EXCEEDED, f"A page is limited to {limits.PAGE} entries.", "first")
        first, last = max(first, 1), min(last, self.seq)
        seqs: Sequence[int] = range(last, first - 1, -1) if backwards else range(first, last + 1)
        if facets:
            seqs = await self.deps.encounters.search(self.id, facets, first, last, count + 1, backwards)
        found = await self._fitting(seqs[:count])
        return Page(found[::-1] if backwards else found, more=len(seqs) > len(found))

    async def names_of_seat(self, name: str) -> list[SeatName]:
        """Each name that the seat has had, oldest first. If no seat is called that now, only that name."""
        seat = lookup(self.record.encounter.register.seats, name)
        if seat is None:
            return [SeatName(name, 1, None)]
        names, last, name, upto = [], None, seat.name, self.seq
        while upto > seat.id:
            page = await self.page([Facet.KIND.of("renameSeat")], seat.id, upto, limits.PAGE, backwards=True)
            for entry in reversed(page.entries):
                for event in entry["events"]:
                    if event["type"] == "seatRenamed" and event["newName"] == name:
                        names.append(SeatName(name, entry["seq"] + 1, last))
                        name, last = event["seat"], entry["seq"]
            upto = page.entries[0]["seq"] - 1 if page.more else 0
        return [SeatName(name, seat.id, last), *reversed(names)]

    async def page_by_seat(
        self, seat: str, facets: Sequence[str], first: int, last: int, count: int, backwards: bool
    ) -> Page:
        """As `page`, of what one seat sent."""
        entries: list[Json] = []
        for name, since, until in (await self.names_of_seat(seat))[:: -1 if backwards else 1]:
            span = max(first, since), min(last, until or last)
            page = await self.page([Facet.SEAT.of(name), *facets], *span, count - len(entries), backwards)
            entries = page.entries + entries if backwards else entries + page.entries
            if page.more:
                return Page(entries, more=True)
        return Page(entries, more=False)

    async def name_in_the_log(self, typed: str) -> str:
        """A combatant's full name. One who was dismissed is still in the log, under their exact name."""
        if not (await self.page([Facet.COMBATANT.of(typed)], 1, self.seq, 0, backwards=False)).more:
            with suppress(UnknownName):
                return full_name(self.sight, typed, "combatant")
        return typed

    async def later(self, seq: int) -> list[Json]:
        """The entries that undo, replace, correct, dispute or reveal this one."""
        found = await self.page([Facet.ABOUT.of(seq)], seq, self.seq, limits.PAGE, backwards=False)
        return found.entries

    async def _pages(self, first: int, last: int) -> AsyncIterator[list[Json]]:
        while page := await self.some_entries(first, last):
            yield page
            first += len(page)

    def closing_line(self) -> bytes:
        """Empty for one that was restored, without its keys, from a backup that held none."""
        if closed := self.record.access.closed:
            return (
                canonical(closing_line(self.id, self.record.head, closed.signature))
                if closed.signature
                else b""
            )
        return canonical(self.deps.writer.closing(self.id, self.record.head))

    def export(self) -> AsyncIterator[bytes]:
        """JSON Lines. The closing line is signed first, so that a refusal comes before any of it is sent."""
        closing = self.closing_line()

        async def lines() -> AsyncIterator[bytes]:
            async for entries in self._pages(1, self.seq):
                yield b"".join(canonical(entry) + b"\n" for entry in entries)
            yield closing + b"\n"

        return lines()
