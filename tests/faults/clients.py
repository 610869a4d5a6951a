"""Clients as they should be written: retry with the same request id, and keep every receipt."""

import json
import random
import threading
import time
from collections import Counter
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException

from rollkeeper.base import limits
from tests.support.api import bearer
from tests.support.redises import HOST
from tests.support.servers import eventually

# So sturdy that no run ends the fight.
_SHEET = {"str": 5, "per": 5, "agl": 5, "lck": 4, "level": 1, "maxHp": 1_000_000} | {
    "weapons": [{"name": "Pistol", "kind": "ranged", "wpn": 1}]
}
DUELLISTS = [{"name": name, "side": name, "sheet": _SHEET} for name in ("Joe", "Leilani")]

_RETRY = {"UNAVAILABLE", "OUTCOME_UNKNOWN", "RATE_LIMITED", "NO_REPLY"}
# Two clients share each table, so each sometimes acts on a turn that has passed.
_BY_THE_RULES = {"NOT_YOUR_TURN", "NO_ACTIONS_LEFT", "NOTHING_TO_DO"}
_NO_REPLY = {"code": "NO_REPLY"}
_PATIENCE_SECONDS = 90
_STRAYING = 0.1
_SEND = "mutation($input: SendLineInput!) { sendLine(input: $input) { receipt userErrors { code message } } }"


@dataclass(slots=True)
class Request:
    """Its id is also written into its command or its entropy, so that the ledger shows each copy of it."""

    id: str
    kind: str
    encounter: str | None
    # When the first attempt began that was not answered UNAVAILABLE, and when the last ended.
    sent: float = 0
    answered: float = 0
    receipt: str | None = None


def open_table(api):
    table = api.open(*DUELLISTS)
    table.seat("Player", "Joe", "Leilani")
    table.send({"start": {}})
    # Undo goes only so deep, so after these it can never take the fight back to before its start.
    for _ in range(limits.UNDO_DEPTH):
        table.send({"damage": {"target": "Joe", "amount": 1, "reason": "A scratch."}})
    return table


class Crowd:
    """Two clients at each table. They favour one service, but any attempt may go to the other."""

    def __init__(self, ports, tables, seed, creating):
        self.requests, self.setbacks, self.slowest_refusal = [], Counter(), 0.0
        # By encounter, and under None for all of them.
        self._receipts = Counter()
        self.lock, self.leaving = threading.Lock(), threading.Event()
        self._errors = []
        clients = (
            _Client(self, ports[::-1] if n % 2 else ports, table, f"{seed}-{n}", creating)
            for n, table in enumerate(tables * 2)
        )
        self._threads = [threading.Thread(target=self._run, args=(client,)) for client in clients]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self.leaving.set()
        for thread in self._threads:
            thread.join()
        if self._errors:
            raise self._errors[0]

    def wait_for(self, condition):
        eventually(lambda: self._errors or condition(), _PATIENCE_SECONDS)
        assert not self._errors

    def let_write(self, count, at=None):
        """Wait for that many more receipts, from one table or from any."""
        wanted = self._receipts[at] + count
        while (held := self._receipts[at]) < wanted:
            self.wait_for(lambda: self._receipts[at] > held)

    @property
    def acknowledged(self):
        return self._receipts[None]

    def note(self, request):
        with self.lock:
            self.requests.append(request)
            if request.receipt:
                self._receipts.update({None, request.encounter})

    def let_meet(self, *setbacks):
        before = sum(self.setbacks[setback] for setback in setbacks)
        self.wait_for(lambda: sum(self.setbacks[setback] for setback in setbacks) > before)

    def _run(self, client):
        try:
            while not self.leaving.is_set():
                client.play()
        except Exception as error:
            self._errors.append(error)
        finally:
            client.hang_up()


class _Client:
    def __init__(self, crowd, ports, table, name, creating):
        self._crowd, self._table, self._name = crowd, table, name
        # With httpx, the clients would take more of the machine than the services do.
        self._connections = [HTTPConnection(HOST, port, timeout=30) for port in ports]
        # Apart, so that the commands chosen do not depend on how many retries there were.
        self._chance, self._routing = random.Random(name), random.Random(f"route {name}")
        self._kinds = {"roll": 67, "attack": 16, "undo": 8, "damage": 8, "create": 1 if creating else 0}
        self._count = 0

    def play(self):
        self._count += 1
        (kind,) = self._chance.choices(list(self._kinds), list(self._kinds.values()))
        request = Request(f"request-{self._name}-{self._count:06}", kind, self._table.id)
        send = self._prepare(request)
        give_up = time.monotonic() + _PATIENCE_SECONDS
        while (code := self._attempt(request, send)) in _RETRY:
            assert time.monotonic() < give_up, f"{request} still gets {code}"
            time.sleep(self._routing.uniform(0.01, 0.1))
        assert code is None or code in _BY_THE_RULES, f"{request} got {code}"
        request.answered = time.time()
        self._crowd.note(request)
        time.sleep(self._routing.uniform(0, 0.01))

    def _attempt(self, request, send):
        began = time.time()
        answer = send()
        code, request.receipt = answer.get("code"), answer.get("receipt")
        assert code or request.receipt, answer
        if code != "UNAVAILABLE":
            request.sent = request.sent or began
        if code in _RETRY:
            with self._crowd.lock:
                self._crowd.setbacks[code] += 1
                self._crowd.slowest_refusal = max(self._crowd.slowest_refusal, time.time() - began)
        return code

    def _prepare(self, request):
        if request.kind == "create":
            file = {"title": request.id, "ruleset": "nukaloha", "combatants": DUELLISTS}
            request.encounter = None
            return lambda: self._call("/v1/encounters", file | {"requestId": request.id})
        seat, command, terms = self._choose(request)
        token, terms = self._table.tokens[seat], terms | {"requestId": request.id}
        path = f"/v1/encounters/{self._table.id}/commands"

        def by_rest():
            return self._call(path, command | terms, token)

        def by_graphql():
            given = {"encounterId": self._table.id, "line": json.dumps(command)} | terms
            answer = self._call("/graphql", {"query": _SEND, "variables": {"input": given}}, token)
            if answer is _NO_REPLY:
                return answer
            assert "errors" not in answer, answer
            payload = answer["data"]["sendLine"]
            return payload["userErrors"][0] if payload["userErrors"] else payload

        return lambda: self._routing.choice((by_rest, by_rest, by_graphql))()

    def _choose(self, request):
        if request.kind == "undo":
            return "GM", {"undo": {"reason": request.id}}, {}
        if request.kind == "damage":
            return "GM", {"damage": {"target": "Joe", "amount": 1, "reason": request.id}}, {}
        if request.kind == "roll" or not (state := self._look()):
            request.kind = "roll"
            return "Player", {"roll": {"notation": "2d20kh1+3", "label": request.id}}, {}
        terms = {"entropy": request.id, "saw": state["hash"]}
        actor = state["waitingFor"][0]
        target = "Leilani" if actor == "Joe" else "Joe"
        return "Player", {"attack": {"actor": actor, "target": target, "weapon": "Pistol"}}, terms

    def _look(self):
        """The state, if it can be had and shows someone to act."""
        state = self._call(f"/v1/encounters/{self._table.id}")
        assert "hash" in state or state["code"] in _RETRY, state
        return state if state.get("waitingFor") else None

    def _call(self, path, body=None, token=None):
        # A change of service costs a lost race and a fresh load, which is most of a command's work.
        connection = self._connections[self._routing.random() < _STRAYING]
        headers = {"content-type": "application/json"} | bearer(token)
        try:
            connection.request("POST" if body else "GET", path, body and json.dumps(body).encode(), headers)
            return json.loads(connection.getresponse().read())
        except (HTTPException, OSError):
            connection.close()
            return _NO_REPLY

    def hang_up(self):
        for connection in self._connections:
            connection.close()
