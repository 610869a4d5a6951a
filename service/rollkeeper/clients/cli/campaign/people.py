"""`invite`, `people`, `replace` and `revoke`."""

from typing import Annotated

import typer

from rollkeeper.base.model import Json
from rollkeeper.clients.cli.campaign.shared import WhichCampaign, address_of, joined
from rollkeeper.clients.cli.output import AsJson, print_result
from rollkeeper.clients.cli.table.memory import recall, remember_campaign
from rollkeeper.clients.client.campaign import PERSON, Campaign

Who = Annotated[str, typer.Argument(help="What they are called.")]


def invite(
    name: Who,
    gm: Annotated[bool, typer.Option("--gm", help="Let them see and do all that a GM can.")] = False,
    which: WhichCampaign = None,
    as_json: AsJson = False,
) -> None:
    """Print someone's link, which opens their seat at every table. `assignSeat` gives them a character."""
    with joined(which, as_json) as campaign:
        person = _changed(campaign, "addPerson", {"name": name, "gm": gm})
    print_result(
        as_json, person, person["link"] or "They have their link.", f"Send this to {person['name']} alone:"
    )


def people(
    links: Annotated[bool, typer.Option("--links", help="Show the links that you may see.")] = False,
    which: WhichCampaign = None,
    as_json: AsJson = False,
) -> None:
    """List the campaign's people."""
    with joined(which, as_json) as campaign:
        everyone = [
            _addressed(campaign, each, links) for each in campaign.ask(f"people {{ {PERSON} }}")["people"]
        ]
    lines = (
        "  ".join(
            filter(None, (each["name"], each["gm"] and "(GM)", each["revoked"] and "(revoked)", each["link"]))
        )
        for each in everyone
    )
    print_result(as_json, {"people": everyone}, "\n".join(lines))


def replace(name: Who, which: WhichCampaign = None, as_json: AsJson = False) -> None:
    """Give someone a new link. The old one stops working."""
    with joined(which, as_json) as campaign:
        person, own = _changed(campaign, "replaceLink", {"name": name}), recall().find_campaign(which)
        if person["name"] == own.person:
            remember_campaign(own.but(link=person["link"].partition("#")[2]))
    print_result(as_json, person, person["link"], f"The new link of {person['name']}:")


def revoke(name: Who, which: WhichCampaign = None, as_json: AsJson = False) -> None:
    """Stop someone's link, and revoke their seats. `replace` brings them back."""
    with joined(which, as_json) as campaign:
        person = _changed(campaign, "revokePerson", {"name": name})
    print_result(as_json, person, f"Revoked {person['name']}.")


def _changed(campaign: Campaign, mutation: str, given: Json) -> Json:
    return _addressed(campaign, campaign.change(mutation, given, f"person {{ {PERSON} }}")["person"], True)


def _addressed(campaign: Campaign, person: Json, shown: bool) -> Json:
    return person | {"link": address_of(campaign, person["link"]) if shown and person["link"] else None}
