"""`list`: every remembered table, and whose turn it is there."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Annotated

import typer

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Refusal
from rollkeeper.clients.cli.output import AsJson, console, print_json, refusals
from rollkeeper.clients.cli.table.memory import Remembered, RememberedCampaign, recall, remember
from rollkeeper.clients.cli.table.opening import described
from rollkeeper.clients.client.campaign import Campaign
from rollkeeper.clients.client.seat import Seat
from rollkeeper.clients.client.server import connected

_TURN = "waitingOnYou answersDue state { waitingFor overdue } custody { nextId closed { because } }"
_AT_ONCE = 8


def list_(
    tokens: Annotated[bool, typer.Option("--tokens", help="Show their tokens too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List your tables and your campaigns'. What waits on you, or is overdue, comes first."""
    with refusals(as_json), ThreadPoolExecutor(_AT_ONCE) as pool:
        for found in list(pool.map(_tables_of, recall().campaigns)):
            for table in found:
                if all(table.encounter != known.encounter for known in recall().tables):
                    remember(table, use=False)
        memory = recall()
        turns = list(pool.map(_turn_at, memory.tables))
    rows = list(enumerate(zip(memory.tables, turns, strict=True), start=1))
    if as_json:
        listed = [
            described(t, n) | {"turn": turn} | ({"token": t.token} if tokens else {}) for n, (t, turn) in rows
        ]
        print_json({"current": memory.current or None, "tables": listed})
        return
    if not rows:
        console.print("No table is remembered yet.")
    rows.sort(key=lambda row: [not row[1][1].get(fact) for fact in ("waitingOnYou", "overdue")])
    for number, (table, turn) in rows:
        mark = "*" if number == memory.current else " "
        console.print(f"{mark} {number}  {table.title}, as {table.seat or 'a spectator'}, in {table.format}")
        console.print(f"     {turn['text']}", style="bold" if turn.get("waitingOnYou") else None)
        console.print(f"     {table.server}/e/{table.encounter}")
        if tokens and table.token:
            console.print(f"     {table.token}")


def _tables_of(known: RememberedCampaign) -> list[Remembered]:
    with suppress(Refusal), connected(known.server, patient=False) as server:
        found = Campaign(server, known.id, known.link).ask("encounters { id title viewerSeat }")["encounters"]
        return [
            Remembered(
                server=known.server,
                encounter=e["id"],
                title=e["title"],
                seat=e["viewerSeat"],
                token=known.link,
            )
            for e in found
        ]
    return []


def _turn_at(table: Remembered) -> Json:
    """One server that is away must not hide the other tables."""
    try:
        with connected(table.server, patient=False) as server:
            found = Seat(server, table.encounter, table.token).ask(_TURN)
    except Refusal as refusal:
        return {"text": refusal.message}
    turn: Json = found["state"] | {"waitingOnYou": found["waitingOnYou"]}
    custody = found["custody"]
    if custody["closed"] or (custody["nextId"] and not turn["waitingFor"]):
        return {"text": "It is closed." if custody["closed"] else "Its party has moved on."}
    who = ", ".join(turn["waitingFor"] or found["answersDue"])
    text = (
        f"Waiting on you: {who or 'a proposal'}"
        if turn["waitingOnYou"]
        else f"Waiting for {who}"
        if who
        else "No fight is on"
    )
    return turn | {"text": f"{text}{' (overdue)' * turn['overdue']}."}
