"""Explanations and fairness reports."""

from typing import Any

import strawberry

from rollkeeper import referee
from rollkeeper.api.graphql.context import EncounterId, Info
from rollkeeper.api.graphql.derive import enum_type, output_type
from rollkeeper.api.graphql.entries import Entry, entries_of
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.fairness import Fairness
from rollkeeper.ledger.report import Grade, Problem, Verdict
from rollkeeper.referee import EntryView, explanation_text, rules_applied
from rollkeeper.views.words.audit import fairness_text


@strawberry.type(description="One entry, explained and checked. The check is the server's word.")
class Explanation:
    found: strawberry.Private[referee.Explanation]

    @strawberry.field(description="The result of the check.", graphql_type=enum_type(Verdict))
    def verdict(self) -> Verdict:
        return self.found.verdict

    @strawberry.field(
        description="What is wrong with the receipt or the ledger.", graphql_type=output_type(Problem) | None
    )
    def problem(self) -> Any:
        return self.found.problem

    @strawberry.field(description="The entry. Null if the receipt is not for one in this ledger.")
    def entry(self) -> Entry | None:
        return Entry(view=EntryView(self.found.reader, self.found.entry)) if self.found.entry else None

    @strawberry.field(
        description="The grade of its dice, if it rolled.", graphql_type=enum_type(Grade) | None
    )
    def grade(self) -> Grade | None:
        return self.found.grade

    @strawberry.field(description="The seats whose cuts earned that grade.")
    def cut_by(self) -> list[str]:
        return list(self.found.cut_by)

    @strawberry.field(description="The rules that it applied, in words.")
    def rules(self) -> list[str]:
        return rules_applied(self.found)

    @strawberry.field(description="The later entries that undo, replace, correct, dispute or reveal it.")
    def later(self) -> list[Entry]:
        return entries_of(self.found.reader, self.found.later)

    @strawberry.field(description="All of this as plain text, a line to a point.")
    def text(self) -> str:
        return explanation_text(self.found)


@strawberry.type(description="Whether the dice have been fair, as far as counting can say.")
class FairnessReport:
    counts: Any = strawberry.field(description="The figures.", graphql_type=output_type(Fairness))
    secret: bool = strawberry.field(description="Whether it counts dice that the players cannot see.")

    @strawberry.field(description="The figures in plain words.")
    def text(self) -> str:
        mark = " This counts secret rolls, which the players cannot see." if self.secret else ""
        return fairness_text(self.counts) + mark


@strawberry.type
class Witnessing:
    @strawberry.field(
        description="What this server has seen of an encounter as its witness. Null if it is not that.",
        graphql_type=output_type(referee.Testimony) | None,
    )
    async def testimony(self, info: Info, id: EncounterId) -> Any:  # noqa: A002
        try:
            return await info.context.referee.testimony(id)
        except Refusal as refusal:
            if refusal.code is not Code.UNKNOWN_ENCOUNTER:
                raise
            return None
