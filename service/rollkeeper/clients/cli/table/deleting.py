"""`delete`."""

from typing import Annotated

import typer

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.output import AsJson, print_result
from rollkeeper.clients.cli.table.memory import remember
from rollkeeper.clients.cli.table.shared import Which, seated


def delete(
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Delete the encounter from its server, for everyone. Export its ledger first if you want to keep it."""
    with seated(which, as_json) as (seat, table):
        if as_json and not yes:
            raise Refusal(Code.INVALID_INPUT, "With --json nothing can be asked. Give --yes.", "yes")
        about = seat.about()
        if about["gm"] and not yes:
            typer.confirm(
                f'Delete "{about["title"]}" and its {about["seq"]:,} entries?', abort=True, err=True
            )
        seat.delete()
        # It stays in the list, so that the others keep their numbers.
        remember(table.but(title=f"{about['title']} (deleted)"), use=False)
    print_result(as_json, {"deleted": seat.encounter, "entries": about["seq"]}, f"Deleted {seat.encounter}.")
