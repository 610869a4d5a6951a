"""`new`, `add` and `use`: getting to a table, and filling it."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from rollkeeper.base.documents import decode, parse_document
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.files import read_bytes
from rollkeeper.clients.cli.output import AsJson, print_json, print_result, refusals
from rollkeeper.clients.cli.table.memory import Memory, Remembered, recall, remember, require_room
from rollkeeper.clients.cli.table.shared import (
    Format,
    MaxLength,
    Which,
    keep,
    posting_of,
    print_post,
    restyled,
    seated,
)
from rollkeeper.clients.client.seat import Seat
from rollkeeper.clients.client.server import Server, connected
from rollkeeper.ledger.entry import ENCOUNTER_ID

_LINK = re.compile(rf"(https?://.*?)(?:/(?:v1/encounters/|e/|r/rk1-)({ENCOUNTER_ID})\b.*)?")
_TOKEN = re.compile(rf"rks_({ENCOUNTER_ID})_\w+", re.ASCII)

Side = Annotated[str | None, typer.Option(help="Put every sheet on this side.")]
Npc = Annotated[bool | None, typer.Option("--npc/--pc", help="Say who plays every sheet.")]
Files = Annotated[
    list[Path] | None, typer.Argument(help="An encounter file, or sheets, or both. - is standard input.")
]
Title = Annotated[str | None, typer.Option(help="What the encounter is called.")]
Private = Annotated[bool, typer.Option("--private", help="Let only its seats read it.")]
ServerAddress = Annotated[str, typer.Option(envvar="ROLLKEEPER_SERVER", help="The server's address.")]
ClientKey = Annotated[
    str | None, typer.Option(envvar="ROLLKEEPER_CLIENT_KEY", help="For a server that asks for one.")
]
DEFAULT_SERVER = "http://127.0.0.1:8020"


def new(
    files: Files = None,
    ruleset: Annotated[str | None, typer.Option(help="The rules, if no encounter file says.")] = None,
    title: Title = None,
    private: Private = False,
    side: Side = None,
    npc: Npc = None,
    server: ServerAddress = DEFAULT_SERVER,
    client_key: ClientKey = None,
    written_in: Format = None,
    max_length: MaxLength = None,
    as_json: AsJson = False,
) -> None:
    """Open an encounter as its GM, remember it, and print its opening post."""
    with refusals(as_json), connected(server) as host:
        document, warnings = _encounter_file(host, files or [], ruleset, {"side": side, "npc": npc})
        document |= ({"title": title} if title else {}) | ({"private": True} if private else {})
        require_room()
        table = restyled(Remembered(server=host.address, encounter="", title=""), written_in, max_length)
        seat, reply = Seat.open(host, json.dumps(document, default=str), posting_of(table), client_key)
        table = table.but(encounter=seat.encounter, title=reply["encounter"]["title"])
        table = table.but(seat=reply["encounter"]["viewerSeat"], token=seat.token)
        number = keep(table, use=True)
    warnings += reply["warnings"]
    if as_json:
        told = {key: reply[key] for key in ("seq", "receipt", "post")}
        print_json(described(table, number) | told | {"warnings": warnings})
    else:
        print_post(reply["post"], warnings, [now_at(table, number)])


def _encounter_file(
    host: Server, files: list[Path], ruleset: str | None, params: Json
) -> tuple[Json, list[str]]:
    """The first file that names a ruleset is the encounter file, and all the others are sheets."""
    document: Json = {}
    sheets, warnings, unparsed = [], [], ""
    for file in files:
        data, parsed = read_bytes(file), None
        try:
            parsed = parse_document(decode(data))
        except Refusal as refusal:
            unparsed = unparsed or f" As for {file}: {refusal.message}"
        if not document and isinstance(parsed, dict) and "ruleset" in parsed:
            document = parsed
            if document.pop("steps", None):
                warnings.append(f"{file}: its steps were left out. They are for `rollkeeper resolve`.")
        else:
            sheets.append((file, data))
    if not document and not ruleset:
        message = (
            f"No encounter file names a ruleset. For sheets, give one, as in --ruleset nukaloha.{unparsed}"
        )
        raise Refusal(Code.INVALID_INPUT, message, "ruleset")
    named = str(document.setdefault("ruleset", ruleset))
    if ruleset and ruleset.lower().partition("/")[0] != named.lower().partition("/")[0]:
        message = "The encounter file names another ruleset. Leave out --ruleset, or change the file."
        raise Refusal(Code.INVALID_INPUT, message, "ruleset")
    for file, data in sheets:
        found, remarks = _read_sheets(host, file, data, params | {"ruleset": named})
        warnings += remarks
        # Anything but a list is left for the server to refuse.
        with suppress(TypeError):
            document["combatants"] = (document.get("combatants") or []) + found
    return document, warnings


def _read_sheets(host: Server, file: Path, data: bytes, params: Json) -> tuple[list[Json], list[str]]:
    try:
        found = host.read_sheets(data, params)
    except Refusal as refusal:
        where = "" if refusal.code in (Code.UNAVAILABLE, Code.MISCONFIGURED) else f"{file}: "
        raise Refusal(refusal.code, f"{where}{refusal.message}", refusal.field) from None
    return found["combatants"], [f"{file}: {warning}" for warning in found["warnings"]]


def add(
    files: Annotated[
        list[Path], typer.Argument(help="Posts, stat blocks, CSV, JSON, YAML or Foundry actors.")
    ],
    side: Side = None,
    npc: Npc = None,
    name: Annotated[str | None, typer.Option(help="Name the one sheet.")] = None,
    count: Annotated[int | None, typer.Option(min=1, help="How many of each: 2 makes Ghoul 1 and 2.")] = None,
    hidden_sheet: Annotated[bool, typer.Option("--hidden-sheet", help="Keep their numbers secret.")] = False,
    hidden: Annotated[bool, typer.Option("--hidden", help="Keep them out of sight until revealed.")] = False,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Add combatants from their sheets."""
    extra = {"count": count, "hiddenSheet": hidden_sheet, "hidden": hidden}
    with seated(which, as_json) as (seat, table):
        params = {"ruleset": seat.about()["ruleset"], "side": side, "npc": npc, "name": name}
        if name is not None and len(files) > 1:
            raise Refusal(
                Code.INVALID_INPUT, f"One name was given, but there are {len(files)} files.", "name"
            )
        # Every file is read before anyone joins, so that a bad one adds nobody.
        read = [_read_sheets(seat.server, file, read_bytes(file), params) for file in files]
        found = [join for joins, _ in read for join in joins]
        warnings = [warning for _, remarks in read for warning in remarks]
        replies = _join(
            seat, [join | {key: value for key, value in extra.items() if value} for join in found]
        )
        post = None
        try:
            post = seat.post(replies[0]["firstSeq"], replies[-1]["seq"], posting_of(table))
        except Refusal as refusal:
            warnings.append(f"They have joined, but there is no post. {refusal.message}")
    if as_json:
        told = {
            "firstSeq": replies[0]["firstSeq"],
            "seq": replies[-1]["seq"],
            "receipt": replies[-1]["receipt"],
        }
        print_json(told | {"added": [join["name"] for join in found], "post": post, "warnings": warnings})
    else:
        print_post(post, warnings)


def _join(seat: Seat, joins: list[Json]) -> list[Json]:
    replies: list[Json] = []
    for join in joins:
        try:
            replies.append(seat.send(json.dumps({"join": join})))
        except Refusal as refusal:
            done = ", ".join(earlier["name"] for earlier in joins[: len(replies)]) or "nobody"
            message = f"{join['name']}: {refusal.message} Added before that: {done}."
            raise Refusal(refusal.code, message, refusal.field) from None
    return replies


def use(
    table: Annotated[
        str | None,
        typer.Argument(
            help="A remembered table's number or title, an encounter's link, or a server's address."
        ),
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="ROLLKEEPER_TOKEN", help="With a link or an address: a seat's token. - asks for it."
        ),
    ] = None,
    written_in: Format = None,
    max_length: MaxLength = None,
    as_json: AsJson = False,
) -> None:
    """Switch to a remembered table, or sit down at an encounter. --format and --max-length are remembered."""
    with refusals(as_json):
        memory = recall()
        if link := _LINK.fullmatch((table or "").strip()):
            given = typer.prompt("Token", hide_input=True, err=True) if token == "-" else token
            found = _confirmed_table(memory, link[1], link[2], given.strip() if given else None)
        else:
            found = memory.find(table)
        found = restyled(found, written_in, max_length)
        number = remember(found, use=True)
    print_result(as_json, described(found, number), now_at(found, number))


def _confirmed_table(memory: Memory, address: str, encounter: str | None, token: str | None) -> Remembered:
    """The server is asked first, so that a wrong token never takes the place of a right one."""
    if token is not None:
        parts = _TOKEN.fullmatch(token)
        if not parts or encounter not in (None, parts[1]):
            why = "is for another encounter" if parts else "is no seat's token, which starts rks_"
            raise Refusal(
                Code.INVALID_INPUT, f"That token {why}. Check --token and ROLLKEEPER_TOKEN.", "token"
            )
        encounter = parts[1]
    if encounter is None:
        message = (
            "That address names no encounter. Give --token, or the encounter's link, which has /e/ in it."
        )
        raise Refusal(Code.INVALID_INPUT, message, "token")
    with connected(address) as server:
        about = Seat(server, encounter, token).about()
    table = Remembered(
        server=server.address, encounter=encounter, title=about["title"], seat=about["viewerSeat"]
    )
    number = memory.number_of(table)
    return (memory.tables[number - 1] if number else table).but(token=token)


def described(table: Remembered, number: int) -> Json:
    return {"table": number} | table.model_dump(mode="json", exclude={"token"})


def now_at(table: Remembered, number: int) -> str:
    return f"Now at table {number}, {table.title}, as {table.seat or 'a spectator'}."
