"""The cheapest write, a free roll, against idle Strawberry with a small constant reply."""

from tests.bench import load
from tests.bench.cpu import Cpu
from tests.bench.throughput import CONNECTIONS

ENCOUNTERS = 64
ROLLS_A_ROUND = 1_024
NOTATION = "1d20+5"
ROLL = {"roll": {"notation": NOTATION}}
AS_TEXT = f"userErrors {{ code message }} seq receipt events {{ {load.AS_TEXT} }}"


def over_rest(stage):
    _measure(stage, "a roll over REST", lambda table: load.over_rest(None, table, ROLL), reach=0.55)


def over_send_line(stage):
    _measure(stage, "a roll by sendLine", lambda table: _line(table, AS_TEXT), reach=0.32)


def _line(table, selection):
    return load.over_send_line(table, f"roll {NOTATION}", selection)


def _measure(stage, measure, request_to, reach):
    tables = [stage.api.open() for _ in range(ENCOUNTERS)] * (ROLLS_A_ROUND // ENCOUNTERS)
    idle, process = stage.baseline("idle small", tables[0].post(ROLL).raise_for_status().json())
    ours, theirs, rounds = Cpu(stage.server), Cpu(process), []
    for _ in range(1 + stage.rounds):
        with stage.growing_by(len(tables), tables), ours.timing():
            load.burst(stage.url, list(map(request_to, tables)), CONNECTIONS)
        with theirs.timing():
            load.burst(idle, [_line(table, "seq receipt") for table in tables], CONNECTIONS)
        rounds.append([1000 * len(tables) / cpu.take() for cpu in (ours, theirs)])
    # The first round only warms both up.
    rates = zip(*rounds[1:], strict=True)
    stage.compare(f"{measure}, against idle Strawberry", *rates, "a CPU second", at_least=reach)
