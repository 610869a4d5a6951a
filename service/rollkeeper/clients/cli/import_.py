"""`rollkeeper import`: sheets as people have them, read into combatants."""

import json
from pathlib import Path
from typing import Annotated

import typer
import yaml

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.files import read_bytes, write_bytes
from rollkeeper.clients.cli.output import UNUSABLE, AsJson, console, errors, print_json, refusals
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.sheets.importing import import_files


def import_(
    files: Annotated[
        list[Path],
        typer.Argument(help="Posts, stat blocks, CSV, JSON, YAML or Foundry actors. - is standard input."),
    ],
    ruleset: Annotated[str, typer.Option(help="The rules that the sheets are for, such as nukaloha.")],
    side: Annotated[str | None, typer.Option(help="Put every sheet on this side.")] = None,
    npc: Annotated[bool | None, typer.Option("--npc/--pc", help="Say who plays every sheet.")] = None,
    name: Annotated[str | None, typer.Option(help="Name the one sheet.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write an encounter file: JSON for .json, else YAML.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Read character sheets, show what was understood, and list what was not."""
    with refusals(as_json, UNUSABLE):
        rules = find_ruleset(ruleset)
        imported = import_files(
            [(str(file), read_bytes(file)) for file in files], rules, side=side, npc=npc, name=name
        )
        if out:
            if out.exists() and any(file.exists() and out.samefile(file) for file in files):
                raise Refusal(Code.INVALID_INPUT, f"{out} holds the sheets. Choose another file for --out.")
            _write(out, {"ruleset": rules.name, "combatants": list(imported.combatants)})
    if as_json:
        print_json({"combatants": imported.combatants, "warnings": imported.warnings})
        return
    for combatant in imported.combatants:
        _show(combatant)
    for warning in imported.warnings:
        errors.print(f"Warning: {warning}", style="yellow")
    if out:
        console.print(f"Wrote {out}.")


def _write(out: Path, encounter: Json) -> None:
    if out.suffix.lower() == ".json":
        text = json.dumps(encounter, indent=2, ensure_ascii=False) + "\n"
    else:
        text = yaml.safe_dump(encounter, sort_keys=False, allow_unicode=True, default_flow_style=None)
    write_bytes(out, text.encode())


def _show(combatant: Json) -> None:
    rest = {key: value for key, value in combatant.items() if key not in ("name", "sheet")}
    console.print(f"{combatant['name']} ({_described(rest)})", style="bold")
    lists = {key: value for key, value in combatant["sheet"].items() if isinstance(value, list | dict)}
    console.print(
        f"  {_described({key: value for key, value in combatant['sheet'].items() if key not in lists})}"
    )
    for key, value in lists.items():
        pieces = value if isinstance(value, list) and value and isinstance(value[0], dict) else [value]
        for piece in pieces:
            console.print(f"  {key}: {_described(piece)}")


def _described(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_described, value))
    if not isinstance(value, dict):
        return str(value)
    return ", ".join(_field(key, inner) for key, inner in value.items() if inner is not False)


def _field(key: str, value: object) -> str:
    if value is True or key == "name":
        return key if value is True else str(value)
    return f"{key} ({_described(value)})" if isinstance(value, list | dict) else f"{key} {value}"
