"""`log`, `explain`, `fairness` and `export`: looking back. What may be pasted or shared holds no secret."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.files import write_bytes
from rollkeeper.clients.cli.output import REFUSED, AsJson, console, print_json, print_result
from rollkeeper.clients.cli.table.shared import LARGEST, OwnView, Which, seated
from rollkeeper.clients.client.seat import Seat
from rollkeeper.ledger.receipt import Receipt

_SEQ = re.compile(r"#?([0-9]{1,9})")


def log(
    seat: Annotated[str | None, typer.Option(help="Only what this seat sent.")] = None,
    combatant: Annotated[str | None, typer.Option(help="Only what involves this combatant.")] = None,
    round_: Annotated[
        int | None, typer.Option("--round", min=0, max=LARGEST, help="Only this round.")
    ] = None,
    kind: Annotated[str | None, typer.Option(help="Only this command, such as attack.")] = None,
    last: Annotated[int | None, typer.Option(min=1, help="Only the latest few, up to 100.")] = None,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """List the ledger's entries as your seat sees them, secrets and all."""
    with seated(which, as_json) as (own, _):
        entries = list(own.log({"seat": seat, "combatant": combatant, "round": round_, "kind": kind}, last))
    if as_json:
        print_json({"entries": entries})
        return
    if not entries:
        console.print("No entry matches.")
    for entry in entries:
        if entry["witnessAnswer"] and not (kind or seat):
            continue
        when = entry["time"][:16].replace("T", " ")
        witnessed = f" (the witness answered in #{entry['seq'] - 1})" if entry["followsAnswer"] else ""
        console.print(
            f"#{entry['seq']}  {when} UTC  {entry['seat'] or 'the host'}: {entry['kind']}{witnessed}",
            style="bold",
        )
        for event in entry["events"]:
            if not event["routine"]:
                console.print(f"  {event['text']}")


def explain(
    entry: Annotated[str, typer.Argument(metavar="RECEIPT-or-SEQ", help="A receipt, its link, or a number.")],
    own_view: OwnView = False,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Explain an entry, and have the server check it again."""
    with seated(which, as_json) as (seat, _):
        if seq := _SEQ.fullmatch(entry.strip()):
            found = _view(seat, own_view).explain(int(seq[1]))
        else:
            receipt = Receipt.read(entry)
            here = receipt.encounter == seat.encounter
            asker = _view(seat, own_view) if here else Seat(seat.server, receipt.encounter)
            found = asker.explain_receipt(str(receipt))
    print_result(as_json, found, found["text"])
    if found["problem"]:
        raise typer.Exit(REFUSED)


def fairness(
    seat: Annotated[str | None, typer.Option(help="Only this seat's dice.")] = None,
    side: Annotated[str | None, typer.Option(help="Only this side's.")] = None,
    combatant: Annotated[str | None, typer.Option(help="Only this combatant's.")] = None,
    own_view: OwnView = False,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Say how the dice have fallen, and what the GM did that can bend a fight."""
    with seated(which, as_json) as (own, _):
        found = _view(own, own_view).fairness({"seat": seat, "side": side, "combatant": combatant})
    print_result(as_json, found["counts"] | {"text": found["text"]}, found["text"])


def export(
    file: Annotated[
        Path | None, typer.Argument(help="By default, the encounter's id and .jsonl. - is standard output.")
    ] = None,
    own_view: OwnView = False,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Save the ledger, for `rollkeeper verify`."""
    with seated(which, as_json) as (seat, _):
        file = file or Path(f"{seat.encounter}.jsonl")
        if str(file) == "-" and as_json:
            raise Refusal(Code.INVALID_INPUT, "A ledger is not one JSON object. Name a file for it.", "file")
        ledger = _view(seat, own_view).export()
        if str(file) == "-":
            sys.stdout.buffer.write(ledger)
            return
        write_bytes(file, ledger)
    # The last line closes it, and is no entry.
    entries = ledger.count(b"\n") - 1
    print_result(as_json, {"file": str(file), "entries": entries}, f"Wrote {file}, up to entry {entries:,}.")


def _view(seat: Seat, own_view: bool) -> Seat:
    return seat if own_view else seat.in_public()
