"""`rollkeeper verify`: check a ledger with no server and no Redis."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import DownloadColumn, Progress

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.files import opened
from rollkeeper.clients.cli.output import (
    REFUSED,
    UNUSABLE,
    AsJson,
    console,
    errors,
    print_json,
    print_refusal,
)
from rollkeeper.ledger import verifier
from rollkeeper.ledger.report import Flaw, Report
from rollkeeper.views.words.audit import report_lines

_CHUNK = 1 << 16
_ENCOUNTER_LINK = re.compile(r"(https?://.*?)/(?:v1/encounters/|e/|r/rk1-)([a-z2-7]{24})\b.*")


def verify(
    ledger: Annotated[
        str, typer.Argument(help="An exported ledger, or a link to an encounter, ledger or receipt.")
    ],
    receipt: Annotated[list[str] | None, typer.Option(help="A receipt that must be in its history.")] = None,
    key: Annotated[str | None, typer.Option(help="The public key that must have signed it, in hex.")] = None,
    witness: Annotated[
        str | None, typer.Option(help="The public key of the witness that must have answered every roll.")
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(envvar="ROLLKEEPER_TOKEN", help="A seat's token, to fetch its view from a link."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check a ledger's chain, signatures, cards and dice, and replay its rules."""
    receipts = [*(receipt or ()), *([ledger] if _is_link(ledger) and "/r/rk1-" in ledger else ())]
    try:
        for flag, given in (("key", key), ("witness", witness)):
            if given is not None and not re.fullmatch(r"[0-9a-fA-F]{64}", given.strip()):
                raise Refusal(
                    Code.INVALID_INPUT, f"--{flag} should be 64 hex digits, as /v1/keys gives them.", flag
                )
        with _fetched(ledger, token) if _is_link(ledger) else _read(Path(ledger)) as (chunks, size):
            report = verifier.verify(
                _with_progress(chunks, size), receipts=receipts, key=key, witness=witness
            )
    except Refusal as refusal:
        if as_json:
            problem = {"seq": None, "code": refusal.code, "message": refusal.message}
            print_json({"ok": False, "entries": 0, "problems": [problem], "refused": refusal.as_json()})
        else:
            print_refusal(refusal, as_json)
        raise typer.Exit(UNUSABLE) from None
    if as_json:
        print_json(report.model_dump(mode="json"))
    else:
        print_report(report, pinned=key is not None)
    if report.problems:
        raise typer.Exit(UNUSABLE if report.problems[0].code is Flaw.NOT_A_LEDGER else REFUSED)


def print_report(report: Report, pinned: bool = False) -> None:
    headline, *rest = report_lines(report, pinned)
    unsure = report.verdict == "pending" or report.lacks_only_rules
    console.print(headline, style="bold yellow" if unsure else "bold green" if report.ok else "bold red")
    for line in rest:
        console.print(line)


def _is_link(ledger: str) -> bool:
    return ledger.startswith(("http://", "https://"))


@contextmanager
def _read(file: Path) -> Iterator[tuple[Iterable[bytes], int | None]]:
    with opened(file) as stream:
        yield iter(lambda: stream.read(_CHUNK), b""), os.fstat(stream.fileno()).st_size or None


@contextmanager
def _fetched(link: str, token: str | None) -> Iterator[tuple[Iterable[bytes], int | None]]:
    import httpx

    encounter = _ENCOUNTER_LINK.fullmatch(link)
    url = f"{encounter[1]}/v1/encounters/{encounter[2]}/ledger" if encounter else link
    # A token goes only to a link to the encounter that it is for.
    own = token and encounter and token.strip().startswith(f"rks_{encounter[2]}_") and token.isascii()
    headers = {"Authorization": f"Bearer {token.strip()}"} if own and token else {}
    try:
        with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=30) as response:
            if response.status_code != 200:
                hint = " If it is private, give --token." if response.status_code == 401 else ""
                raise Refusal(
                    Code.UNREADABLE_FILE, f"{url} answered {response.status_code}, not a ledger.{hint}"
                )
            yield response.iter_bytes(_CHUNK), None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Refusal(Code.UNREADABLE_FILE, f"Cannot fetch {url}: {error}.") from None


def _with_progress(chunks: Iterable[bytes], size: int | None) -> Iterator[bytes]:
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as progress:
        task = progress.add_task("Verifying", total=size)
        for chunk in chunks:
            yield chunk
            progress.advance(task, len(chunk))
