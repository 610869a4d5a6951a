"""`delete`, `reopen`, `hand-over` and `witness`."""

from typing import Annotated

import typer

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.output import AsJson, print_result
from rollkeeper.clients.cli.table.memory import remember
from rollkeeper.clients.cli.table.shared import Which, seated
from rollkeeper.clients.client.seat import Seat

witness = typer.Typer(no_args_is_help=True, help="Have another Rollkeeper answer before every roll.")

_WITNESS = "custody { witness { url key seat trouble } }"


def delete(
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Close the encounter for everyone. It can be read and reopened for 30 days, and is then erased."""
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


def reopen(which: Which = None, as_json: AsJson = False) -> None:
    """Take a deletion back."""
    with seated(which, as_json) as (seat, table):
        _ask(seat, "reopenEncounter")
        remember(table.but(title=seat.about()["title"]), use=False)
    print_result(as_json, {"reopened": seat.encounter}, f"Reopened {seat.encounter}.")


def hand_over(
    name: Annotated[str, typer.Argument(help="Another GM's seat.")],
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Make another GM the founder, who alone may delete the encounter, and whom no other may revoke."""
    with seated(which, as_json) as (seat, _):
        _ask(seat, "handOverEncounter", seat=name)
        founder = seat.ask("custody { founder }")["custody"]["founder"]
    print_result(as_json, {"founder": founder}, f"The founder is now {founder}.")


@witness.command()
def add(
    url: Annotated[str, typer.Argument(help="That server's address.")],
    key: Annotated[
        str | None,
        typer.Option(envvar="ROLLKEEPER_WITNESS_KEY", help="One of its client keys, if it needs one."),
    ] = None,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Give the table a witness, which gets a copy of the public ledger."""
    with seated(which, as_json) as (seat, _):
        _ask(seat, "addWitness", url=url, key=key)
    show(which, as_json)


@witness.command()
def show(which: Which = None, as_json: AsJson = False) -> None:
    """Say which server is the witness, and where its own word can be read."""
    with seated(which, as_json) as (seat, _):
        found = seat.ask(_WITNESS)["custody"]["witness"]
    text = found and (
        f"The witness has the key {found['key']}\nIts own page is {found['url']}/e/{seat.encounter}"
        + (f"\n{found['trouble']}" if found["trouble"] else "")
    )
    print_result(as_json, {"witness": found}, text or "This table has no witness.")


@witness.command()
def remove(
    yes: Annotated[bool, typer.Option("--yes", help="Even if that drops a roll.")] = False,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Play on without the witness. The ledger shows that for ever."""
    with seated(which, as_json) as (seat, _):
        found = seat.ask("custody { witness { costOfRemoving } }")["custody"]["witness"]
        if found and (cost := found["costOfRemoving"]) and not yes:
            raise Refusal(Code.INVALID_INPUT, f"{cost} To remove it anyway, give --yes.", "yes")
        _ask(seat, "removeWitness")
    print_result(as_json, {"witness": None}, "Removed the witness.")


def _ask(at: Seat, mutation: str, **given: str | None) -> None:
    at.server.mutate_named(mutation, at.token, {"encounterId": at.encounter, **given})
