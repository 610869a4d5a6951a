"""The schema, and what becomes of errors in it."""

import logging
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from typing import Any

import strawberry
from graphql import GraphQLError, GraphQLObjectType
from strawberry.exceptions import MissingQueryError
from strawberry.schema.config import StrawberryConfig
from strawberry.schema.exceptions import CannotGetOperationTypeError, InvalidOperationTypeError
from strawberry.types import ExecutionContext, ExecutionResult, get_object_definition
from strawberry.types.execution import PreExecutionError
from strawberry.types.graphql import OperationType

from rollkeeper.api.graphql.audit import Witnessing
from rollkeeper.api.graphql.derive import output_type
from rollkeeper.api.graphql.documents import PreparedDocuments
from rollkeeper.api.graphql.execution import BoundedExecutor
from rollkeeper.api.graphql.mutations import Mutation
from rollkeeper.api.graphql.queries import Query
from rollkeeper.api.graphql.scalars import SCALARS
from rollkeeper.api.graphql.setting_up import SettingUp
from rollkeeper.api.graphql.subscriptions import Subscription
from rollkeeper.api.observing import note_refusal
from rollkeeper.api.problems import FAILED
from rollkeeper.base.refusal import Code, Refusal, without_tokens
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.registry import newest_rulesets

log = logging.getLogger(__name__)

_LONGEST_MESSAGE = 1_000
_MISADDRESSED = (MissingQueryError, CannotGetOperationTypeError, InvalidOperationTypeError)


class _Schema(strawberry.Schema):
    async def execute(
        self, *arguments: Any, allowed_operation_types: Iterable[OperationType] | None = None, **named: Any
    ) -> ExecutionResult:
        """One answer, which a subscription does not have."""
        allowed = set(allowed_operation_types or OperationType) - {OperationType.SUBSCRIPTION}
        return await super().execute(*arguments, allowed_operation_types=allowed, **named)  # type: ignore[misc]

    async def stream(self, *arguments: Any, **named: Any) -> AsyncGenerator[Any, None]:
        """Strawberry lets an error from parsing escape a stream, though `execute` reports it."""
        results = await super().stream(*arguments, **named)

        async def reported() -> AsyncGenerator[Any, None]:
            try:
                async with aclosing(results):
                    async for result in results:
                        yield result
            except Exception as error:
                known = isinstance(error, GraphQLError)
                errors: list[Any] = [error if known else GraphQLError(FAILED, original_error=error)]
                self.process_errors(errors)
                yield PreExecutionError(data=None, errors=errors)

        return reported()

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
            elif cause is None or isinstance(cause, _MISADDRESSED) or (error.nodes and not error.path):
                error.message = _clipped(without_tokens(error.message))
                error.extensions = {"code": Code.INVALID_INPUT} | (error.extensions or {})
            else:
                log.error("A GraphQL request failed", exc_info=cause)
                error.message, error.extensions = FAILED, {"code": Code.INTERNAL}
            note_refusal(error.extensions["code"])


def _clipped(message: str) -> str:
    """graphql-core quotes a literal whole, however long."""
    return message if len(message) <= _LONGEST_MESSAGE else f"{message[:_LONGEST_MESSAGE]}..."


schema = _Schema(
    strawberry.type(
        type("Query", (Query, SettingUp, Witnessing), {}),
        description=get_object_definition(Query, strict=True).description,
    ),
    Mutation,
    Subscription,
    types=[
        output_type(model)
        for model in dict.fromkeys(
            m for r in newest_rulesets() for m in (r.state_view, *catalogue(r).events.values())
        )
    ],
    extensions=[PreparedDocuments],
    execution_context_class=BoundedExecutor,
    config=StrawberryConfig(scalar_map=SCALARS),
)
for _kind in schema._schema.type_map.values():
    if isinstance(_kind, GraphQLObjectType):
        # Values are models, not instances of their Strawberry types. Each interface names their type.
        _kind.is_type_of = None
