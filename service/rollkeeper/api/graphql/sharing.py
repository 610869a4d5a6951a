"""One answer to an entry, for all the subscribers who ask the same and may see the same."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from operator import itemgetter
from typing import Any
from weakref import WeakValueDictionary

import orjson
from cachetools import LRUCache
from graphql import ExecutionResult, FieldNode
from graphql.execution.collect_fields import FieldDetails

from rollkeeper.referee import EntryView

# The fields whose answers depend only on the ledger and on `Reader.audience`. None takes an argument.
# A subscription that asks for any other field, such as one that is added later, is answered by itself.
ALIKE = {
    "Entry": {
        *("id", "seq", "time", "seat", "byClient", "round", "kind", "line", "sealed", "secret", "events"),
        *("draws", "entropy", "saw", "hash", "receipt", "json", "encounter", "publicEvents", "combatants"),
        *("witnessAnswer", "followsAnswer"),
    },
    "Encounter": {
        "id",
        "title",
        "ruleset",
        "rulesetTitle",
        "private",
        "seq",
        "hash",
        "key",
        "state",
        "answersDue",
    },
}
# With this one, only the readers of one seat share, and the spectators.
_BY_SEAT = "viewerSeat"
_BYTES_KEPT = 4 << 20
_OVERHEAD = 1_000
# Then another subscriber takes over, since the first may be a visitor whose other work is keeping it waiting.
_PATIENCE_SECONDS = 0.25


@dataclass(frozen=True)
class Question:
    """What a subscription asks of each entry, wherever it began and whoever sent it."""

    digest: bytes
    by_seat: bool

    @classmethod
    def of(cls, executor: Any) -> "Question | None":
        """None if its answers cannot be shared."""
        operation, types = executor.operation, executor.schema.type_map
        root, *others = operation.selection_set.selections
        if others or not isinstance(root, FieldNode) or not root.arguments:
            return None
        asked: dict[str, set[str]] = {name: set() for name in ALIKE}

        def gather(kind: str, details: Any) -> None:
            for each in executor.collect_subfields(types[kind], details).grouped_field_set.values():
                asked[kind].add(name := each[0].node.name.value)
                if (kind, name) == ("Entry", "encounter"):
                    gather("Encounter", each)

        gather("Entry", [FieldDetails(root, None)])
        if any(asked[kind] - ALIKE[kind] - {"__typename", _BY_SEAT} for kind in ALIKE):
            return None
        first, last = (argument.loc for argument in (root.arguments[0], root.arguments[-1]))
        assert first
        assert last
        text = first.source.body
        # Only `@skip` and `@include` can use a variable below the root.
        flags = {name: v for name, v in executor.variable_values.coerced.items() if isinstance(v, bool)}
        name = operation.name and operation.name.value
        parts = orjson.dumps([text[: first.start], text[last.end :], name, flags])
        return cls(sha256(parts).digest(), _BY_SEAT in asked["Encounter"])

    def key(self, view: EntryView) -> Hashable:
        reader = view.reader
        seat = reader.seat.id if self.by_seat and reader.seat else None
        return self.digest, reader.id, reader.hash, view.entry["hash"], reader.audience, seat


class SharedAnswers:
    def __init__(self) -> None:
        self._kept: LRUCache[Hashable, tuple[Any, int]] = LRUCache(_BYTES_KEPT, getsizeof=itemgetter(1))
        self._working: WeakValueDictionary[Hashable, asyncio.Event] = WeakValueDictionary()

    async def get(self, key: Hashable, work: Callable[[], Awaitable[ExecutionResult]]) -> ExecutionResult:
        """Its data may be JSON that is ready to send. An error, such as one visitor's rate, is not shared."""
        waited = None
        while key not in self._kept and (done := self._working.get(key)) and done is not waited:
            with suppress(TimeoutError):
                await asyncio.wait_for((waited := done).wait(), _PATIENCE_SECONDS)
        if kept := self._kept.get(key):
            return ExecutionResult(kept[0])
        done = self._working[key] = asyncio.Event()
        try:
            return self._keep(key, await work())
        finally:
            done.set()

    def _keep(self, key: Hashable, result: ExecutionResult) -> ExecutionResult:
        if result.errors:
            return result
        encoded = orjson.dumps(result.data)
        data: Any = orjson.Fragment(encoded)
        if (weight := len(encoded) + _OVERHEAD) <= _BYTES_KEPT:
            self._kept[key] = data, weight
        return ExecutionResult(data)
