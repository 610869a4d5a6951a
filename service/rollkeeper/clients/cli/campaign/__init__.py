"""`rollkeeper campaign`: an ordinary client of the API, as `rollkeeper table` is."""

import typer

from rollkeeper.clients.cli.campaign import library, opening, people

campaign = typer.Typer(
    no_args_is_help=True, help="Keep a campaign: its people, its library and its encounters."
)

campaign.command()(opening.new)
campaign.command()(opening.use)
campaign.command()(opening.table)
campaign.command("next")(opening.next_)
campaign.command()(opening.move)
campaign.command()(library.add)
campaign.command()(library.keep)
campaign.command()(library.library)
campaign.command()(library.remove)
campaign.command()(people.invite)
campaign.command()(people.people)
campaign.command()(people.replace)
campaign.command()(people.revoke)
