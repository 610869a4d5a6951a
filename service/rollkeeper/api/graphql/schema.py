"""The schema, and what becomes of errors in it."""

import logging

import strawberry
from graphql import GraphQLError
from strawberry.schema.config import StrawberryConfig
from strawberry.types import ExecutionContext

from rollkeeper.api.graphql.derive import output_type
from rollkeeper.api.graphql.documents import PreparedDocuments
from rollkeeper.api.graphql.mutations import Mutation
from rollkeeper.api.graphql.queries import Query
from rollkeeper.api.graphql.scalars import SCALARS
from rollkeeper.api.graphql.subscriptions import Subscription
from rollkeeper.refusal import Code, Refusal
from rollkeeper.rules.registry import RULESETS
from rollkeeper.table.catalogue import catalogue

log = logging.getLogger(__name__)


class _Schema(strawberry.Schema):
    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        """Give every error a code. A fault's own message could hold anything, so only the log gets it."""
        for error in errors:
            cause = error.original_error
            while isinstance(cause, GraphQLError):
                cause = cause.original_error
            if isinstance(cause, Refusal):
                error.extensions = {key: value for key, value in cause.as_json().items() if key != "message"}
            elif cause is None or type(cause).__module__.startswith("strawberry"):
                error.extensions = {"code": Code.INVALID_INPUT} | (error.extensions or {})
            else:
                log.error("A GraphQL request failed", exc_info=cause)
                error.message = "The server failed at this. Its log says why."
                error.extensions = {"code": Code.INTERNAL}


schema = _Schema(
    Query,
    Mutation,
    Subscription,
    types=[
        output_type(model)
        for model in dict.fromkeys(m for r in RULESETS for m in (r.state_view, *catalogue(r).events.values()))
    ],
    extensions=[PreparedDocuments],
    config=StrawberryConfig(scalar_map=SCALARS),
)
