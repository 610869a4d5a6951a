"""Running an operation within bounds on what it really resolves, and in slices.

A document's cost is a guess, since it cannot know how long a list will be. This counts.
"""

from collections.abc import Awaitable, Iterable
from functools import partial
from typing import Any

from graphql import GraphQLError, OperationType
from graphql.pyutils import Path
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.utils.await_maybe import await_maybe

from rollkeeper.api.graphql.documents import SLOW
from rollkeeper.api.graphql.entries import Entry
from rollkeeper.api.graphql.plans import Planned, Plans
from rollkeeper.api.graphql.sharing import Question
from rollkeeper.api.hangups import unless_hung_up
from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee import SLOW_QUESTION, Pace

# What a field counts for if it waits, as on Redis.
_WAITING_FIELD = 50
# An answer smaller than this is not charged to its visitor, and a larger one is charged in such steps.
_COSTLY = 5_000
_SHORT_LIST = 16


class _Spent:
    def __init__(self) -> None:
        self.values = self.charged = self.characters = 0
        self.pace = Pace()
        self.stop: GraphQLError | None = None


class BoundedExecutor(StrawberryGraphQLCoreExecutionContext):
    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self._spent = _Spent()
        self._plans = Plans(self.schema, self.collect_subfields)
        subscribing = self.operation.operation is OperationType.SUBSCRIPTION
        self._question = Question.of(self) if subscribing else None

    def build_per_event_executor(self, payload: Any) -> Any:
        executor: Any = super().build_per_event_executor(payload)
        executor._spent = _Spent()
        self._plans.begin_another_answer()
        return executor

    def execute_operation(self, serially: bool | None = None) -> Any:
        execute = partial(super().execute_operation, serially)
        if self._question and isinstance(self.root_value, Entry):
            key = self._question.key(self.root_value.view)
            return self.context_value.shared.get(key, lambda: await_maybe(execute()))
        return execute()

    def execute_field(self, parent: Any, source: Any, details: Any, path: Path, position: Any) -> Any:
        self._spend(1, path)
        if self._spent.pace.due():
            return self._after_a_pause(parent, source, details, path, position)
        # A root's fields are never plain.
        if path.prev and (planned := self._plans.field(parent, details, source)):
            return self._counted(planned, path)
        value = super().execute_field(parent, source, details, path, position)
        if type(value) is str:
            self._spent.characters += len(value)
        return value

    def _counted(self, planned: Planned, path: Path) -> Any:
        self._spent.characters += planned.characters
        self._spend(planned.values, path)
        return planned.value

    async def _after_a_pause(self, parent: Any, source: Any, details: Any, path: Path, position: Any) -> Any:
        await self._spent.pace.pause()
        self._spend(-1, path)
        value = self.execute_field(parent, source, details, path, position)
        return await value if self.is_awaitable(value) else value

    def complete_iterable_value(
        self, kind: Any, details: Any, info: Any, path: Path, items: Iterable[Any], position: Any
    ) -> Any:
        items = list(items)
        if planned := self._plans.items(kind, details, items):
            return self._counted(planned, path)
        self._spend(len(items), path)
        self._spent.characters += sum(len(item) for item in items if type(item) is str)
        if len(items) > _SHORT_LIST:
            return self._one_by_one(kind, details, info, path, items, position)
        return super().complete_iterable_value(kind, details, info, path, items, position)

    async def _one_by_one(
        self, kind: Any, details: Any, info: Any, path: Path, items: list[Any], position: Any
    ) -> list[Any]:
        """Left to graphql-core, each item that met a pause would become a task, all at once."""
        done: list[Any] = []
        for index, item in enumerate(items):
            await self._spent.pace.pause()
            if self.complete_list_item_value(item, done, kind, details, info, path.add_key(index), position):
                done[-1] = await done[-1]
        return done

    def complete_awaitable_value(
        self, kind: Any, details: Any, info: Any, path: Path, result: Any, position: Any
    ) -> Any:
        self._spent.values += _WAITING_FIELD
        if info.field_name in SLOW:
            result = self._slowly(result)
        elif info.field_name == "post":
            result = self._counting_text(result)
        return super().complete_awaitable_value(kind, details, info, path, result, position)

    async def _slowly(self, question: Any) -> Any:
        try:
            self._charge(SLOW_QUESTION)
        except Refusal:
            question.close()
            raise
        return await unless_hung_up(question)

    async def _counting_text(self, result: Awaitable[str | None]) -> str | None:
        text = await result
        self._spent.characters += len(text or "")
        return text

    def handle_field_error(self, *arguments: Any) -> None:
        """Going over a bound ends the operation with one error, and not with one for each field left."""
        if self._spent.stop:
            raise self._spent.stop.with_traceback(None)
        super().handle_field_error(*arguments)

    def _spend(self, values: int, path: Path) -> None:
        spent = self._spent
        spent.values += values
        if spent.values - spent.charged >= _COSTLY or spent.characters > limits.GRAPHQL_TEXT:
            spent.stop = spent.stop or self._reckon(path)
        if spent.stop:
            raise spent.stop.with_traceback(None)

    def _reckon(self, path: Path) -> GraphQLError | None:
        spent = self._spent
        owed = spent.values - spent.values % _COSTLY - spent.charged
        spent.charged += owed
        try:
            if spent.values >= limits.GRAPHQL_VALUES or spent.characters > limits.GRAPHQL_TEXT:
                message = (
                    f"An answer is limited to {limits.GRAPHQL_VALUES:,} values and "
                    f"{limits.GRAPHQL_TEXT >> 20} MiB of text. Ask for smaller pages, or fewer fields."
                )
                raise Refusal(Code.LIMIT_EXCEEDED, message)
            self._charge(owed)
        except Refusal as refusal:
            message = refusal.message
            if self.operation.operation is OperationType.MUTATION:
                message += " Only the answer was refused: a command that was carried out stands."
            return GraphQLError(message, path=path.as_list(), original_error=refusal)
        return None

    def _charge(self, cost: int) -> None:
        self.context_value.referee.costly_reads.charge(cost)
