"""`rollkeeper demo`: a whole fight through the real API, on a server of its own, then verified."""

import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.files import write_bytes
from rollkeeper.clients.cli.launch import launched
from rollkeeper.clients.cli.output import REFUSED, AsJson, console, print_json, refusals
from rollkeeper.clients.cli.scoreboard import scoreboard
from rollkeeper.clients.cli.verify import print_report
from rollkeeper.clients.client.seat import Seat
from rollkeeper.clients.client.server import connected
from rollkeeper.ledger.verifier import verify
from rollkeeper.rules.registry import demo_of, find_ruleset

_MOST_COMMANDS = 400
# The groups of actions that may move a fight on.
_DEEDS = ("Answer", "Attack", "Move", "Other")
_ACTIONS = """actions(actor: $actor) {
    primary group line parameters { name required many default options { value } } }"""


def demo(
    ruleset: Annotated[str, typer.Option(help="The system, such as fallout2d20 or d100.")] = "nukaloha",
    out: Annotated[Path | None, typer.Option(help="Where to keep the fight's ledger.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play a fight through the real API on a server of its own, then verify its ledger."""
    with refusals(as_json):
        system = find_ruleset(ruleset)
        if (file := demo_of(system)) is None:
            message = f"{system.title} has no demo: there is no demo.yaml in its package, {system.package}."
            raise Refusal(Code.NOTHING_TO_DO, message, "ruleset")
        with (
            tempfile.TemporaryDirectory() as folder,
            launched(Path(folder), {"rate_limit": "off", "log_level": "warning"}) as (url, _),
            connected(url) as server,
        ):
            gm, opened = Seat.open(server, file)
            receipts = []
            for reply in chain([opened], _play(gm)):
                receipts.append(reply["receipt"])
                if not as_json:
                    _print_reply(reply)
            state, ledger = gm.state(), gm.export()
        report = verify(ledger, receipts=receipts, key=state["key"])
        if out:
            write_bytes(out, ledger)
    if as_json:
        print_json(report.model_dump(mode="json") | {"state": state})
    else:
        console.print(scoreboard(state))
        console.print(f"The last receipt: {receipts[-1]}\n")
        print_report(report, pinned=True)
    if not report.ok:
        raise typer.Exit(REFUSED)


def _print_reply(reply: Json) -> None:
    for event in reply["events"]:
        if not event["routine"]:
            console.print(f"{reply['seq']:>3}  {event['text']}")


def _play(gm: Seat) -> Iterator[Json]:
    """The GM, and a player for each player character, know no rules: they take what `actions` offers."""
    players = {}
    for name in (c["name"] for c in gm.state()["combatants"] if not c["npc"]):
        seated = gm.send(json.dumps({"addSeat": {"name": f"{name}'s player", "combatants": [name]}}))
        players[name] = replace(gm, token=seated["token"])
        yield seated
    yield gm.send("start")
    last = None
    for _ in range(_MOST_COMMANDS):
        if not (awaited := gm.state()["waitingFor"]):
            return
        actor, seat = awaited[0], players.get(awaited[0], gm)
        actions = seat.ask(_ACTIONS, "$actor: String!", {"actor": actor})["actions"]
        line = next(_lines(actions, has_acted=actor == last), None)
        yield seat.send(line) if line else gm.send("skip")
        last = actor
    yield gm.send("end Both sides tire of it.")


def _lines(actions: list[Json], has_acted: bool) -> Iterator[str]:
    """The best first: what the fight expects, or else one other thing, and then the end of the turn."""
    primary = [action for action in actions if action["primary"]]
    ending = [action for action in actions if action["group"] == "Turn"]
    others = [action for action in actions if action["group"] in _DEEDS and not has_acted]
    for action in (*primary, *others, *ending):
        given = {p["name"]: _first_value(p) for p in action["parameters"] if p["required"]}
        if None not in given.values():
            yield " ".join(
                (
                    action["line"],
                    *(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in given.items()),
                )
            )


def _first_value(parameter: Json) -> object:
    values = [option["value"] for option in parameter["options"][:1]]
    return (values or None) if parameter["many"] else parameter["default"] or next(iter(values), None)
