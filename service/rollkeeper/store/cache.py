"""Parsed encounters, kept to save parsing. Redis checks the head before any of them is trusted."""

from collections import OrderedDict

from rollkeeper.store.record import Record

# Counted as JSON. Parsed, a game takes about fifteen times that.
_BUDGET = 6 << 20
_OVERHEAD = 1_000


class Cache:
    def __init__(self) -> None:
        self._records: OrderedDict[str, tuple[Record, int]] = OrderedDict()
        self._weight = 0

    def get(self, encounter: str) -> Record | None:
        held = self._records.get(encounter)
        return held[0] if held else None

    def put(self, record: Record, table_size: int) -> None:
        self.drop(record.id)
        weight = record.packed.size + table_size + _OVERHEAD
        self._records[record.id] = record, weight
        self._weight += weight
        while self._weight > _BUDGET:
            self.drop(next(iter(self._records)))

    def drop(self, encounter: str) -> None:
        if held := self._records.pop(encounter, None):
            self._weight -= held[1]
