"""`rollkeeper table`: a moderator's command line, and an ordinary client of the API."""

import typer

from rollkeeper.clients.cli.roll import CONTEXT_SETTINGS
from rollkeeper.clients.cli.table import auditing, keeping, listing, opening, playing, sheets, webhooks

table = typer.Typer(no_args_is_help=True, help="Run a fight on a server, and print the text to paste.")

table.command()(opening.new)
table.command()(opening.add)
table.command()(opening.use)
table.command("list")(listing.list_)
table.command(context_settings=CONTEXT_SETTINGS)(playing.do)
table.command()(playing.show)
table.command()(playing.choices)
table.command("help")(playing.help_)
table.command(context_settings=CONTEXT_SETTINGS)(playing.odds)
table.command()(playing.post)
table.command()(auditing.log)
table.command()(auditing.explain)
table.command()(auditing.fairness)
table.command()(auditing.export)
table.command()(keeping.delete)
table.command()(keeping.reopen)
table.command("hand-over")(keeping.hand_over)
table.add_typer(keeping.witness, name="witness")
table.command()(sheets.sheets)
table.add_typer(webhooks.webhook, name="webhook")
table.command()(webhooks.mention)
