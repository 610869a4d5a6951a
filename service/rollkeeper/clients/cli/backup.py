"""`rollkeeper backup`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import IO, Annotated

import typer

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.operating import DataDir, RedisUrl, report, with_dependencies
from rollkeeper.clients.cli.output import AsJson, refusals
from rollkeeper.referee.backup.saving import save
from rollkeeper.referee.settings import load_settings

_TERMINAL = (
    "Standard output is a terminal. Redirect it to a file, and give `docker compose exec` the flag -T."
)


def backup(
    file: Annotated[
        Path,
        typer.Argument(
            help="Where to write it. A name ending .gz is compressed, and so is -, which is standard output."
        ),
    ],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a file of that name.")] = False,
    data_dir: DataDir = None,
    redis_url: RedisUrl = None,
    as_json: AsJson = False,
) -> None:
    """Save every encounter and client key to one file. The service may go on running."""
    if str(file) != "-":
        with refusals(as_json):
            _require_writable(file, overwrite)
        _save(file, str(file), data_dir, redis_url, as_json)
        return
    stream = sys.stdout.buffer
    with redirect_stdout(sys.stderr):
        with refusals(as_json):
            if stream.isatty():
                raise Refusal(Code.UNREADABLE_FILE, _TERMINAL)
        _save(stream, "-", data_dir, redis_url, as_json)


def _require_writable(file: Path, overwrite: bool) -> None:
    if file.exists() and not file.is_file():
        message = f"{file} is not a plain file. Name one to write, or - for standard output."
        raise Refusal(Code.UNREADABLE_FILE, message)
    if file.exists() and not overwrite:
        raise Refusal(Code.UNREADABLE_FILE, f"{file} exists. Choose another name, or give --overwrite.")


def _save(
    file: Path | IO[bytes], name: str, data_dir: Path | None, redis_url: str | None, as_json: bool
) -> None:
    with refusals(as_json):
        settings = load_settings(data_dir=data_dir, redis_url=redis_url)
        saved = with_dependencies(settings, lambda deps: save(deps, file))
    counts = {
        "encounters": saved.encounters,
        "entries": saved.entries,
        "clientKeys": saved.client_keys,
        "campaigns": saved.campaigns,
    }
    summary = (
        f"Saved to {'standard output' if name == '-' else name}. "
        f"Encounters: {saved.encounters:,}. Entries: {saved.entries:,}. "
        f"Campaigns: {saved.campaigns:,}. Client keys: {saved.client_keys:,}.\n"
        "It does not hold the server's keys. Without those, its fights can be read but not played on."
    )
    report({"file": name} | counts, summary, saved.failed, as_json)
