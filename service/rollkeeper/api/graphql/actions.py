"""An action, whose odds and parameters are worked out only if they are asked for."""

from collections.abc import Iterable, Iterator
from types import SimpleNamespace
from typing import Any

import strawberry
from graphql import FieldNode, FragmentSpreadNode

from rollkeeper.api.graphql.context import Info
from rollkeeper.api.graphql.derive import output_fields, output_type
from rollkeeper.api.naming import description_of
from rollkeeper.referee import Reader
from rollkeeper.views.odds.attack import AttackOdds
from rollkeeper.views.offers import shapes
from rollkeeper.views.offers.menu import OUTLINE, Detail, Offered, Wanted


def action_of(reader: Reader, offered: Offered) -> SimpleNamespace:
    more = {"up_front": offered.up_front, "asks_more": offered.asks_more, "unavailable": offered.unavailable}
    return SimpleNamespace(**vars(offered.action), **more, reader=reader, offered=offered)


def wanted_by(info: Info) -> Wanted:
    """What the field being resolved selects of its actions. It ignores `@skip`, and so may want more."""
    fragments = info._raw_info.fragments

    def within(nodes: Iterable[Any], seen: set[str]) -> Iterator[FieldNode]:
        for node in (inner for outer in nodes for inner in outer.selection_set.selections):
            if isinstance(node, FieldNode):
                yield node
            elif not isinstance(node, FragmentSpreadNode):
                yield from within([node], seen)
            elif node.name.value not in seen:
                seen.add(node.name.value)
                yield from within([fragments[node.name.value]], seen)

    fields = list(within(info._raw_info.field_nodes, set()))
    parameters = [field for field in fields if field.name.value == "parameters"]
    asked = {field.name.value for field in within(parameters, set())}
    detail = Detail.WHOLE if asked - OUTLINE - {"__typename"} else Detail.OUTLINE if asked else Detail.NONE
    names = {field.name.value for field in fields}
    return Wanted(detail, up_front="upFront" in names, asks_more="asksMore" in names)


def _odds(root: Any, info: Info) -> Any:
    # Whatever is awaited here is charged as a slow question.
    if not root.offered.attack:
        return None
    return info.context.referee.action_odds(root.reader, root.offered)


_ODDS = strawberry.field(
    _odds,
    description="With its parameters at their defaults. Null unless it is an attack whose odds can be told.",
    graphql_type=output_type(AttackOdds) | None,
)
_UP_FRONT = strawberry.field(
    name="upFront",
    description="Its main parameters, if a screen would draw them before it is chosen: if it is `primary`, "
    "or takes a zone, a point or dice. They cost far less than all the `parameters` of a menu.",
    graphql_type=list[output_type(shapes.Parameter)],  # type: ignore[misc]
)
_ASKS_MORE = strawberry.field(
    name="asksMore",
    description="Whether it has `parameters` besides those in `upFront`.",
    graphql_type=bool,
)
_UNAVAILABLE = strawberry.field(
    description="Why it cannot be sent now. Only `actions(unavailable: true)` lists such actions.",
    graphql_type=str | None,
)
_MORE = {"up_front": _UP_FRONT, "asks_more": _ASKS_MORE, "unavailable": _UNAVAILABLE, "odds": _ODDS}
Action: Any = strawberry.type(
    type("Action", (), output_fields(shapes.Action) | _MORE),
    description=description_of(shapes.Action),
)
