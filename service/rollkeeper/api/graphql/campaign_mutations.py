"""Making a campaign, and changing its people, its library and its encounters."""

from typing import Any

import strawberry

from rollkeeper.api.graphql.campaigns import Campaign, Person, person_of
from rollkeeper.api.graphql.context import Context
from rollkeeper.api.graphql.derive import input_fields, output_type
from rollkeeper.api.graphql.encounters import Encounter
from rollkeeper.api.graphql.library import KIND
from rollkeeper.api.graphql.mutating import ENCOUNTER, Fields, mutation
from rollkeeper.api.graphql.payloads import Done, UserError
from rollkeeper.base.model import Json, Label, Model, Name
from rollkeeper.base.reading import read
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee import SLOW_QUESTION, Member, NewCampaign, Stocked, Upload
from rollkeeper.rules.library.entries import EntryKind

_CAMPAIGN: Fields = {
    "campaignId": (strawberry.ID | None, "For a client key: the campaign. A link names its own.")
}
_PERSON: Fields = _CAMPAIGN | {"name": (str, "What they are called.")}


class _Named(Model):
    name: Name | None = None
    title: Label | None = None


@strawberry.type(description="What became of a request about a campaign.")
class CampaignPayload:
    user_errors: list[UserError] = strawberry.field(description="Empty, unless it was refused.")
    campaign: Campaign | None = strawberry.field(default=None, description="The campaign.")
    link: str | None = strawberry.field(default=None, description="Its founder's `rkp_` token.")


@strawberry.type(description="What became of a request about one of a campaign's people.")
class PersonPayload:
    user_errors: list[UserError] = strawberry.field(description="Empty, unless it was refused.")
    person: Person | None = strawberry.field(default=None, description="They, with any new link.")


@strawberry.type(description="What became of a request to fill a library.")
class LibraryPayload:
    user_errors: list[UserError] = strawberry.field(description="Empty, unless it was refused.")
    stocked: Any = strawberry.field(
        default=None, description="What went in.", graphql_type=output_type(Stocked) | None
    )


@strawberry.type(description="What became of a request for the next encounter.")
class NextEncounterPayload:
    user_errors: list[UserError] = strawberry.field(description="Empty, unless it was refused.")
    encounter: Encounter | None = strawberry.field(default=None, description="The new one.")
    left_behind: list[str] = strawberry.field(
        default_factory=list, description="What could not be carried, in words."
    )


async def _member(context: Context, given: Json) -> Member:
    # Each may write to every table of the campaign, or read all of its library.
    member = await context.referee.campaign(context.caller(), given.get("campaignId"))
    context.referee.costly_reads.charge(SLOW_QUESTION)
    return member


def _checked(given: Json, field: str) -> str:
    return str(getattr(read(_Named, {field: given[field]}), field))


async def _create(context: Context, given: Json) -> CampaignPayload:
    member, link = await context.referee.create_campaign(read(NewCampaign, given), context.bearer)
    return CampaignPayload(user_errors=[], campaign=Campaign(member=member), link=link)


async def _retitle(context: Context, given: Json) -> Done:
    await (await _member(context, given)).retitle(_checked(given, "title"))
    return Done(user_errors=[])


async def _delete(context: Context, given: Json) -> Done:
    await (await _member(context, given)).delete()
    return Done(user_errors=[])


async def _add_person(context: Context, given: Json) -> PersonPayload:
    added = await context.referee.add_person(
        await _member(context, given), _checked(given, "name"), given.get("gm", False)
    )
    return PersonPayload(user_errors=[], person=person_of(*added))


async def _replace_link(context: Context, given: Json) -> PersonPayload:
    replaced = await context.referee.replace_link(await _member(context, given), _checked(given, "name"))
    return PersonPayload(user_errors=[], person=person_of(*replaced))


async def _revoke_person(context: Context, given: Json) -> PersonPayload:
    revoked = await context.referee.revoke_person(await _member(context, given), _checked(given, "name"))
    return PersonPayload(user_errors=[], person=person_of(revoked, None))


async def _move(context: Context, given: Json) -> Done:
    await context.referee.move_into(await _member(context, given), given["encounterId"], given.get("token"))
    return Done(user_errors=[])


async def _next(context: Context, given: Json) -> NextEncounterPayload:
    title = _checked(given, "title") if "title" in given else None
    reader, left = await context.referee.next_encounter(given["encounterId"], title, context.bearer)
    return NextEncounterPayload(user_errors=[], encounter=Encounter(reader=reader), left_behind=left)


async def _add_to_library(context: Context, given: Json) -> LibraryPayload:
    upload = read(Upload, {"files": given["files"]})
    return LibraryPayload(
        user_errors=[], stocked=await context.referee.stock_library(await _member(context, given), upload)
    )


async def _keep_in_library(context: Context, given: Json) -> LibraryPayload:
    reader = await context.referee.read(
        given["encounterId"], context.caller(given.get("asSeat"), given.get("asUser"))
    )
    context.referee.costly_reads.charge(SLOW_QUESTION)
    return LibraryPayload(
        user_errors=[],
        stocked=await context.referee.keep_in_library(reader, given["combatant"], given.get("only")),
    )


async def _remove_from_library(context: Context, given: Json) -> Done:
    if ("name" in given) == given.get("all", False):
        raise Refusal(Code.INVALID_INPUT, "Give either `name` or `all`.", "name")
    name, kind = _checked(given, "name") if "name" in given else None, given.get("kind")
    await context.referee.remove_from_library(await _member(context, given), name, kind and EntryKind(kind))
    return Done(user_errors=[])


CAMPAIGN_MUTATIONS = (
    mutation(
        "createCampaign",
        "Make a campaign. The payload's `link` is its founder's.",
        input_fields(NewCampaign),
        CampaignPayload,
        _create,
    ),
    mutation(
        "retitleCampaign",
        "Rename a campaign.",
        _CAMPAIGN | {"title": (str, "Its new title.")},
        Done,
        _retitle,
    ),
    mutation(
        "deleteCampaign",
        "For its founder: delete a campaign that has no encounters left.",
        _CAMPAIGN,
        Done,
        _delete,
    ),
    mutation(
        "addPerson",
        "Give someone a link, and a seat at each table that is in play. A repeat adds nobody.",
        _PERSON | {"gm": (bool | None, "Whether they are a GM. Default: `false`.")},
        PersonPayload,
        _add_person,
    ),
    mutation(
        "replaceLink",
        "Give someone a new link. The old one stops working.",
        _PERSON,
        PersonPayload,
        _replace_link,
    ),
    mutation(
        "revokePerson", "Stop someone's link, and revoke their seats.", _PERSON, PersonPayload, _revoke_person
    ),
    mutation(
        "moveEncounter",
        "Move an encounter into a campaign. Each seat becomes a person's, and its token goes on working.",
        _CAMPAIGN | ENCOUNTER | {"token": (str | None, "The token of its founder's seat.")},
        Done,
        _move,
    ),
    mutation(
        "nextEncounter",
        "Open a campaign's next encounter, with this one's party, seats, house rules, webhooks and witness.",
        ENCOUNTER | {"title": (str | None, "What the new one is called.")},
        NextEncounterPayload,
        _next,
    ),
    mutation(
        "addToLibrary",
        "Fill a library from files. REST takes larger ones.",
        _CAMPAIGN | input_fields(Upload),
        LibraryPayload,
        _add_to_library,
    ),
    mutation(
        "keepInLibrary",
        "For a GM: put a combatant's sheet, and each thing on it, in the campaign's library.",
        ENCOUNTER
        | {
            "combatant": (str, "Whose."),
            "only": (str | None, "Only the thing, or the sheet, of this name."),
            "asSeat": (str | None, "For a client key: the seat, by name."),
            "asUser": (str | None, "For a client key: the seat, by its external id."),
        },
        LibraryPayload,
        _keep_in_library,
    ),
    mutation(
        "removeFromLibrary",
        "Take entries out of a library. No ledger is changed.",
        _CAMPAIGN
        | {
            "name": (str | None, "What they are called."),
            "all": (bool | None, "In place of `name`: whatever they are called."),
            "kind": (KIND | None, "Only those of this kind."),
        },
        Done,
        _remove_from_library,
    ),
)
