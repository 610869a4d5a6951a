"""`rollkeeper restore`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from rollkeeper.clients.cli.operating import DataDir, RedisUrl, existing_keyring, report, with_dependencies
from rollkeeper.clients.cli.output import AsJson, refusals
from rollkeeper.referee.backup import restoring
from rollkeeper.referee.backup.archive import check_backup
from rollkeeper.referee.settings import load_settings


def restore(
    file: Annotated[Path, typer.Argument(help="What `rollkeeper backup` wrote.")],
    encounter: Annotated[
        list[str] | None, typer.Option(help="Restore only this encounter, and no client key.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Give up any longer or different history that the store holds.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Only verify the file and replay its ledgers. It needs no Redis.")
    ] = False,
    data_dir: DataDir = None,
    redis_url: RedisUrl = None,
    as_json: AsJson = False,
) -> None:
    """Verify a backup, and put back what the store lacks of it. It is safe to run again."""
    only = {given.strip() for given in encounter or ()}
    with refusals(as_json):
        settings = load_settings(data_dir=data_dir, redis_url=redis_url)
        keyring = existing_keyring(settings)
        # Before Redis is touched, since an empty one is claimed for the first secret that comes.
        checked = check_backup(file, keyring.secret)
        if check:
            done = restoring.dry_run(keyring, checked, only)
        else:
            done = with_dependencies(
                settings, lambda deps: restoring.restore(deps, checked, only, replace), anew=True
            )
    made = datetime.fromtimestamp(checked.time // 1000, UTC)
    counts = (
        {"verified": done.dispositions.total()}
        if check
        else {str(d): done.dispositions[d] for d in restoring.Disposition}
    )
    summary = (
        f"The backup is of {made:%Y-%m-%d %H:%M:%S} UTC. Encounters: "
        f"{', '.join(f'{count:,} {what}' for what, count in counts.items())}. "
        f"Client keys: {done.client_keys:,}."
    )
    report(
        {"made": made.isoformat()} | counts | {"clientKeys": done.client_keys}, summary, done.failed, as_json
    )
