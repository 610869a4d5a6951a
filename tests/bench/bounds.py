"""What one table's worst requests cost another, and what a receipt costs in a long fight."""

import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from graphql import get_introspection_query

from tests.bench.fights import Fight
from tests.bench.load import burst, http
from tests.bench.scale import grown
from tests.support.api import bearer
from tests.support.heavy import BOMBER_AND_CROWD, EVERY_MODIFIER, HUGE_ROLL, armed

_EXPLAIN = "query($r: String!) { explainReceipt(receipt: $r) { verdict text } }"
_ODDS = r'action(line: "attack \"Squad 0 1\"") { odds { target } }'
_PAGE = "ledger(last: 100) { nodes { json draws { face } events { text } } }"


def _longest_wait_beside(stage, other, work):
    """The other table rolls without a break for as long as the work lasts."""
    roll = http(f"/v1/encounters/{other.id}/commands", {"roll": {"notation": "1d20"}}, other.tokens["GM"])
    waits = []
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        while not waits or not running.done():
            waits += burst(stage.url, [roll] * 5, 1).latencies
        running.result()
    return max(waits)


def _asking(stage, table, selection, seat=None):
    """The reply is left unparsed, or this process would be timing its own pauses."""
    query = {"query": f'{{ encounter(id: "{table.id}") {{ {selection} }} }}'}
    return lambda: stage.api.http.post(
        "/graphql", json=query, headers=bearer(table.tokens.get(seat)), timeout=600
    ).raise_for_status()


def longest_wait(stage):
    api, other = stage.api, Fight(stage.api, "nukaloha").table
    armoury, dice, heavy = api.open(armed("Guard", 100)), api.open(), api.open()
    crowd = api.open(*BOMBER_AND_CROWD, ruleset="fallout2d20")
    crowd.send("start")
    for _ in range(12):
        dice.send(HUGE_ROLL)

    def join():
        for number in range(10):
            squad = armed(f"Squad {number}", 20, source="x" * 80, each=3)
            heavy.send({"join": squad | {"side": f"Side {number % 2}"}})

    requests = {
        "every modifier of 100 x 100 weapons": _asking(stage, armoury, EVERY_MODIFIER),
        "a roll of 11,918 dice": lambda: dice.send(HUGE_ROLL),
        "a page of such rolls": _asking(stage, dice, _PAGE),
        "a post of one": _asking(stage, dice, "post"),
        "their explanation": _asking(stage, dice, "explain(seq: 13) { verdict text }"),
        "their fairness": _asking(stage, dice, "fairness { text }"),
        "their export": dice.export,
        "joining 200 large sheets": join,
        "their title": _asking(stage, heavy, "title"),
        "their state": lambda: heavy.get().raise_for_status(),
        "their meters and conditions": lambda: heavy.get("/display").raise_for_status(),
        "their saved party": lambda: heavy.get("/party").raise_for_status(),
        "their actions": lambda: heavy.get("/actions", "GM").raise_for_status(),
        "one action of theirs": lambda: heavy.get('/action?line=drop "Squad 0 1"', "GM").raise_for_status(),
        "their start": lambda: heavy.send("start"),
        "their actions in the fight": lambda: heavy.get("/actions", "GM").raise_for_status(),
        "their attack's odds": _asking(stage, heavy, _ODDS, "GM"),
        "an undo among them": lambda: heavy.send("undo"),
        "opening with 100 armed guards": lambda: api.open(armed("Guard", 100)),
        "a blast on 199": lambda: crowd.send('attack Bomber "Raider 1" Bomb'),
        "introspection": lambda: api.http.post("/graphql", json={"query": get_introspection_query()}),
    }
    for what, work in requests.items():
        wait = _longest_wait_beside(stage, other, work)
        stage.report(f"longest wait beside {what}", wait, "s", at_most=0.25)


def receipts(stage, entries=100_000):
    other, requests = Fight(stage.api, "nukaloha").table, {}
    for size in (300, entries):
        table = grown(stage, size).table
        asked = {
            "query": _EXPLAIN,
            "variables": {"r": table.query(f"entry(seq: {size}) {{ receipt }}")["receipt"]},
        }
        requests[size] = [http("/graphql", asked)] * 60

        def check(asked=asked):
            found = stage.api.http.post("/graphql", json=asked, timeout=1800).json()
            assert found["data"]["explainReceipt"]["verdict"] == "verified"

        started = time.perf_counter()
        wait = _longest_wait_beside(stage, other, check)
    stage.report(f"the first check of {entries:,} entries, beside rolls", time.perf_counter() - started, "s")
    stage.report("longest wait beside that check", wait, "s", at_most=0.25)
    times = {size: [] for size in requests}
    for _ in range(stage.rounds):
        for size, some in requests.items():
            times[size].append(median(burst(stage.url, some, 1).latencies) * 1000)
    measure = f"the newest receipt at {entries:,} entries, against 300"
    stage.compare(measure, times[entries], times[300], "ms", at_most=3)
