"""`rollkeeper demo`: a whole fight through the real API, on a server of its own, then verified."""

import json
import secrets
import tempfile
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rollkeeper.cli.files import write_bytes
from rollkeeper.cli.launch import launched
from rollkeeper.cli.output import REFUSED, AsJson, console, print_json, refusals
from rollkeeper.cli.scoreboard import scoreboard
from rollkeeper.cli.verify import print_report
from rollkeeper.model import Json
from rollkeeper.refusal import Code, Refusal

if TYPE_CHECKING:
    import httpx

_MOST_COMMANDS = 400
_PREFERRED = ("attack", "endTurn", "pass")

_PAYLOAD = "userErrors { code message } token seq hash receipt events { type text } encounter { id }"
_CREATE = (
    "mutation($input: CreateEncounterFromFileInput!) "
    f"{{ it: createEncounterFromFile(input: $input) {{ {_PAYLOAD} }} }}"
)
_SEND = f"mutation($input: SendLineInput!) {{ it: sendLine(input: $input) {{ {_PAYLOAD} }} }}"
_CHOICES = (
    "query($id: ID!, $actor: String!) { it: encounter(id: $id) { choices(actor: $actor) { kind line } } }"
)
_ROUTINE = {"turnStarted", "turnEnded", "passedOver", "placed", "clockSet"}


def demo(
    ruleset: Annotated[str, typer.Option(help="nukaloha, fallout2d20 or d100.")] = "nukaloha",
    out: Annotated[Path | None, typer.Option(help="Where to keep the fight's ledger.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play a fight through the real API on a server of its own, then verify its ledger."""
    import httpx

    from rollkeeper.ledger.verifier import verify
    from rollkeeper.rules.registry import find_ruleset

    with refusals(as_json):
        package = find_ruleset(ruleset).sheet.__module__.rpartition(".")[0]
        file = files(package).joinpath("demo.yaml").read_text(encoding="utf-8")
        with (
            tempfile.TemporaryDirectory() as folder,
            launched(Path(folder), {"rate_limit": "off", "log_level": "warning"}) as (url, _),
            httpx.Client(base_url=url, trust_env=False, timeout=30) as http,
        ):
            table = _Table(http, file)
            for reply in table.play():
                if not as_json:
                    _print_reply(reply)
            state, ledger = table.state(), http.get(f"/v1/encounters/{table.id}/ledger").content
        report = verify(ledger, receipts=table.receipts, key=state["key"])
        if out:
            write_bytes(out, ledger)
    if as_json:
        print_json(report.model_dump(mode="json") | {"state": state})
    else:
        console.print(scoreboard(state))
        console.print(f"The last receipt: {table.receipts[-1]}\n")
        print_report(report, pinned=True)
    if not report.ok:
        raise typer.Exit(REFUSED)


def _print_reply(reply: Json) -> None:
    for event in reply["events"]:
        if event["type"] not in _ROUTINE:
            console.print(f"{reply['seq']:>3}  {event['text']}")


class _Table:
    """A GM, and a player for each player character, who know no rules: they take what `choices` offers."""

    def __init__(self, http: "httpx.Client", file: str) -> None:
        self._http = http
        self._opened = self._ask(_CREATE, {"input": {"file": file}}, None)
        self.id, self._gm, self._saw = (
            self._opened["encounter"]["id"],
            self._opened["token"],
            self._opened["hash"],
        )
        self.receipts = [self._opened["receipt"]]

    def state(self) -> Json:
        state: Json = self._http.get(f"/v1/encounters/{self.id}").json()
        return state

    def play(self) -> Iterator[Json]:
        yield self._opened
        tokens = {}
        for name in (c["name"] for c in self.state()["combatants"] if not c["npc"]):
            seated = self._send(
                json.dumps({"addSeat": {"name": f"{name}'s player", "combatants": [name]}}), self._gm
            )
            tokens[name] = seated["token"]
            yield seated
        yield self._send("start", self._gm)
        for _ in range(_MOST_COMMANDS):
            if not (awaited := self.state()["waitingFor"]):
                return
            token = tokens.get(awaited[0], self._gm)
            yield self._send(self._choose(awaited[0], token), token)
        yield self._send("end Both sides tire of it.", self._gm)

    def _choose(self, actor: str, token: str) -> str:
        choices = self._ask(_CHOICES, {"id": self.id, "actor": actor}, token)["choices"]
        lines = [choice["line"] for kind in _PREFERRED for choice in choices if choice["kind"] == kind]
        return str([*lines, *(choice["line"] for choice in choices), "skip"][0])

    def _send(self, line: str, token: str) -> Json:
        given = {"encounterId": self.id, "line": line, "requestId": secrets.token_hex(8)}
        cut = {} if token == self._gm else {"entropy": secrets.token_hex(16), "saw": self._saw}
        reply: Json = self._ask(_SEND, {"input": given | cut}, token)
        self._saw = reply["hash"]
        self.receipts.append(reply["receipt"])
        return reply

    def _ask(self, query: str, variables: Json, token: str | None) -> Any:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        answer = self._http.post(
            "/graphql", json={"query": query, "variables": variables}, headers=headers
        ).json()
        if refusals := answer.get("errors") or answer["data"]["it"].get("userErrors"):
            raise Refusal(Code.INTERNAL, f"The demo's server refused a step: {refusals[0]['message']}")
        return answer["data"]["it"]
