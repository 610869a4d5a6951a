"""The answer to a write, made only once its entries are safely stored."""

from collections.abc import Mapping
from dataclasses import dataclass

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.ledger.entry import kind_of
from rollkeeper.ledger.facets import Facet
from rollkeeper.referee.access import seat_issued_by, token_for
from rollkeeper.referee.read.entry_view import EntryView
from rollkeeper.referee.read.reader import Reader
from rollkeeper.rules.commands.seats import ReissueSeat, RenameSeat
from rollkeeper.rules.engine.event import Event


@dataclass(frozen=True, slots=True)
class Reply:
    reader: Reader
    entries: list[Json]
    # Of the seat that the command added or reissued.
    token: str | None
    decided: Mapping[int, list[Event]]

    def views(self) -> list[EntryView]:
        return [EntryView(self.reader, entry, self.decided.get(entry["seq"])) for entry in self.entries]


async def reply(
    reader: Reader, entries: list[Json], decided: Mapping[int, list[Event]] | None = None
) -> Reply:
    deps, record = reader.deps, reader.record
    await deps.connection.confirm(record.id, entries[-1]["seq"], entries[-1]["hash"])
    first = entries[0]
    renamings = await _renamings(reader, first["seq"]) if kind_of(first) == ReissueSeat.key else []
    issued = seat_issued_by(first, record, renamings)
    token = token_for(deps.keyring.secret, record, issued) if issued else None
    return Reply(reader, [reader.sight.entry(entry) for entry in entries], token, decided or {})


async def _renamings(reader: Reader, after: int) -> list[Json]:
    """A reissue names its seat, and by the time of a retry that name may be another seat's."""
    found: list[Json] = []
    while after < reader.seq:
        page = await reader.page([Facet.KIND.of(RenameSeat.key)], after + 1, reader.seq, limits.PAGE, False)
        found += page.entries
        after = found[-1]["seq"] if page.more else reader.seq
    return found
