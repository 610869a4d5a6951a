"""An action, with odds that are worked out only if they are asked for."""

from types import SimpleNamespace
from typing import Any

import strawberry

from rollkeeper.api.graphql.context import Info
from rollkeeper.api.graphql.derive import output_fields, output_type
from rollkeeper.api.naming import description_of
from rollkeeper.referee import Reader
from rollkeeper.views.odds.attack import AttackOdds
from rollkeeper.views.offers import shapes
from rollkeeper.views.offers.menu import Offered


def action_of(reader: Reader, offered: Offered) -> SimpleNamespace:
    return SimpleNamespace(**vars(offered.action), reader=reader, offered=offered)


def _odds(root: Any, info: Info) -> Any:
    # Whatever is awaited here is charged as a slow question.
    if not root.offered.has_odds:
        return None
    return info.context.referee.action_odds(root.reader, root.offered, info.context.address)


_ODDS = strawberry.field(
    _odds,
    description="With its parameters at their defaults. Null unless it is an attack whose odds can be told.",
    graphql_type=output_type(AttackOdds) | None,
)
Action: Any = strawberry.type(
    type("Action", (), output_fields(shapes.Action) | {"odds": _ODDS}),
    description=description_of(shapes.Action),
)
