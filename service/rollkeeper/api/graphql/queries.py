"""The root of all reading."""

from typing import Annotated, Any

import strawberry

from rollkeeper.api.contract.systems import file_schema, sample, sheet_schema
from rollkeeper.api.graphql.audit import Explanation
from rollkeeper.api.graphql.campaigns import Campaign
from rollkeeper.api.graphql.context import AsSeat, AsUser, EncounterId, Info, about
from rollkeeper.api.graphql.derive import output_type
from rollkeeper.api.graphql.encounters import Encounter, EncounterConnection
from rollkeeper.api.graphql.entries import PageInfo
from rollkeeper.api.graphql.imports import ImportedCombatant, ImportedSheets, text_or_bytes
from rollkeeper.api.graphql.resolving import Resolution
from rollkeeper.api.graphql.webhooks import Webhook
from rollkeeper.base import limits
from rollkeeper.base.reading import read
from rollkeeper.referee import SheetParams
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.registry import newest_rulesets
from rollkeeper.views.odds.notation import NotationOdds


@strawberry.type(name="Ruleset", description="A system that this server referees.")
class RulesetInfo:
    id: str = strawberry.field(description="Its name and the version that new encounters get.")
    name: str = strawberry.field(description="What an encounter file calls it.")
    title: str = strawberry.field(description="What people call it.")
    commands: list[str] = strawberry.field(description="The keys of its commands: an entry's `kind` is one.")
    stats: list[str] = strawberry.field(description="What a modifier's `stat` may be.")
    attack_kinds: list[str] = strawberry.field(description="What a modifier's `only` may be.")
    ruleset: strawberry.Private[Ruleset]

    @strawberry.field(description="The JSON Schema of its encounter files, as JSON text.")
    def schema(self) -> str:
        return file_schema(self.ruleset)

    @strawberry.field(description="The JSON Schema of one of its sheets, as JSON text.")
    def sheet_schema(self) -> str:
        return sheet_schema(self.ruleset)

    @strawberry.field(description="An encounter file to try it with, as JSON text, if it has one.")
    def sample(self) -> str | None:
        return sample(self.ruleset)


@strawberry.type(description="Reading. A refusal is an error whose `extensions.code` is an `ErrorCode`.")
class Query:
    @strawberry.field(description="An encounter, as the caller's seat sees it, or else as a spectator does.")
    async def encounter(
        self,
        info: Info,
        id: EncounterId,  # noqa: A002
        as_seat: AsSeat = None,
        as_user: AsUser = None,
    ) -> Encounter | None:
        caller = info.context.caller(as_seat, as_user)
        return Encounter(reader=await info.context.referee.read(id, caller))

    @strawberry.field(description="For a client key: its encounter with this external id, if it has one.")
    async def encounter_by_external_id(
        self,
        info: Info,
        external_id: Annotated[str, about("What it was created with.")],
        as_seat: AsSeat = None,
        as_user: AsUser = None,
    ) -> Encounter | None:
        caller = info.context.caller(as_seat, as_user)
        reader = await info.context.referee.read_by_external_id(caller, external_id)
        return Encounter(reader=reader) if reader else None

    @strawberry.field(
        description="For a client key: the encounters that it created, as a spectator sees them."
    )
    async def encounters(
        self,
        info: Info,
        first: Annotated[int, about("How many, up to 100.")] = limits.PAGE,
        after: Annotated[str | None, about("Only those after this cursor.")] = None,
    ) -> EncounterConnection | None:
        readers, more = await info.context.referee.client_encounters(
            info.context.caller(), after or "", first
        )
        page_info = PageInfo.of([reader.id for reader in readers], more)
        return EncounterConnection(
            nodes=[Encounter(reader=reader) for reader in readers], page_info=page_info
        )

    @strawberry.field(description="The campaign whose link was sent, or one that a client key made.")
    async def campaign(
        self,
        info: Info,
        id: Annotated[strawberry.ID | None, about("For a client key: the campaign's id.")] = None,  # noqa: A002
    ) -> Campaign | None:
        return Campaign(member=await info.context.referee.campaign(info.context.caller(), id))

    @strawberry.field(description="For a client key: the webhooks that follow all its encounters.")
    async def client_webhooks(self, info: Info) -> list[Webhook] | None:
        held = await info.context.referee.client_webhooks(info.context.caller())
        return list(map(Webhook.of, await held.all()))

    @strawberry.field(
        description="The entry behind a receipt, explained, or else what is wrong with the receipt."
    )
    async def explain_receipt(
        self,
        info: Info,
        receipt: Annotated[str, about("The receipt, or text that holds one.")],
        as_seat: AsSeat = None,
        as_user: AsUser = None,
    ) -> Explanation | None:
        referee, caller = info.context.referee, info.context.caller(as_seat, as_user)
        return Explanation(found=await referee.explain_receipt(receipt, caller))

    @strawberry.field(
        description="The exact odds of dice notation.", graphql_type=output_type(NotationOdds) | None
    )
    async def odds(self, info: Info, notation: Annotated[str, about("Such as `4d6kh3`.")]) -> Any:
        return await info.context.referee.notation_odds(notation)

    @strawberry.field(description="Read sheets from a forum post, CSV, JSON, YAML or a Foundry VTT actor.")
    async def import_sheets(
        self,
        info: Info,
        ruleset: Annotated[str, about("The system that they are for.")],
        text: Annotated[str | None, about("The sheets, as text.")] = None,
        base64: Annotated[str | None, about("Or else a file's bytes, in base 64.")] = None,
        side: Annotated[str | None, about("Everyone's side, whatever the sheets say.")] = None,
        npc: Annotated[bool | None, about("Whether they are NPCs, whatever the sheets say.")] = None,
        name: Annotated[str | None, about("The name of the one combatant, whatever the sheet says.")] = None,
    ) -> ImportedSheets | None:
        params = read(SheetParams, {"ruleset": ruleset, "side": side, "npc": npc, "name": name})
        found = await info.context.referee.read_sheets(text_or_bytes(text, base64), params)
        combatants = [ImportedCombatant(join=join) for join in found.combatants]
        return ImportedSheets(combatants=combatants, warnings=list(found.warnings))

    @strawberry.field(description="Play an encounter file's `steps` with the `dice` that they list.")
    async def resolve(
        self,
        info: Info,
        file: Annotated[str | None, about("The text of the file, in JSON or YAML.")] = None,
        base64: Annotated[str | None, about("Or else its bytes, in base 64.")] = None,
    ) -> Resolution | None:
        given = text_or_bytes(file, base64, "file")
        return Resolution(answer=await info.context.referee.resolve(given))

    @strawberry.field(description="The systems that this server referees.")
    def rulesets(self) -> list[RulesetInfo]:
        return [
            RulesetInfo(
                id=r.id,
                name=r.name,
                title=r.title,
                commands=list(catalogue(r).commands),
                stats=list(r.stats),
                attack_kinds=list(r.attack_kinds),
                ruleset=r,
            )
            for r in newest_rulesets()
        ]

    @strawberry.field(description="This host's public keys in hex, the one that signs new encounters first.")
    def keys(self, info: Info) -> list[str]:
        return list(info.context.referee.public_keys)
