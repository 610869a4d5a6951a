"""What every resolver is handed."""

from dataclasses import dataclass, field
from typing import Annotated, Any

import strawberry
from starlette.requests import HTTPConnection

from rollkeeper.api.addresses import local_port
from rollkeeper.api.callers import bearer_in, caller_of
from rollkeeper.api.graphql.sharing import SharedAnswers
from rollkeeper.referee import Caller, Referee


@dataclass
class Context:
    referee: Referee
    authorization: str | None
    shared: SharedAnswers = field(default_factory=SharedAnswers)
    # A browser cannot set a WebSocket's headers, so the `connection_init` payload may stand in for them.
    connection_params: dict[str, Any] = field(default_factory=dict)
    connection: HTTPConnection | None = None

    @property
    def local_port(self) -> int | None:
        return local_port(self.connection) if self.connection else None

    @property
    def bearer(self) -> str | None:
        given = self.connection_params.get("Authorization") or self.connection_params.get("authorization")
        return bearer_in(self.authorization if given is None else str(given))

    def caller(self, as_seat: str | None = None, as_user: str | None = None) -> Caller:
        return caller_of(self.bearer, as_seat, as_user)


Info = strawberry.Info[Context, None]


def about(description: str, kind: Any = None) -> Any:
    """An argument's description, and its type where that is derived."""
    return strawberry.argument(description=description, graphql_type=kind)


EncounterId = Annotated[strawberry.ID, about("The encounter's id.")]
AsSeat = Annotated[
    str | None, about("For a client key: the seat to read as, by name. Else it is a spectator.")
]
AsUser = Annotated[str | None, about("For a client key: the seat to read as, by its external id.")]
