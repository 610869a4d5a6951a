"""`sheets`: saving the party, to carry it into another encounter."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
import yaml

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.files import write_bytes
from rollkeeper.clients.cli.output import AsJson, console, errors, print_json
from rollkeeper.clients.cli.table.shared import OwnView, Which, seated


def sheets(
    file: Annotated[Path, typer.Argument(help="It ends in .yaml or .json. - is standard output, as YAML.")],
    own_view: OwnView = False,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Save the party as it stands, as an encounter file that `table new` opens."""
    with seated(which, as_json) as (seat, _):
        ending = ".yaml" if str(file) == "-" and not as_json else file.suffix.lower()
        if ending not in (".yaml", ".yml", ".json"):
            raise Refusal(Code.INVALID_INPUT, "Name a file that ends in .yaml or .json.", "file")
        party = seat.party()
        secret = [c["name"] for c in party["combatants"] if c.get("hiddenSheet") and not own_view]
        party["combatants"] = [c for c in party["combatants"] if c["name"] not in secret]
        data = _text(party, ending).encode()
        if str(file) == "-":
            sys.stdout.buffer.write(data)
        else:
            write_bytes(file, data)
    names = [combatant["name"] for combatant in party["combatants"]]
    warnings = [f"{name}'s sheet is hidden, and was left out. --own-view includes it." for name in secret]
    warnings += (f"Left behind: {what}" for what in party.get("leftBehind", ()))
    if as_json:
        print_json(
            {"file": str(file), "combatants": names, "receipt": party["savedFrom"], "warnings": warnings}
        )
        return
    if str(file) != "-":
        console.print(f"Wrote {file}, with {', '.join(names) or 'nobody'}. `rollkeeper table new` opens it.")
    for warning in warnings:
        errors.print(f"Warning: {warning}", style="yellow")


def _text(party: Json, ending: str) -> str:
    if ending == ".json":
        return json.dumps(party, ensure_ascii=False, indent=2) + "\n"
    return yaml.safe_dump(party, allow_unicode=True, sort_keys=False, default_flow_style=None, width=110)
