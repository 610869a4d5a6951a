"""`rollkeeper admin`: the operator's own commands, for encounters and for keys."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.operating import DataDir, RedisUrl, existing_keyring, report, with_dependencies
from rollkeeper.clients.cli.output import AsJson, errors, print_result, refusals
from rollkeeper.referee import admin as operations
from rollkeeper.referee.access import Caller, Identity
from rollkeeper.referee.backup.archiving import archive_idle
from rollkeeper.referee.closing import erase
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.key_file import add_signing_key, new_keys
from rollkeeper.referee.listing import list_everything
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.settings import load_settings

EncounterId = Annotated[str, typer.Argument(help="The encounter's id.")]

admin = typer.Typer(
    help="Find, erase or archive encounters, give a GM a new token, or rotate keys.", no_args_is_help=True
)


@admin.command("list")
def list_(
    text: Annotated[str, typer.Argument(help="Part of a title, a name or an id.")] = "",
    largest: Annotated[bool, typer.Option("--largest", help="Order them by size, and not by date.")] = False,
    data_dir: DataDir = None,
    redis_url: RedisUrl = None,
    as_json: AsJson = False,
) -> None:
    """Find encounters, the last played first, and campaigns."""
    with refusals(as_json):
        settings = load_settings(data_dir=data_dir, redis_url=redis_url)
        campaigns, found = with_dependencies(settings, lambda deps: list_everything(deps, text))
    if largest:
        found.sort(key=lambda each: -each["bytes"])
    lines = [
        f"{each['id']}  {each['lastPlayed']}  {each['bytes'] >> 10:>7,} KiB  {each['title']} "
        f"({', '.join(each['seats'])}){'  closed: ' + each['closed'] if each['closed'] else ''}"
        for each in found
    ]
    lines += [f"{each['id']}  campaign  {each['title']} ({', '.join(each['people'])})" for each in campaigns]
    print_result(
        as_json, {"encounters": found, "campaigns": campaigns}, "\n".join(lines) or "None was found."
    )


@admin.command()
def export(encounter: EncounterId, data_dir: DataDir = None, redis_url: RedisUrl = None) -> None:
    """Print a ledger as its players see it, even a private one of which this server is only the witness."""

    async def write(deps: Dependencies) -> None:
        async for lines in Reader(
            deps, await deps.load(encounter.strip()), Identity(Caller()), None
        ).export():
            sys.stdout.buffer.write(lines)

    with refusals(as_json=False):
        with_dependencies(load_settings(data_dir=data_dir, redis_url=redis_url), write)


@admin.command()
def delete(
    encounter: EncounterId,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    data_dir: DataDir = None,
    redis_url: RedisUrl = None,
    as_json: AsJson = False,
) -> None:
    """Erase an encounter or a campaign at once. Only a backup can bring it back."""
    encounter = encounter.strip()

    async def question(deps: Dependencies) -> str:
        if campaign := await deps.campaigns.load(encounter):
            return f'Delete the campaign "{campaign.title}", with its library? Its encounters stay.'
        record = await deps.load(encounter)
        return f'Delete "{record.encounter.register.title}" and its {record.head.seq:,} entries?'

    with refusals(as_json):
        settings = load_settings(data_dir=data_dir, redis_url=redis_url)
        if not yes:
            if as_json:
                raise Refusal(Code.INVALID_INPUT, "With --json nothing can be asked. Give --yes.", "yes")
            typer.confirm(with_dependencies(settings, question), abort=True, err=True)
        entries = with_dependencies(settings, lambda deps: erase(deps, encounter))
    print_result(as_json, {"deleted": encounter, "entries": entries}, f"Deleted {encounter}.")


@admin.command()
def archive(
    folder: Annotated[Path, typer.Argument(help="Where to put the files, one for each encounter.")],
    idle_days: Annotated[int, typer.Option(min=0, help="For how many days one must have had no entry.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False,
    data_dir: DataDir = None,
    redis_url: RedisUrl = None,
    as_json: AsJson = False,
) -> None:
    """Move idle encounters out of Redis, into verified files. `rollkeeper restore FILE` brings one back."""
    with refusals(as_json):
        settings = load_settings(data_dir=data_dir, redis_url=redis_url)
        moved = with_dependencies(settings, lambda deps: archive_idle(deps, folder, idle_days, dry_run))
    files = [{"encounter": encounter, "file": str(file)} for encounter, file in moved.files.items()]
    total = f"Encounters {'that would be ' if dry_run else ''}archived: {len(files):,}."
    summary = "\n".join((*map(str, (moved.files | moved.campaigns).values()), total))
    campaigns = [{"campaign": name, "file": str(file)} for name, file in moved.campaigns.items()]
    report({"idle" if dry_run else "archived": files, "campaigns": campaigns}, summary, moved.failed, as_json)


@admin.command()
def reissue(
    encounter: Annotated[str, typer.Argument(help="The id of an encounter, or of a campaign.")],
    seat: Annotated[str | None, typer.Option(help="Which GM. By default, the founder.")] = None,
    data_dir: DataDir = None,
    redis_url: RedisUrl = None,
    as_json: AsJson = False,
) -> None:
    """Give a GM a new token or link. The old one stops working. A ledger shows that the host did it."""
    with refusals(as_json):
        settings = load_settings(data_dir=data_dir, redis_url=redis_url)
        name, token = with_dependencies(
            settings, lambda deps: operations.reissue(deps, encounter.strip(), seat)
        )
    note = f'The new token of "{name}":'
    print_result(as_json, {"encounter": encounter.strip(), "seat": name, "token": token}, token, note)


@admin.command()
def keys(
    new: Annotated[
        bool, typer.Option("--new", help="Print fresh secrets for the environment. Nothing is changed.")
    ] = False,
    data_dir: DataDir = None,
    redis_url: RedisUrl = None,
    as_json: AsJson = False,
) -> None:
    """Show the public signing keys, the current one first."""
    if new:
        fresh = new_keys()
        variables = {"ROLLKEEPER_SECRET": fresh["secret"], "ROLLKEEPER_SIGNING_KEYS": fresh["signingKeys"][0]}
        print_result(as_json, variables, "\n".join(f"{name}={value}" for name, value in variables.items()))
        return
    with refusals(as_json):
        keyring = existing_keyring(load_settings(data_dir=data_dir, redis_url=redis_url))
    _print_keys(keyring.public_keys, as_json)


@admin.command()
def rotate_key(data_dir: DataDir = None, redis_url: RedisUrl = None, as_json: AsJson = False) -> None:
    """Put a new signing key first in the key file. Each ledger is handed on to it at its next write."""
    with refusals(as_json):
        settings = load_settings(data_dir=data_dir, redis_url=redis_url)
        existing_keyring(settings)
        add_signing_key(settings)
        keyring = existing_keyring(settings)
    _print_keys(keyring.public_keys, as_json)
    if not as_json:
        errors.print("Copy the key file to wherever you keep it safe, and restart the server.")


@admin.command()
def hand_on(data_dir: DataDir = None, redis_url: RedisUrl = None, as_json: AsJson = False) -> None:
    """Hand every ledger on to the current signing key now, so that the older keys can be dropped."""

    async def every_ledger(deps: Dependencies) -> dict[str, Refusal | None]:
        return {encounter: refusal async for encounter, refusal in operations.hand_on(deps)}

    with refusals(as_json):
        tried = with_dependencies(load_settings(data_dir=data_dir, redis_url=redis_url), every_ledger)
    failed = {encounter: refusal.message for encounter, refusal in tried.items() if refusal}
    handed = len(tried) - len(failed)
    summary = f"Ledgers handed on: {handed:,}.{'' if failed else ' The current key now signs them all.'}"
    report({"handedOn": handed}, summary, failed, as_json)


def _print_keys(public_keys: tuple[str, ...], as_json: bool) -> None:
    current, *older = public_keys
    text = "\n".join((f"{current} current", *(f"{key} older" for key in older)))
    print_result(as_json, {"keys": public_keys}, text)
