"""`do`, `show`, `choices`, `odds` and `post`: playing a fight."""

import re
from collections.abc import Iterator
from typing import Annotated

import typer
from rich.text import Text

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.output import AsJson, console, print_json, print_result
from rollkeeper.clients.cli.roll import notation_text
from rollkeeper.clients.cli.scoreboard import scoreboard, sheet, standing
from rollkeeper.clients.cli.table.shared import (
    Format,
    MaxLength,
    OwnView,
    Which,
    keep,
    posting_of,
    print_post,
    restyled,
    seated,
)

_RANGE = re.compile(r"#?([0-9]{1,9})(\s*(?:-|–|\.\.)\s*#?([0-9]{1,9})?)?")


def do(
    words: Annotated[list[str], typer.Argument(help='A command, such as: attack Joe "Ghoul 1" Pistol')],
    request_id: Annotated[
        str | None, typer.Option(help="Take up a command whose outcome was unknown, without rolling twice.")
    ] = None,
    written_in: Format = None,
    max_length: MaxLength = None,
    own_view: OwnView = False,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Send any command, and print the text to paste."""
    first, *rest = " ".join(words).split() or [""]
    if first.lower() == "help":
        help_("".join(rest) or None, which, as_json)
        return
    notes = []
    with seated(which, as_json) as (seat, table):
        posting = posting_of(restyled(table, written_in, max_length), own_view)
        reply = seat.send(_line(words), posting, request_id)
        token = reply["token"]
        # A token is its seat's id and then a secret, and a reissued one has made the remembered one useless.
        if token and table.token and token.rpartition("_")[0] == table.token.rpartition("_")[0]:
            keep(table.but(token=token), use=False)
            reply["token"] = None
            notes.append("Your new token is remembered.")
        elif token:
            notes.append(f"Not part of the post. Send the seat's holder this, in private:\n{token}")
    if reply["post"] is None:
        notes.append(f"It was played: do not send it again. See `rollkeeper table post {reply['seq']}`.")
    if as_json:
        print_json(reply)
    else:
        print_post(reply["post"], reply["warnings"], notes)


def help_(
    command: Annotated[str | None, typer.Argument(help="Only the commands that begin with this.")] = None,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """List the commands that your seat may send, and how each is typed."""
    with seated(which, as_json) as (seat, _):
        found = [one for one in seat.help() if one["key"].lower().startswith((command or "").lower())]
    told = (f"{one['usage']}\n    {one['summary']}" for one in found)
    print_result(as_json, {"commands": found}, "\n".join(told) or "Your seat has no such command.")


def _line(words: list[str]) -> str:
    """A lone word may be a whole line."""
    from rollkeeper.rules.lines.words import rejoin

    return notation_text(words if len(words) == 1 else list(map(rejoin, words)))


def show(
    name: Annotated[str | None, typer.Argument(help="Show this combatant's whole sheet.")] = None,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Show the fight, or one sheet, as your seat sees it, secrets and all."""
    if name is not None:
        _show_sheet(name, which, as_json)
        return
    with seated(which, as_json) as (seat, _):
        state = seat.state()
        if as_json:
            print_json(state)
            return
        shown = seat.display()
    console.print(f"{state['title']}, under {state['ruleset']}, at entry {state['seq']}", style="bold")
    for line in _custody(state["custody"]):
        console.print(Text(line))
    console.print(scoreboard(state))
    for each in (shown | {"name": "The table"}, *shown["combatants"]):
        if line := standing(each):
            console.print(Text(f"{each['name']}: {line}"))
    for line in _unsettled(state):
        console.print(line)


def _show_sheet(name: str, which: Which, as_json: bool) -> None:
    with seated(which, as_json) as (seat, _):
        (combatant,) = seat.display(name)["combatants"]
    if as_json:
        print_json(combatant)
        return
    console.print(Text(f"{combatant['name']}: {standing(combatant)}", style="bold"))
    console.print(sheet(combatant) if combatant["sections"] else "The sheet is hidden.")


def _custody(custody: Json) -> Iterator[str]:
    if closed := custody["closed"]:
        yield closed["text"]
    if witness := custody["witness"]:
        yield witness["trouble"] or f"Its witness is {witness['url']}"
    if former := custody["formerWitnessUrl"]:
        yield f"The GM has removed a witness, or restored a backup that lacks it: {former}"


def _unsettled(state: Json) -> Iterator[str]:
    if state["overdue"]:
        yield "The turn is overdue: the GM may `skip` it."
    if state["clockPaused"]:
        yield "The clock is paused."
    if ground := state.get("ground"):
        piles = ", ".join(f"{pile['name']} ×{pile['count']}" for pile in ground)
        yield f"On the ground: {piles}."
    for proposal in state.get("proposals", ()):
        yield f"Entry {proposal['entry']} proposes a change to {proposal['name']}: `accept` or `refuse` it."
    for dispute in state["disputes"]:
        yield f"Dispute {dispute['seq']}, by {dispute['seat']} over entry {dispute['entry']}, is open."
    for secret in state["secrets"]:
        whose = f": {secret['name']}" if secret["name"] else ""
        yield f"Entry {secret['entry']} keeps a {secret['kind']} secret{whose}."


def choices(
    actor: Annotated[str | None, typer.Argument(help="A combatant. By default, whoever is awaited.")] = None,
    kind: Annotated[str | None, typer.Option(help="Only this command, such as attack.")] = None,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """List what a combatant may do right now, each as a line for `do`."""
    found = []
    with seated(which, as_json) as (seat, _):
        for name in [actor] if actor else seat.state()["waitingFor"]:
            try:
                found += [{"actor": name} | choice for choice in seat.choices(name, kind)]
            except Refusal as refusal:
                if actor or refusal.code is not Code.HIDDEN:
                    raise
    text = "\n".join(choice["line"] for choice in found) or "There is nothing to choose right now."
    print_result(as_json, {"choices": found}, text)


def odds(
    words: Annotated[list[str], typer.Argument(help='An attack, such as: Joe "Ghoul 1" Pistol')],
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Show the exact odds of an attack, without making it."""
    with seated(which, as_json) as (seat, _):
        line = _line(words)
        found = seat.odds(line if re.match(r"(?i)\s*(?:attack\s|\{)", line) else f"attack {line}")
    if as_json:
        print_json(found)
        return
    damage = found["damage"]
    console.print(f"{found['actor']} on {found['target']}, with {found['weapon']}", style="bold")
    for key, what in (("hit", "Hits"), ("critical", "Is a critical"), ("drop", "Drops the target")):
        console.print(f"{what}: {found[key]['percent']:.2f}%")
    console.print(f"Damage: {damage['lowest']} to {damage['highest']}, mean {damage['mean']['decimal']:.2f}")
    for omission in found["leftOut"]:
        console.print(f"Not counted: {omission['text']}")


def post(
    entries: Annotated[
        str | None, typer.Argument(metavar="[RANGE]", help="Such as 7, 7-12 or 7-. By default, the latest.")
    ] = None,
    written_in: Format = None,
    max_length: MaxLength = None,
    own_view: OwnView = False,
    which: Which = None,
    as_json: AsJson = False,
) -> None:
    """Print some entries as text to paste."""
    with seated(which, as_json) as (seat, table):
        text = seat.post(*_ends(entries), posting_of(restyled(table, written_in, max_length), own_view))
    print_result(as_json, {"post": text}, text)


def _ends(entries: str | None) -> tuple[int | None, int | None]:
    if entries is None:
        return None, None
    if not (found := _RANGE.fullmatch(entries.strip())):
        raise Refusal(Code.INVALID_INPUT, "A range of entries looks like 7, 7-12 or 7-.", "range")
    first, onwards, last = found.groups()
    return int(first), int(last) if last else None if onwards else int(first)
