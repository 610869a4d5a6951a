"""Plain fields, read without the wrappers that Strawberry builds anew for each value of each request."""

import inspect
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from graphql import GraphQLObjectType, GraphQLSchema
from strawberry.schema.schema_converter import GraphQLCoreConverter
from strawberry.types.field import StrawberryField


def take_shortcuts(schema: GraphQLSchema) -> None:
    roots = (schema.query_type, schema.mutation_type, schema.subscription_type)
    for kind in schema.type_map.values():
        if isinstance(kind, GraphQLObjectType) and kind not in roots and not kind.name.startswith("__"):
            # Values are models, not instances of their Strawberry types. Each interface names their type.
            kind.is_type_of = None
            for field in kind.fields.values():
                if read := _reader(field.extensions[GraphQLCoreConverter.DEFINITION_BACKREF]):
                    field.resolve = _resolving(read)


def _reader(field: StrawberryField) -> Callable[[Any], Any] | None:
    """A function of the parent alone, if the field needs no more than that."""
    if field.base_resolver is None:
        return attrgetter(field.python_name)
    function = field.base_resolver.wrapped_func
    takes_only_its_parent = inspect.isfunction(function) and list(inspect.signature(function).parameters) in (
        ["self"],
        ["root"],
    )
    return function if takes_only_its_parent else None  # type: ignore[return-value]


def _resolving(read: Callable[[Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda parent, _: read(parent)
