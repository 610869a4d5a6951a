"""Answering a field by a plan: nested functions, made once for an operation, that only read and copy.

Most of an answer is plain fields, which take no arguments and wait for nothing. A plan answers those without
the path, the info and the wrappers that graphql-core and Strawberry make for each value. It gives up at any
other field, and at any error. The executor then answers as usual, since a plain field is safe to read twice.
"""

import inspect
from collections.abc import Callable, Collection
from functools import cache
from operator import attrgetter
from time import monotonic, thread_time
from typing import Any, NamedTuple

import graphql
from graphql import GraphQLObjectType, GraphQLSchema
from strawberry.schema.schema_converter import GraphQLCoreConverter

# A plan cannot pause, so it gives up after this long by the clock and as long again by CPU time.
_LONGEST_SECONDS = 0.005

_Step = Callable[[Any], Any]
# The id of a field's details, which the executor keeps while the operation lasts, and the type of its items.
_Key = tuple[int, Any]
# The executor's `collect_subfields`, which applies fragments and directives.
_Collect = Callable[[GraphQLObjectType, Any], Any]


class Planned(NamedTuple):
    value: Any
    # What lies within it, as the executor counts.
    values: int
    characters: int


class _GiveUp(Exception):
    pass


class Plans:
    def __init__(self, schema: GraphQLSchema, collect: _Collect) -> None:
        self._schema, self._collect = schema, collect
        self._made: dict[_Key, _Step] = {}
        # To try these again within one answer would only waste time.
        self._given_up: set[_Key] = set()
        self._look_at = 0.0
        self._deadline: float | None = None
        self._values = self._characters = 0

    def begin_another_answer(self) -> None:
        self._given_up.clear()

    def field(self, parent: GraphQLObjectType, details: Any, source: Any) -> Planned | None:
        """None if the executor must answer this field itself."""
        return self._run((id(details), None), lambda: self._field(parent, details), source)

    def items(self, kind: Any, details: Any, items: list[Any]) -> Planned | None:
        """The same for a list that a field which is not plain has given."""
        return self._run((id(details), kind), lambda: self._list(self._completer(kind, details)), items)

    def _run(self, key: _Key, make: Callable[[], _Step], given: Any) -> Planned | None:
        if key in self._given_up:
            return None
        self._deadline, self._look_at = None, monotonic() + _LONGEST_SECONDS
        self._values = self._characters = 0
        try:
            if (step := self._made.get(key)) is None:
                step = self._made[key] = make()
            value = step(given)
            return Planned(
                value, self._values, self._characters + (len(value) if isinstance(value, str) else 0)
            )
        except Exception:
            self._given_up.add(key)
            return None

    def _field(self, parent: GraphQLObjectType, details: Any) -> _Step:
        name = details[0].node.name.value
        if name == "__typename":
            return lambda _: parent.name
        if scalar := _scalar_field(parent, name):
            return scalar
        if (read := _reader(parent, name)) is None:
            raise _GiveUp
        complete = self._completer(parent.fields[name].type, details)
        return lambda source: complete(read(source))

    def _completer(self, kind: Any, details: Any) -> _Step:
        inner: Any = graphql.get_nullable_type(kind)
        if graphql.is_list_type(inner):
            complete = self._list(self._completer(inner.of_type, details))
        else:
            complete = (
                inner.coerce_output_value if graphql.is_leaf_type(inner) else self._object(inner, details)
            )
        return lambda value: _null_of(kind) if value is None else complete(value)

    def _list(self, complete_item: _Step) -> _Step:
        def complete(items: Any) -> list[Any]:
            if not isinstance(items, list | tuple):
                raise _GiveUp
            answer = [complete_item(item) for item in items]
            self._count(answer)
            return answer

        return complete

    def _object(self, kind: Any, details: Any) -> _Step:
        resolve_type = getattr(kind, "resolve_type", None)
        # Each is made when a value of its type is first met: an event has over a hundred types.
        by_type: dict[str, list[tuple[str, _Step]]] = {}

        def complete(value: Any) -> dict[str, Any]:
            name = resolve_type(value, None, kind) if resolve_type else kind.name
            if (steps := by_type.get(name)) is None:
                met: Any = self._schema.type_map[name]
                if met is not kind and not self._schema.is_sub_type(kind, met):
                    raise _GiveUp
                fields = self._collect(met, details).grouped_field_set
                steps = by_type[name] = [(key, self._field(met, each)) for key, each in fields.items()]
            answer = {}
            for key, step in steps:
                if monotonic() > self._look_at:
                    self._require_time()
                answer[key] = step(value)
            self._count(answer.values())
            return answer

        return complete

    def _count(self, values: Collection[Any]) -> None:
        self._values += len(values)
        for value in values:
            if isinstance(value, str):
                self._characters += len(value)

    def _require_time(self) -> None:
        """By the clock alone, a busy machine would do its work twice. CPU time is too slow to read always."""
        spent = thread_time()
        self._deadline = self._deadline or spent + _LONGEST_SECONDS
        if (left := self._deadline - spent) < 0:
            raise _GiveUp
        self._look_at = monotonic() + left


def _null_of(kind: Any) -> None:
    if graphql.is_non_null_type(kind):
        raise _GiveUp


@cache
def _scalar_field(parent: GraphQLObjectType, name: str) -> _Step | None:
    """Its step is the same in every operation."""
    kind = parent.fields[name].type
    inner: Any = graphql.get_nullable_type(kind)
    if not graphql.is_leaf_type(inner) or (read := _reader(parent, name)) is None:
        return None
    coerce = inner.coerce_output_value
    return lambda source: _null_of(kind) if (value := read(source)) is None else coerce(value)


@cache
def _reader(parent: GraphQLObjectType, name: str) -> _Step | None:
    """A function of the parent alone, if the field is plain."""
    if (field := parent.fields[name].extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)) is None:
        return None
    if field.base_resolver is None:
        return attrgetter(field.python_name)
    function: _Step = field.base_resolver.wrapped_func
    takes = list(inspect.signature(function).parameters)
    return function if takes in (["self"], ["root"]) and not field.is_async else None
