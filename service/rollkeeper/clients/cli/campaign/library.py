"""`add`, `keep`, `library` and `remove`."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Annotated, Literal
from zipfile import ZIP_DEFLATED, ZipFile

import typer

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.campaign.shared import WhichCampaign, joined
from rollkeeper.clients.cli.files import read_bytes
from rollkeeper.clients.cli.output import REFUSED, AsJson, errors, print_result
from rollkeeper.clients.cli.table.shared import Which, seated
from rollkeeper.clients.client.campaign import STOCKED
from rollkeeper.sheets.library.archive import MOST_BYTES, MOST_FILES, is_zip

_WARNINGS_SHOWN = 10


def add(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders and zips.")],
    which: WhichCampaign = None,
    as_json: AsJson = False,
) -> None:
    """Fill the library with foes, things, groups and roll tables. A name that it has already is replaced."""
    with joined(which, as_json) as campaign:
        files, unread = _packed(paths)
        stocked = campaign.add_files(files)
    # The zip in which the loose files went has no name.
    skipped = [each | {"file": each["file"].removeprefix("/")} for each in stocked["skipped"]]
    warnings = [warning.removeprefix("/") for warning in stocked["warnings"]]
    _report(stocked | {"skipped": [*unread, *skipped], "warnings": warnings}, as_json)


def _packed(paths: list[Path]) -> tuple[list[tuple[str, bytes]], list[Json]]:
    """Loose files go in one zip, since they may refer to one another. Also those that could not be read."""
    zips, unread, packed, room = [], [], BytesIO(), MOST_BYTES
    with ZipFile(packed, "w", ZIP_DEFLATED) as loose:
        for number, (name, file) in enumerate(_files_in(paths)):
            try:
                data = read_bytes(file)
            except Refusal as refusal:
                if file in paths:
                    raise
                unread.append({"file": name, "name": None, "reason": refusal.message})
                continue
            if (room := room - len(data)) < 0 or number >= MOST_FILES:
                message = (
                    f"One upload is limited to {MOST_FILES:,} files and {MOST_BYTES >> 20} MiB. Add fewer."
                )
                raise Refusal(Code.LIMIT_EXCEEDED, message)
            if is_zip(data):
                zips.append((name, data))
            elif name not in loose.NameToInfo:
                loose.writestr(name, data)
    return [("", packed.getvalue()), *zips], unread


def _files_in(paths: list[Path]) -> Iterator[tuple[str, Path]]:
    """Each with the name under which it is sent, which leaves out where on this machine it lies."""
    taken: set[str] = set()
    for place, path in enumerate(dict.fromkeys(paths), 1):
        root = path.resolve().name if str(path) != "-" else "input"
        root = f"{place}/{root}" if root in taken else root
        taken.add(root)
        inside = (each for each in sorted(path.rglob("*")) if each.is_file() and ".git" not in each.parts)
        for file in inside if path.is_dir() else [path]:
            yield (Path(root) / file.relative_to(path)).as_posix().encode(errors="replace").decode(), file


def keep(
    combatant: Annotated[str, typer.Argument(help="Someone at the table in use.")],
    only: Annotated[str | None, typer.Argument(help="Only this thing of theirs.")] = None,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Put a combatant's sheet, and each thing on it, in the library."""
    with seated(which, as_json) as (seat, _):
        given = {"encounterId": seat.encounter, "combatant": combatant, "only": only}
        stocked = seat.server.mutate_named("keepInLibrary", seat.token, given, STOCKED)["stocked"]
    _report(stocked, as_json)


def _report(stocked: Json, as_json: bool) -> None:
    added, skipped, warnings = stocked["added"], stocked["skipped"], stocked["warnings"]
    if not as_json:
        for each in skipped:
            errors.print(f"Skipped {': '.join(filter(None, each.values()))}", style="red")
        for warning in warnings[:_WARNINGS_SHOWN]:
            errors.print(f"Warning: {warning}", style="yellow")
        if more := len(warnings[_WARNINGS_SHOWN:]):
            errors.print(f"--json lists {more:,} more warnings.", style="yellow")
    print_result(as_json, stocked, f"Added: {len(added):,}. Skipped: {len(skipped):,}.")
    if not added:
        raise typer.Exit(REFUSED)


def library(
    text: Annotated[str, typer.Argument(help="The beginning of a name, or of any word in it.")] = "",
    which: WhichCampaign = None,
    as_json: AsJson = False,
) -> None:
    """Search the library."""
    with joined(which, as_json) as campaign:
        found = campaign.search(text)
    lines = [f"{each['name']} ({each['listedIn'] or each['kind']})" for each in found]
    lines += ["There may be more. Type part of a name."] * (len(found) == limits.PAGE)
    print_result(as_json, {"found": found}, "\n".join(lines) or "Nothing was found.")


def remove(
    name: Annotated[str | None, typer.Argument(help="What it is called.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="In place of a name: whatever it is called.")
    ] = False,
    kind: Annotated[
        Literal["sheet", "thing", "group", "table"] | None, typer.Option(help="Only of this kind.")
    ] = None,
    which: WhichCampaign = None,
    as_json: AsJson = False,
) -> None:
    """Take something out of the library. What is already at a table stays there."""
    with joined(which, as_json) as campaign:
        campaign.change("removeFromLibrary", {"name": name, "all": everything, "kind": kind})
    print_result(as_json, {"removed": name}, "Removed.")
