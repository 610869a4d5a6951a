"""Parsing, measuring and validating a GraphQL document, once for all the requests that send it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import graphql
from cachetools import LRUCache, cached
from graphql import GraphQLError, GraphQLSchema, TokenKind
from graphql.language import ast
from strawberry.extensions import SchemaExtension
from strawberry.schema.validation_rules.maybe_null import MaybeNullValidationRule
from strawberry.schema.validation_rules.one_of import OneOfInputValidationRule

from rollkeeper.api.graphql.overlap import Overlap, TooMuchOverlap
from rollkeeper.base import limits
from rollkeeper.base.refusal import Code

_LONGEST_CACHED = 20_000
# Parsed, a token takes about 500 bytes.
_TOKENS_CACHED = 100_000
_RULES = (*graphql.specified_rules, MaybeNullValidationRule, OneOfInputValidationRule)
# Each error searches the schema for what may have been meant.
_MOST_ERRORS = 10

_Prepared = tuple[ast.DocumentNode, list[GraphQLError]]

# How many items a list is taken to hold, where no argument says.
_LIST = 10
# Within an event they nest deeply, and are seldom long.
_LIST_IN_AN_EVENT = 4
# Fields that read a whole ledger or keep a worker busy, and the next dearest, which go to Redis.
SLOW = dict.fromkeys(
    (
        "explain",
        "explainReceipt",
        "fileAsJson",
        "qrCode",
        "reviewSheets",
        "fairness",
        "odds",
        "choices",
        "actions",
        "action",
        "importSheets",
        "resolve",
    ),
    10_000,
)
_PRICES = (
    SLOW
    | dict.fromkeys(("ledger", "later", "post", "encounterByExternalId", "encounters", "library"), 200)
    # Introspection's lists are far longer than `_LIST`, and lead to one another.
    | {"__Schema.types": 70_000}
    | {
        f"__Type.{name}": 1_000
        for name in ("fields", "inputFields", "enumValues", "interfaces", "possibleTypes")
    }
    # Few of a list of actions are attacks, and only those have odds.
    | {"Action.odds": 1_000, "sections": 50}
    | {"state": 50, "Encounter.entry": 200, "Encounter.post": 5_000}
)


class _Size(NamedTuple):
    depth: int = 0
    aliases: int = 0
    cost: int = 0


class _OverLimit(GraphQLError):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"A GraphQL document is limited to {what}.", extensions={"code": Code.LIMIT_EXCEEDED}
        )


class PreparedDocuments(SchemaExtension):
    """Strawberry's own limiters build their rules for each request, which defeats its caches."""

    _errors: list[GraphQLError]

    def on_parse(self) -> Iterator[None]:
        context = self.execution_context
        query = context.query or ""
        prepare = _prepare_cached if len(query) <= _LONGEST_CACHED else _prepare
        document, self._errors = prepare(context.schema._schema, query)
        # Strawberry would run the first.
        operations = sum(isinstance(d, ast.OperationDefinitionNode) for d in document.definitions)
        if operations > 1 and not context.operation_name:
            raise GraphQLError("This document has several operations. Name one in `operationName`.")
        context.graphql_document = document
        yield

    def on_validate(self) -> Iterator[None]:
        self.execution_context.pre_execution_errors = list(self._errors)
        yield


def _prepare(schema: GraphQLSchema, query: str) -> _Prepared:
    try:
        document = graphql.parse(query, max_tokens=limits.GRAPHQL_TOKENS)
        _Measure(schema, document).require_within_limits()
        _require_quick_to_validate(document)
        return document, graphql.validate(schema, document, _RULES, _MOST_ERRORS)
    except RecursionError:
        raise _OverLimit(f"a depth of {limits.GRAPHQL_DEPTH}") from None
    except graphql.GraphQLSyntaxError as error:
        if f"{limits.GRAPHQL_TOKENS} tokens" in error.message:
            raise _OverLimit(f"{limits.GRAPHQL_TOKENS:,} tokens") from None
        if "nested too deeply" in error.message:
            raise _OverLimit(f"a depth of {limits.GRAPHQL_DEPTH}") from None
        raise


def _require_quick_to_validate(document: ast.DocumentNode) -> None:
    token = document.loc.start_token if document.loc else None
    while token:
        if token.kind is TokenKind.NAME and token.end - token.start > limits.GRAPHQL_NAME:
            raise _OverLimit(f"names of {limits.GRAPHQL_NAME} characters")
        token = token.next
    definitions = [d for d in document.definitions if isinstance(d, ast.ExecutableDefinitionNode)]
    overlap = Overlap({d.name.value: d for d in definitions if isinstance(d, ast.FragmentDefinitionNode)})
    try:
        for definition in definitions:
            overlap.add([definition.selection_set])
    except TooMuchOverlap:
        what = f"an overlap of {limits.GRAPHQL_OVERLAP:,}. Repeat its fields and fragments less"
        raise _OverLimit(what) from None


def _weight(prepared: _Prepared) -> int:
    document = prepared[0]
    query = document.loc.source.body if document.loc else ""
    # Comments are kept too, and are not among the tokens counted.
    return 50 + document.token_count + query.count("#") + len(query) // 100


# Bounded by the size of its documents, since anyone may send large ones.
_prepare_cached = cached(LRUCache(_TOKENS_CACHED, getsizeof=_weight))(_prepare)


class _Measure:
    """It runs before validation, which is the dearer, and so passes over whatever is not valid."""

    def __init__(self, schema: GraphQLSchema, document: ast.DocumentNode) -> None:
        self._schema = schema
        self._operations = [d for d in document.definitions if isinstance(d, ast.OperationDefinitionNode)]
        self._fragments = {
            d.name.value: d for d in document.definitions if isinstance(d, ast.FragmentDefinitionNode)
        }
        self._measured: dict[tuple[str, int], _Size] = {}

    def require_within_limits(self) -> None:
        for operation in self._operations:
            size = self._selections(
                operation.selection_set, self._schema.get_root_type(operation.operation), _LIST
            )
            if size.depth > limits.GRAPHQL_DEPTH:
                raise _OverLimit(f"a depth of {limits.GRAPHQL_DEPTH}")
            if size.aliases > limits.GRAPHQL_ALIASES:
                raise _OverLimit(f"{limits.GRAPHQL_ALIASES} aliases")
            if size.cost > limits.GRAPHQL_COST:
                raise _OverLimit(
                    f"a cost of {limits.GRAPHQL_COST:,}, and this costs {size.cost:,}. Ask for smaller pages"
                )

    def _selections(self, selections: ast.SelectionSetNode | None, parent: Any, page: int) -> _Size:
        depth = aliases = cost = 0
        # An object is of one type, so only the dearest type's fragments count.
        by_type: dict[str, int] = {}
        for node in selections.selections if selections else ():
            if isinstance(node, ast.FieldNode):
                size, on = self._field(node, parent, page), None
            else:
                size, on = self._fragment(node, parent, page)
            depth, aliases = max(depth, size.depth), aliases + size.aliases
            if graphql.is_object_type(on) and on is not parent:
                by_type[on.name] = by_type.get(on.name, 0) + size.cost
            else:
                cost += size.cost
        return _Size(depth, aliases, cost + max(by_type.values(), default=0))

    def _field(self, node: ast.FieldNode, parent: Any, page: int) -> _Size:
        name = node.name.value
        field = self._schema.get_field(parent, name) if hasattr(parent, "fields") else None
        kind = graphql.get_named_type(field.type) if field else None
        in_event = str(kind) == "Event" or (
            page == _LIST_IN_AN_EVENT and not str(parent).endswith("Connection")
        )
        usual = _LIST_IN_AN_EVENT if in_event else _LIST
        inner = self._selections(
            node.selection_set, kind, _page_size(node) if field and "first" in field.args else usual
        )
        is_list = field and graphql.is_list_type(graphql.get_nullable_type(field.type))
        # Most perks have one rule, and most weapons and items have none.
        many = page if is_list and str(kind) != "Rule" else 1
        price = _PRICES.get(f"{parent}.{name}") or _PRICES.get(name, 1)
        return _Size(inner.depth + 1, inner.aliases + bool(node.alias), price + many * inner.cost)

    def _fragment(self, node: Any, parent: Any, page: int) -> tuple[_Size, Any]:
        spread = isinstance(node, ast.FragmentSpreadNode)
        fragment = self._fragments.get(node.name.value) if spread else node
        if fragment is None:
            return _Size(), None
        on = self._schema.get_type(fragment.type_condition.name.value) if fragment.type_condition else parent
        if not spread:
            return self._selections(fragment.selection_set, on, page), on
        key = (node.name.value, page)
        if key not in self._measured:
            # Empty while it is being measured, so that a cycle ends, and validation names it.
            self._measured[key] = _Size()
            self._measured[key] = self._selections(fragment.selection_set, on, page)
        return self._measured[key], on


def _page_size(node: ast.FieldNode) -> int:
    for argument in node.arguments or ():
        if argument.name.value in ("first", "last") and isinstance(argument.value, ast.IntValueNode):
            return min(limits.PAGE, max(1, int(argument.value.value[:9])))
    return limits.PAGE
