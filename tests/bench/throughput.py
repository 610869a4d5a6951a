"""Requests a second: attacks against idle Strawberry, and many writers on one encounter."""

from collections import defaultdict
from functools import partial
from itertools import islice
from statistics import quantiles

from rollkeeper.api.graphql.derive import name_of
from rollkeeper.api.graphql.schema import schema
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.registry import find_ruleset
from tests.bench.fights import SYSTEMS, Fight
from tests.bench.load import Burst, burst, over_graphql, over_rest
from tests.bench.sizing import bytes_an_attack
from tests.support.selections import members_of

CONNECTIONS = 32
ENCOUNTERS = 256
BURSTS = 2


ROWS = (
    ("GraphQL as text, against idle", "text", "idle", 0.5),
    ("GraphQL typed, against idle", "typed", "idle typed", 0.5),
    ("REST, against idle as text", "rest", "idle", 0.8),
    ("REST, against idle typed", "rest", "idle typed", 0.8),
)


def attacks(stage):
    replies = {system: real_replies(Fight(stage.api, system)) for system in SYSTEMS}
    baselines = {kind: stage.baseline(kind, replies)[0] for kind in ("idle", "idle typed", "stock", "echo")}
    for system in SYSTEMS:
        fights = [Fight(stage.api, system) for _ in range(ENCOUNTERS)]
        # Until undo's history is full, which is when an encounter costs the most.
        for _ in range(21):
            attack_in_each(stage, fights, over_rest)
        over_typed = partial(over_graphql, events=_working_of(system, replies[system]))
        rounds = [_one_round(stage, fights, baselines, over_typed) for _ in range(stage.rounds)]
        rates = {kind: [bursts[kind].rate for bursts in rounds] for kind in rounds[0]}
        for measure, ours, theirs, reach in ROWS:
            stage.compare(f"{system}: {measure}", rates[ours], rates[theirs], "/s", at_least=reach)
        spreads = [quantiles(bursts["text"].latencies, n=100) for bursts in rounds]
        p99, p50 = ([spread[at] * 1000 for spread in spreads] for at in (98, 49))
        stage.compare(f"{system}: p99, against p50", p99, p50, "ms", at_most=4)
        stored = bytes_an_attack(stage.api, stage.redis_url, system)
        stage.report(f"{system}: Redis memory for an attack", stored, "B", at_most=4096)
    stage.compare("stock Strawberry, against idle", rates["stock"], rates["idle"], "/s")
    stage.compare("Starlette echo, against idle", rates["echo"], rates["idle"], "/s")


def _one_round(stage, fights, baselines, over_typed):
    bursts = defaultdict(lambda: Burst(0, []))
    for _ in range(BURSTS):
        for ours, door, idle in (("typed", over_typed, "idle typed"), ("text", over_graphql, "idle")):
            found, requests = attack_in_each(stage, fights, door)
            bursts[ours] += found
            bursts[idle] += burst(baselines[idle], requests, CONNECTIONS)
        bursts["rest"] += attack_in_each(stage, fights, over_rest)[0]
    bursts["stock"] += burst(baselines["stock"], requests[:128], CONNECTIONS)
    bursts["echo"] += burst(baselines["echo"], requests * 4, CONNECTIONS)
    return bursts


def _working_of(system, replies):
    """Every die, term and modifier of an attack's events: what REST returns, but for the prose."""
    events = catalogue(find_ruleset(system)).events
    fragments = members_of(schema._schema, "Event", without=("text", "headline", "routine"))
    made = sorted({event["type"] for reply in replies for event in reply["events"]})
    return " ".join(fragments[name_of(events[kind])] for kind in made)


def attack_in_each(stage, fights, door, connections=CONNECTIONS):
    """Only the attacks are timed, and not the `endTurn` that Fallout needs between them."""
    planned = [(fight, *next(fight.commands)) for fight in fights]
    requests = [door(fight.system, fight.table, attack) for fight, attack, _ in planned]
    with stage.growing_by(len(requests), [fight.table for fight in fights]):
        found = burst(stage.url, requests, connections)
    if following := [over_rest(fight.system, fight.table, then) for fight, _, then in planned if then]:
        burst(stage.url, following, connections)
    return found, requests


def real_replies(fight):
    replies = []
    for attack, then in islice(fight.commands, 64):
        replies.append(fight.table.post(attack).raise_for_status().json())
        if then:
            fight.table.send(then)
    return replies


def contention(stage):
    one, many = stage.api.open(), [stage.api.open() for _ in range(50)]
    for number, table in enumerate(many):
        table.seat(f"Writer {number}")
        one.seat(f"Writer {number}")
    rates = defaultdict(list)
    for _ in range(stage.rounds):
        for kind, tables in (("one", [one] * 50), ("many", many)):
            roll = {"roll": {"notation": "1d20+5"}}
            requests = [
                over_graphql("nukaloha", tables[n % 50], roll, f"Writer {n % 50}") for n in range(1500)
            ]
            with stage.growing_by(len(requests), tables):
                rates[kind].append(burst(stage.url, requests, 50).rate)
    stage.compare("50 writers on one encounter, against 50", rates["one"], rates["many"], "/s", at_least=0.5)
