"""What `resolve` answers."""

from typing import Any

import orjson
import strawberry

from rollkeeper.api.graphql.derive import output_type
from rollkeeper.api.graphql.entries import EVENTS
from rollkeeper.api.graphql.payloads import UserError
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.rules.secrecy.views import StateView


@strawberry.type(description="One step of an encounter file, played.")
class ResolvedStep:
    played: strawberry.Private[Json]
    ruleset: strawberry.Private[Ruleset]

    @strawberry.field(description="What happened. Empty if the step was refused.", graphql_type=EVENTS)
    def events(self) -> list[Event]:
        stored = ({k: v for k, v in event.items() if k != "text"} for event in self.played.get("events", ()))
        return list(map(catalogue(self.ruleset).read_event, stored))

    @strawberry.field(description="Why the step was refused, if it was. It then changed nothing.")
    def refused(self) -> UserError | None:
        if not (why := self.played.get("refused")):
            return None
        return UserError(
            code=Code(why["code"]), message=why["message"], field=why.get("field"), retry_after=None
        )


@strawberry.type(description="An encounter file, played with the dice that it lists. Nothing is stored.")
class Resolution:
    answer: strawberry.Private[Json]

    @strawberry.field(description="Always false: the sender chose the dice, and no ledger holds the result.")
    def signed(self) -> bool:
        return bool(self.answer["signed"])

    @strawberry.field(description="The system and the version that played it.")
    def ruleset(self) -> str:
        return str(self.answer["ruleset"])

    @strawberry.field(description="One for each of the file's steps, in order.")
    def steps(self) -> list[ResolvedStep]:
        ruleset = find_ruleset(self.answer["ruleset"])
        return [ResolvedStep(played=step, ruleset=ruleset) for step in self.answer["steps"]]

    @strawberry.field(
        description="The state afterwards, as a GM sees it.", graphql_type=output_type(StateView)
    )
    def state(self) -> Any:
        return find_ruleset(self.answer["ruleset"]).state_view.model_validate(self.answer["state"])

    @strawberry.field(description="All of this as JSON text, as `rollkeeper resolve --json` prints it.")
    def json(self) -> str:
        return orjson.dumps(self.answer).decode()
