"""`rollkeeper backup`."""

from pathlib import Path
from typing import Annotated

import typer

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.operating import DataDir, RedisUrl, report, with_dependencies
from rollkeeper.clients.cli.output import AsJson, refusals
from rollkeeper.referee.backup.saving import save
from rollkeeper.referee.settings import load_settings


def backup(
    file: Annotated[Path, typer.Argument(help="Where to write it. A name ending .gz is compressed.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a file of that name.")] = False,
    data_dir: DataDir = None,
    redis_url: RedisUrl = None,
    as_json: AsJson = False,
) -> None:
    """Save every encounter and client key to one file. The service may go on running."""
    with refusals(as_json):
        if str(file) == "-" or (file.exists() and not file.is_file()):
            message = f"{file} is not a plain file. Name one to write, such as backup.jsonl.gz."
            raise Refusal(Code.UNREADABLE_FILE, message)
        if file.exists() and not overwrite:
            raise Refusal(Code.UNREADABLE_FILE, f"{file} exists. Choose another name, or give --overwrite.")
        settings = load_settings(data_dir=data_dir, redis_url=redis_url)
        saved = with_dependencies(settings, lambda deps: save(deps, file))
    counts = {"encounters": saved.encounters, "entries": saved.entries, "clientKeys": saved.client_keys}
    summary = (
        f"Saved to {file}. Encounters: {saved.encounters:,}. Entries: {saved.entries:,}. "
        f"Client keys: {saved.client_keys:,}.\n"
        "Restoring it takes the server's keys, which it does not hold. Keep a copy of those elsewhere."
    )
    report({"file": str(file)} | counts, summary, saved.failed, as_json)
