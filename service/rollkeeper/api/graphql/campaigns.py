"""A campaign, and all that can be asked about it."""

from typing import Annotated, Any

import strawberry

from rollkeeper.api.graphql.context import Info, about
from rollkeeper.api.graphql.encounters import Encounter
from rollkeeper.api.graphql.library import ITEMS, First, Kinds, Search
from rollkeeper.base import limits
from rollkeeper.referee import Member


@strawberry.type(description="Someone in a campaign, who has a seat at each of its tables.")
class Person:
    name: str = strawberry.field(description="What they are called.")
    gm: bool = strawberry.field(description="Whether they are a GM.")
    revoked: bool = strawberry.field(description="Whether their link has been stopped.")
    link: str | None = strawberry.field(
        description="Their `rkp_` token. A GM is shown the players', and the founder everyone's."
    )


@strawberry.type(description="People, a library and encounters, as one of those people may see them.")
class Campaign:
    member: strawberry.Private[Member]

    @strawberry.field(description="Its id.")
    def id(self) -> strawberry.ID:
        return strawberry.ID(self.member.campaign.id)

    @strawberry.field(description="What it is called.")
    def title(self) -> str:
        return self.member.campaign.title

    @strawberry.field(description="The name of its system.")
    def ruleset(self) -> str:
        return self.member.campaign.ruleset

    @strawberry.field(description="Whose link was sent. Null for a client key.")
    def viewer(self) -> Person | None:
        own = self.member.identity.person
        return None if own is None else person_of(own, self.member.link_of(own))

    @strawberry.field(description="Its people, the founder first.")
    def people(self) -> list[Person]:
        return [person_of(each, self.member.link_of(each)) for each in self.member.campaign.people]

    @strawberry.field(
        description="Its encounters: those that wait on the viewer first, and then the overdue."
    )
    async def encounters(
        self,
        past: Annotated[bool, about("Those whose party has moved on, in place of those in play.")] = False,
    ) -> list[Encounter]:
        return [Encounter(reader=reader) for reader in await self.member.encounters(past)]

    @strawberry.field(description="For a GM: what its library holds.", graphql_type=ITEMS)
    async def library(
        self, info: Info, search: Search = "", kinds: Kinds = None, first: First = limits.PAGE
    ) -> Any:
        return await info.context.referee.search_library(self.member, search, kinds or (), first)


def person_of(person: Any, link: str | None) -> Person:
    return Person(name=person.name, gm=person.gm, revoked=person.revoked, link=link)
