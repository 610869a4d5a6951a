"""What the campaign's subcommands share: a remembered link."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from rollkeeper.clients.cli.output import refusals
from rollkeeper.clients.cli.table.memory import recall
from rollkeeper.clients.client.campaign import Campaign
from rollkeeper.clients.client.server import connected

WhichCampaign = Annotated[
    str | None,
    typer.Option("--campaign", envvar="ROLLKEEPER_CAMPAIGN", help="A remembered campaign, by title or id."),
]


@contextmanager
def joined(which: str | None, as_json: bool) -> Iterator[Campaign]:
    with refusals(as_json):
        known = recall().find_campaign(which)
        with connected(known.server) as server:
            yield Campaign(server, known.id, known.link)


def address_of(campaign: Campaign, link: str) -> str:
    """The link stands after the #, which a browser sends to no server."""
    return f"{campaign.server.address}/c/{campaign.id}#{link}"
