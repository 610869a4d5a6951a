"""One encounter, from one seat or as a spectator."""

import dataclasses
import json
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.client.server import Server
from rollkeeper.ledger.entry import hash_of
from rollkeeper.ledger.receipt import Receipt

_POSTING = "$format: PostFormat! = plain, $maxLength: Int, $ownView: Boolean! = false"
_POST = "format: $format, maxLength: $maxLength, ownView: $ownView"
_EVENTS = "events { type text routine }"
_PAYLOAD = f"userErrors {{ code message field }} seq receipt token {_EVENTS} post({_POST})"
_OPEN = f"""mutation($input: CreateEncounterFromFileInput!, {_POSTING}) {{
    createEncounterFromFile(input: $input) {{ {_PAYLOAD} encounter {{ id title viewerSeat }} }} }}"""
_SEND = f"""mutation($input: SendLineInput!, {_POSTING}) {{
    sendLine(input: $input) {{ {_PAYLOAD} entries {{ json }} }} }}"""
_RELAY = f"""mutation($input: SendLineInput!, {_POSTING}) {{
    sendLine(input: $input) {{ {_PAYLOAD} entries {{ secret }} }} }}"""
_ABOUT = "title ruleset private seq hash viewerSeat state { seats { name gm } secrets { entry } }"
_CHANCE = "{ fraction percent }"
_ODDS = f"""odds(attack: {{line: $line}}) {{
    actor target weapon hit {_CHANCE} critical {_CHANCE} drop {_CHANCE}
    damage {{ lowest highest mean {{ fraction decimal }} }} leftOut {{ code text }} }}"""
_LEDGER = f"""ledger(
    after: $after, last: $last, seat: $seat, combatant: $combatant, round: $round, kind: $kind) {{
    nodes {{ seq time seat round kind line sealed receipt witnessAnswer followsAnswer {_EVENTS} }}
    pageInfo {{ hasNextPage endCursor }} }}"""
_FILTERS = "$after: String, $last: Int, $seat: String, $combatant: String, $round: Int, $kind: String"
_EXPLANATION = "{ verdict grade cutBy text problem { seq code message } entry { seq receipt } }"
_FAIRNESS = """fairness(seat: $seat, side: $side, combatant: $combatant) { text counts {
    luck chance secretRolls undoneRolls undoneEntries overrides reseals restores
    gmModifiers unseenGmEntries unrevealedRulings bends { kind count }
    dice { sides count mean expectedMean } } }"""


@dataclass(frozen=True)
class Posting:
    """How posts are wanted."""

    format: str = "plain"
    max_length: int | None = None
    own_view: bool = False

    def as_variables(self) -> Json:
        return {"format": self.format, "maxLength": self.max_length, "ownView": self.own_view}


_PLAIN = Posting()


@dataclass(frozen=True)
class Seat:
    server: Server
    encounter: str
    # A seat's token or a client key. None for a spectator.
    token: str | None = dataclasses.field(default=None, repr=False)
    # With a client key: `asSeat` or `asUser`, which GraphQL alone is told.
    acting: Json = dataclasses.field(default_factory=dict)

    @classmethod
    def open(
        cls, server: Server, file: str, posting: Posting = _PLAIN, client_key: str | None = None
    ) -> tuple["Seat", Json]:
        """The GM's seat at a new encounter, and the reply."""
        given = {"input": {"file": file, "requestId": secrets.token_hex(16)}}
        reply = server.mutate(_OPEN, client_key, given | posting.as_variables())
        return cls(server, reply["encounter"]["id"], reply.pop("token")), reply

    def send(self, line: str, posting: Posting = _PLAIN, request_id: str | None = None) -> Json:
        """A player's command cuts the deck. `request_id` takes up an earlier try whose outcome is unknown."""
        try:
            seen = self.about()
        except Refusal as refusal:
            if refusal.code is not Code.BAD_TOKEN or request_id is None:
                raise
            # The earlier try may have been a GM's that replaced this very token.
            seen = {"gm": True, "seq": 0}
        cut = {} if seen["gm"] else {"entropy": secrets.token_hex(16), "saw": seen["hash"]}
        given = {"encounterId": self.encounter, "line": line, "requestId": request_id or secrets.token_hex(8)}
        try:
            reply = self.server.mutate(_SEND, self.token, {"input": given | cut} | posting.as_variables())
        except Refusal as refusal:
            if refusal.code is not Code.OUTCOME_UNKNOWN:
                raise
            message = (
                f"{refusal.message} To learn its outcome without rolling twice, "
                f"send it again with the request id {given['requestId']}."
            )
            raise Refusal(refusal.code, message, "requestId") from None
        entries = [json.loads(entry["json"]) for entry in reply.pop("entries")]
        # The entry of an earlier try holds that try's entropy.
        earlier = request_id is not None and entries[0]["seq"] <= seen["seq"]
        _require_as_sent(entries, reply["receipt"], {} if earlier else cut)
        return reply | {"firstSeq": entries[0]["seq"]}

    def relay(self, line: str, params: Json, posting: Posting = _PLAIN) -> Json:
        """Send a command for someone else, with no cut: entropy that they never saw is not theirs to confirm.

        `terms` must make a retry safe, with a `requestId` or a seat's `externalId`.
        """
        given = {"encounterId": self.encounter, "line": line} | self.acting | params
        return self.server.mutate(_RELAY, self.token, {"input": given} | posting.as_variables())

    def delete(self) -> None:
        self.server.delete(f"/v1/encounters/{self.encounter}", self.token)

    def about(self) -> Json:
        about: Json = self.ask(_ABOUT)
        state = about.pop("state")
        gm = any(seat["gm"] and seat["name"] == about["viewerSeat"] for seat in state["seats"])
        return about | {"gm": gm, "secrets": len(state["secrets"])}

    def in_public(self) -> "Seat":
        """A view that holds no secret."""
        # Asked alone, since a server that lacks the encounter's system has no state to give.
        if not self.ask("private")["private"]:
            return replace(self, token=None)
        about = self.about()
        if about["gm"] and about["secrets"]:
            message = "A private encounter has no spectators, and the GM's view of this one holds secrets."
            raise Refusal(Code.HIDDEN, f"{message} Use a player's seat, or ask for your own view.")
        return self

    def state(self) -> Json:
        return self._get("")

    def display(self, combatant: str | None = None) -> Json:
        """Meters, conditions and places in words: everyone's, or one combatant's with its sheet."""
        query = "" if combatant is None else f"?{urlencode({'combatant': combatant})}"
        return self._get(f"/display{query}")

    def party(self) -> Json:
        return self._get("/party")

    def _get(self, path: str) -> Json:
        return dict(json.loads(self.server.get(f"/v1/encounters/{self.encounter}{path}", self.token)))

    def help(self) -> list[Json]:
        return list(self.ask("help { key usage summary }")["help"])

    def export(self) -> bytes:
        return self.server.get(f"/v1/encounters/{self.encounter}/ledger", self.token)

    def post(self, first: int | None, last: int | None, posting: Posting) -> str:
        field = f"post(fromSeq: $first, toSeq: $last, {_POST})"
        variables = {"first": first, "last": last} | posting.as_variables()
        return str(self.ask(field, f"$first: Int, $last: Int, {_POSTING}", variables)["post"])

    def choices(self, actor: str, kind: str | None = None) -> list[Json]:
        field = "choices(actor: $actor, kind: $kind) { kind using target line }"
        return list(
            self.ask(field, "$actor: String!, $kind: String", {"actor": actor, "kind": kind})["choices"]
        )

    def odds(self, line: str) -> Json:
        return dict(self.ask(_ODDS, "$line: String!", {"line": line})["odds"])

    def log(self, filters: Json, last: int | None = None) -> Iterator[Json]:
        """Every entry that passes the filters, or else the `last` few, up to a page."""
        if last is not None and last > limits.PAGE:
            raise Refusal(Code.LIMIT_EXCEEDED, f"Ask for the last {limits.PAGE} at most, or for all.", "last")
        after, more = None, True
        while more:
            page = self.ask(_LEDGER, _FILTERS, filters | {"after": after, "last": last})["ledger"]
            yield from page["nodes"]
            after, more = page["pageInfo"]["endCursor"], page["pageInfo"]["hasNextPage"]

    def explain(self, seq: int) -> Json:
        return dict(self.ask(f"explain(seq: $seq) {_EXPLANATION}", "$seq: Int!", {"seq": seq})["explain"])

    def explain_receipt(self, receipt: str) -> Json:
        document = f"query($receipt: String!) {{ explainReceipt(receipt: $receipt) {_EXPLANATION} }}"
        return dict(self.server.query(document, self.token, {"receipt": receipt}))

    def fairness(self, whose: Json) -> Json:
        return dict(
            self.ask(_FAIRNESS, "$seat: String, $side: String, $combatant: String", whose)["fairness"]
        )

    def ask(self, fields: str, declared: str = "", variables: Json | None = None) -> Any:
        """Any fields of the encounter. `declared` declares their variables."""
        document = f"""query($id: ID!, $asSeat: String, $asUser: String, {declared}) {{
            encounter(id: $id, asSeat: $asSeat, asUser: $asUser) {{ {fields} }} }}"""
        given = {"id": self.encounter} | self.acting | (variables or {})
        return self.server.query(document, self.token, given)


def _require_as_sent(entries: list[Json], receipt: str, cut: Json) -> None:
    """A host that swapped the entropy could choose the dice, and they would pass for the player's cut."""
    if any(hash_of(entry) != entry["hash"] for entry in entries) or str(Receipt.of(entries[-1])) != receipt:
        fault = "is not the one that its receipt names"
    elif any(entries[0].get(field) != value for field, value in cut.items()):
        fault = f"does not hold the cut that was sent, entropy {cut['entropy']} after {cut['saw']}"
    else:
        return
    message = f"Do not trust these dice: the server's entry {entries[0]['seq']} {fault}. Receipt: {receipt}"
    raise Refusal(Code.INTERNAL, message)
