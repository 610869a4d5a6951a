"""Parsed encounters, kept to save parsing. Redis checks the head before any of them is trusted."""

from collections import OrderedDict

from rollkeeper.store.record import Record

# Counted as JSON. Parsed, a game takes about ten times that.
_BUDGET = 8 << 20
_OVERHEAD = 2_000


class Cache:
    def __init__(self) -> None:
        self._records: OrderedDict[str, Record] = OrderedDict()
        self._weight = 0

    def get(self, encounter: str) -> Record | None:
        return self._records.get(encounter)

    def put(self, record: Record) -> None:
        self.drop(record.id)
        self._records[record.id] = record
        self._weight += record.size + _OVERHEAD
        while self._weight > _BUDGET:
            self.drop(next(iter(self._records)))

    def drop(self, encounter: str) -> None:
        if record := self._records.pop(encounter, None):
            self._weight -= record.size + _OVERHEAD
