"""`webhook` and `mention`."""

from datetime import datetime
from typing import Annotated, Literal

import typer

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.output import AsJson, console, errors, print_json, print_result
from rollkeeper.clients.cli.table.shared import Which, seated
from rollkeeper.clients.client.seat import Seat
from rollkeeper.clients.client.webhooks import (
    add_webhook,
    remove_webhook,
    set_discord_id,
    try_webhook,
    webhooks_of,
)

WhichWebhook = Annotated[str | None, typer.Argument(metavar="[ID]", help="Which, if there are several.")]

_NONE = "There are no webhooks. `rollkeeper table webhook add` adds one."

webhook = typer.Typer(no_args_is_help=True, help="Have a Discord channel, or a server, told of each turn.")


@webhook.command()
def add(
    url: Annotated[
        str | None, typer.Argument(help="Its address. Leave it out to be asked, and keep it from `ps`.")
    ] = None,
    written_in: Annotated[
        Literal["standard", "discord"] | None,
        typer.Option("--format", case_sensitive=False, help="By default, it is told from the address."),
    ] = None,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Add a webhook. The same address again adds nothing, and shows its secret."""
    with seated(which, as_json) as (seat, _):
        added = add_webhook(seat, url or typer.prompt("The webhook's address", err=True), written_in)
    if as_json:
        print_json(added)
        return
    errors.print(f"Added {added['id']}. Try it with `rollkeeper table webhook test {added['id']}`.")
    if added["format"] == "standard":
        errors.print("Its messages are signed with this secret:")
        console.print(added["secret"])


@webhook.command("list")
def list_(which: Which = None, as_json: AsJson = False) -> None:
    """List the webhooks, with when each last failed and why."""
    with seated(which, as_json) as (seat, _):
        held = webhooks_of(seat)
    print_result(as_json, {"webhooks": held}, "\n".join(map(_described, held)) or _NONE)


@webhook.command("test")
def try_(webhook_id: WhichWebhook = None, which: Which = None, as_json: AsJson = False) -> None:
    """Send one message now. If it arrives, a webhook that had stopped goes on. If not, the status is 1."""
    with seated(which, as_json) as (seat, _):
        tested = try_webhook(seat, webhook_id or _the_only_one(seat))
    text = f"It failed. {tested['lastFailure']['reason']}" if tested["failing"] else "It arrived."
    print_result(as_json, tested, text)
    raise typer.Exit(int(tested["failing"]))


@webhook.command()
def remove(webhook_id: WhichWebhook = None, which: Which = None, as_json: AsJson = False) -> None:
    """Send a webhook nothing more."""
    with seated(which, as_json) as (seat, _):
        remove_webhook(seat, removed := webhook_id or _the_only_one(seat))
    print_result(as_json, {"removed": removed}, f"Removed {removed}.")


def mention(
    discord_id: Annotated[str, typer.Argument(help="Your Discord user's id, or `off`.")],
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Be mentioned in the table's Discord channel whenever the fight awaits you."""
    given = None if discord_id.casefold() == "off" else discord_id
    with seated(which, as_json) as (seat, _):
        set_discord_id(seat, given)
    text = "You will be mentioned." if given else "You will not be mentioned."
    print_result(as_json, {"mentioned": bool(given)}, text)


def _the_only_one(seat: Seat) -> str:
    ids: list[str] = [each["id"] for each in webhooks_of(seat)]
    if len(ids) != 1:
        raise Refusal(Code.INVALID_INPUT, f"Say which: {', '.join(ids)}." if ids else _NONE, "id")
    return ids[0]


def _described(held: Json) -> str:
    state = "stopped" if held["stopped"] else "failing" if held["failing"] else "on"
    line = f"{held['id']}  {held['host']} ({held['format']}): {state}"
    if failure := held["lastFailure"]:
        when = datetime.fromisoformat(failure["time"])
        line += f"\n  It last failed on {when:%Y-%m-%d at %H:%M} UTC. {failure['reason']}"
    return line
