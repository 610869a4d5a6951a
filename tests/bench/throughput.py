"""Requests a second: attacks against idle Strawberry, and many writers on one encounter."""

from collections import defaultdict
from statistics import median, quantiles

from tests.bench.fights import SYSTEMS, Fight
from tests.bench.load import Burst, burst, over_graphql, over_rest
from tests.bench.sizing import bytes_an_attack

CONNECTIONS = 32
ENCOUNTERS = 256
BURSTS = 4


def attacks(stage):
    fights = {system: [Fight(stage.api, system) for _ in range(ENCOUNTERS)] for system in SYSTEMS}
    replies = {system: _typical_reply(Fight(stage.api, system)) for system in SYSTEMS}
    baselines = {kind: stage.baseline(kind, replies) for kind in ("idle", "stock", "echo")}
    for system in SYSTEMS:
        # Until undo's history is full, which is when an encounter costs the most.
        for _ in range(21):
            attack_in_each(stage, fights[system], over_rest)
        rates, spreads = defaultdict(list), []
        for _ in range(stage.rounds):
            bursts = _one_round(stage, fights[system], baselines)
            for kind, found in bursts.items():
                rates[kind].append(found.rate)
            spreads.append(quantiles(bursts["graphql"].latencies, n=100))
        stage.compare(
            f"{system}: GraphQL attack, against idle", rates["graphql"], rates["idle"], "/s", at_least=0.5
        )
        stage.compare(
            f"{system}: REST attack, against idle", rates["rest"], rates["idle"], "/s", at_least=0.8
        )
        p99, p50 = ([spread[at] * 1000 for spread in spreads] for at in (98, 49))
        stage.compare(f"{system}: p99, against p50", p99, p50, "ms", at_most=4)
        stored = bytes_an_attack(stage.api, stage.redis_url, system)
        stage.report(f"{system}: Redis memory for an attack", stored, "B", at_most=4096)
    stage.compare("stock Strawberry, against idle", rates["stock"], rates["idle"], "/s")
    stage.compare("Starlette echo, against idle", rates["echo"], rates["idle"], "/s")


def _one_round(stage, fights, baselines):
    bursts = defaultdict(lambda: Burst(0, []))
    for _ in range(BURSTS):
        found, requests = attack_in_each(stage, fights, over_graphql)
        bursts["graphql"] += found
        bursts["idle"] += burst(baselines["idle"], requests, CONNECTIONS)
        bursts["rest"] += attack_in_each(stage, fights, over_rest)[0]
    bursts["stock"] += burst(baselines["stock"], requests, CONNECTIONS)
    bursts["echo"] += burst(baselines["echo"], requests * 4, CONNECTIONS)
    return bursts


def attack_in_each(stage, fights, door, connections=CONNECTIONS):
    """Only the attacks are timed, and not the `endTurn` that Fallout needs between them."""
    planned = [(fight, *next(fight.commands)) for fight in fights]
    requests = [door(fight.system, fight.table, attack) for fight, attack, _ in planned]
    with stage.growing_by(len(requests), [fight.table for fight in fights]):
        found = burst(stage.url, requests, connections)
    if following := [over_rest(fight.system, fight.table, then) for fight, _, then in planned if then]:
        burst(stage.url, following, connections)
    return found, requests


def _typical_reply(fight):
    """The one of median length among 15."""
    replies = []
    for _ in range(15):
        attack, then = next(fight.commands)
        replies.append(fight.table.send(attack))
        if then:
            fight.table.send(then)
    length = median(len(reply["events"]) for reply in replies)
    return next(reply for reply in replies if len(reply["events"]) == length)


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
