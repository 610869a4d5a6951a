"""`rollkeeper restore`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_bytes
from shutil import copyfileobj
from tempfile import NamedTemporaryFile
from typing import Annotated

import typer

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.operating import (
    DataDir,
    RedisUrl,
    existing_keyring,
    make_keys_if_new,
    report,
    with_dependencies,
)
from rollkeeper.clients.cli.output import AsJson, refusals
from rollkeeper.ledger.signing import Keyring
from rollkeeper.referee.backup import restoring
from rollkeeper.referee.backup.archive import check_backup
from rollkeeper.referee.key_file import lacks_key_file
from rollkeeper.referee.settings import load_settings

_CLOSED = (
    "\nAn encounter is closed if this server lacks the keys under which it was played. It can be read and "
    'exported, and its party saved. If you have those keys, see "Without the keys" in docs/hosts/backup.md.'
)


def restore(
    file: Annotated[Path, typer.Argument(help="What `rollkeeper backup` wrote, or - for standard input.")],
    encounter: Annotated[
        list[str] | None, typer.Option(help="Restore only this encounter or campaign, and no client key.")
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
    with refusals(as_json), _on_disk(file) as source:
        settings = load_settings(data_dir=data_dir, redis_url=redis_url)
        # No keys are made, and no Redis is claimed for them, until the file has been found whole.
        keyring = (
            Keyring(token_bytes(32), [token_bytes(32)])
            if lacks_key_file(settings)
            else existing_keyring(settings)
        )
        checked = check_backup(source, keyring.secret, "Standard input" if source != file else "")
        if check:
            done = restoring.dry_run(keyring, checked, only)
        else:
            make_keys_if_new(settings)
            done = with_dependencies(
                settings, lambda deps: restoring.restore(deps, checked, only, replace), anew=True
            )
    made = datetime.fromtimestamp(checked.time // 1000, UTC)
    closed = done.dispositions[restoring.Disposition.CLOSED]
    counts = (
        {"verified": done.dispositions.total(), "closed": closed}
        if check
        else {str(d): done.dispositions[d] for d in restoring.Disposition}
    )
    summary = (
        f"The backup is of {made:%Y-%m-%d %H:%M:%S} UTC. Encounters: "
        f"{', '.join(f'{count:,} {what}' for what, count in counts.items())}. "
        f"Campaigns: {done.campaigns:,}. Client keys: {done.client_keys:,}.{_CLOSED if closed else ''}"
    )
    report(
        {"made": made.isoformat()} | counts | {"clientKeys": done.client_keys, "campaigns": done.campaigns},
        summary,
        done.failed,
        as_json,
    )


@contextmanager
def _on_disk(file: Path) -> Iterator[Path]:
    """A backup is read twice, so standard input is put in a file."""
    if str(file) != "-":
        yield file
        return
    with NamedTemporaryFile() as copy:
        try:
            copyfileobj(sys.stdin.buffer, copy)
            copy.flush()
        except OSError as error:
            message = f"Cannot put standard input in {Path(copy.name).parent}: {error.strerror}. Set TMPDIR."
            raise Refusal(Code.UNREADABLE_FILE, message) from None
        yield Path(copy.name)
