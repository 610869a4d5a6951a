"""`new`, `use`, `table`, `next` and `move`: getting to a campaign, and to its tables."""

import re
from typing import Annotated

import typer

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.campaign.shared import WhichCampaign, address_of, joined
from rollkeeper.clients.cli.output import AsJson, print_result, refusals
from rollkeeper.clients.cli.table import opening
from rollkeeper.clients.cli.table.memory import (
    RememberedCampaign,
    recall,
    remember,
    remember_campaign,
    require_room,
)
from rollkeeper.clients.cli.table.shared import Format, MaxLength, Which, seated
from rollkeeper.clients.client.campaign import Campaign
from rollkeeper.clients.client.server import connected
from rollkeeper.ledger.entry import ENCOUNTER_ID

_ADDRESS = re.compile(rf"(https?://.*?)/c/({ENCOUNTER_ID})#(rkp_\w+)", re.ASCII)


def new(
    title: Annotated[str, typer.Argument(help="What it is called.")],
    ruleset: Annotated[str, typer.Option(help="The system that it is played in.")],
    name: Annotated[str, typer.Option(help="Your own name in it.")] = "GM",
    server: opening.ServerAddress = opening.DEFAULT_SERVER,
    client_key: opening.ClientKey = None,
    as_json: AsJson = False,
) -> None:
    """Make a campaign as its founder, and make it the one in use."""
    with refusals(as_json), connected(server) as host:
        require_room()
        campaign = Campaign.create(host, {"title": title, "ruleset": ruleset, "founder": name}, client_key)
        known, address = _remembered(campaign), address_of(campaign, campaign.token)
    note = (
        f"Now in {known['title']}. Keep this link to yourself, and somewhere safe. It opens all your tables:"
    )
    print_result(as_json, known | {"link": address}, address, note)


def use(
    campaign: Annotated[
        str, typer.Argument(help="Your link, or a remembered campaign's title or id. - asks for it.")
    ],
    as_json: AsJson = False,
) -> None:
    """Switch to a campaign. `rollkeeper table list` then shows its tables."""
    with refusals(as_json):
        typed = typer.prompt("Your link", hide_input=True, err=True) if campaign == "-" else campaign
        if link := _ADDRESS.fullmatch(typed.strip()):
            server, name, token = link.groups()
        else:
            old = recall().find_campaign(typed)
            server, name, token = old.server, old.id, old.link
        with connected(server) as host:
            known = _remembered(Campaign(host, name, token))
    print_result(as_json, known, f"Now in {known['title']}, as {known['person']}.")


def _remembered(campaign: Campaign) -> Json:
    """The server is asked first, so that a wrong link never takes the place of a right one."""
    about = campaign.ask("title ruleset viewer { name }")
    known = RememberedCampaign(
        server=campaign.server.address,
        id=campaign.id,
        title=about["title"],
        ruleset=about["ruleset"],
        person=about["viewer"]["name"],
        link=campaign.token,
    )
    remember_campaign(known)
    return known.model_dump(mode="json", exclude={"link"})


def table(
    files: opening.Files = None,
    title: opening.Title = None,
    private: opening.Private = False,
    side: opening.Side = None,
    npc: opening.Npc = None,
    written_in: Format = None,
    max_length: MaxLength = None,
    which: WhichCampaign = None,
    as_json: AsJson = False,
) -> None:
    """Open an encounter in the campaign, as `rollkeeper table new` does. Each of its people gets a seat."""
    with refusals(as_json):
        known = recall().find_campaign(which)
    opening.new(
        files,
        known.ruleset,
        title,
        private,
        side,
        npc,
        known.server,
        known.link,
        written_in,
        max_length,
        as_json,
    )


def next_(
    title: opening.Title = None,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Carry the party, the seats, the house rules and the webhooks from the table in use to a new one."""
    with seated(which, as_json) as (seat, old):
        campaign = seat.ask("custody { campaignId }")["custody"]["campaignId"]
        link = recall().find_campaign(campaign).link if campaign else seat.token
        given, fields = (
            {"encounterId": seat.encounter, "title": title},
            "encounter { id title viewerSeat } leftBehind",
        )
        reply = seat.server.mutate_named("nextEncounter", link, given, fields)
        opened = reply["encounter"]
        now = old.but(encounter=opened["id"], title=opened["title"], seat=opened["viewerSeat"], token=link)
        number = remember(now, use=True)
    text = "\n".join((*(f"Left behind: {each}" for each in reply["leftBehind"]), opening.now_at(now, number)))
    print_result(as_json, opening.described(now, number) | {"leftBehind": reply["leftBehind"]}, text)


def move(table: Which = None, which: WhichCampaign = None, as_json: AsJson = False) -> None:
    """Move the table in use into the campaign. Each of its seats becomes a person's."""
    with joined(which, as_json) as campaign:
        moved = recall().find(table)
        if moved.server != campaign.server.address:
            raise Refusal(Code.INVALID_INPUT, "That table is on another server than the campaign.", "table")
        campaign.change("moveEncounter", {"encounterId": moved.encounter, "token": moved.token})
    text = f"Moved {moved.title}. `rollkeeper campaign people --links` has everyone's link."
    print_result(as_json, {"moved": moved.encounter, "campaign": campaign.id}, text)
