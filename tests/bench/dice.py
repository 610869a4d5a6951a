"""Notation against the `d20` package, and odds queries."""

import json
import time
from statistics import median

import d20

from rollkeeper.rules.dice.notation import parse
from rollkeeper.rules.dice.source import DealtDice
from tests.bench.fights import SYSTEMS, Fight
from tests.bench.load import burst, http

EXPRESSIONS = ("1d20", "1d20+5", "2d20kh1+7", "4d6kh3", "8d6", "2d6ro1+3", "(1d8+4)*2", "3d6+2d4-1", "100d6")


def notation(stage):
    dice, roller = DealtDice(bytes(32)), d20.Roller()

    def microseconds(roll, forget):
        started = time.perf_counter()
        for _ in range(100):
            forget()
            for expression in EXPRESSIONS:
                roll(expression)
        return (time.perf_counter() - started) / 100 / len(EXPRESSIONS) * 1e6

    for what, ours, theirs in (
        ("parsed afresh", parse.cache_clear, roller._parse_cache.clear),
        ("with both caches", int, int),
    ):
        rounds = [
            (microseconds(lambda text: parse(text).roll(dice), ours), microseconds(roller.roll, theirs))
            for _ in range(stage.rounds)
        ]
        stage.compare(f"notation {what}, against d20", *zip(*rounds, strict=True), "us", at_most=1)


def odds(stage):
    figures = "hit { fraction } drop { percent } damage { values { value chance { fraction percent } } }"
    queries = {"4d6kh3": '{ odds(notation: "4d6kh3") { values { value chance { fraction percent } } } }'}
    for system in SYSTEMS:
        fight = Fight(stage.api, system)
        attack = json.dumps(json.dumps(next(fight.commands)[0]))
        queries[f"a {system} attack"] = (
            f'{{ encounter(id: "{fight.table.id}") {{ odds(attack: {{line: {attack}}}) {{ {figures} }} }} }}'
        )
    for what, query in queries.items():
        latencies = burst(stage.url, [http("/graphql", {"query": query})] * 10 * stage.rounds, 1).latencies
        stage.report(f"odds of {what}, over GraphQL", median(latencies) * 1000, "ms", at_most=50)
