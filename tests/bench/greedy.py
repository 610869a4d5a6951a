"""How long an ordinary table waits beside one greedy visitor, under the default rates and 16 MiB of Redis."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import httpx

from tests.bench.stage import DURABLE
from tests.support.api import Api
from tests.support.nukaloha import joe
from tests.support.receivers import LOOPBACK, Receiver, add_webhook
from tests.support.servers import local_redis, serving

SECONDS = 8
_SLOW_RECEIVERS, _SLOW_TABLES, _SLOW_SECONDS = 5, 52, 9


@contextmanager
def _server(stage, name, memory="16mb"):
    """A way to visit it from any address."""
    (folder := stage.folder / f"greedy-{name}").mkdir()
    settings = {"rate_limit": "on", "trusted_proxies": LOOPBACK, "webhook_networks": LOOPBACK}
    with (
        local_redis(folder, *DURABLE, "--maxmemory", memory) as redis_url,
        serving(folder, redis_url, **settings) as (url, _),
    ):

        def visit(address):
            api = Api(url)
            api.http.headers["X-Forwarded-For"] = f"198.51.100.{address}"
            return api

        yield visit


def _longest_wait(ordinary, greedy):
    """`ordinary` must succeed each time, while each of `greedy` is repeated without a break."""
    ordinary()
    done, waits = threading.Event(), []

    def repeat(work):
        while not done.is_set():
            with suppress(httpx.TransportError):
                work()

    with ThreadPoolExecutor(len(greedy)) as pool:
        running = [pool.submit(repeat, work) for work in greedy]
        try:
            until = time.monotonic() + SECONDS
            while time.monotonic() < until:
                time.sleep(0.1)
                began = time.perf_counter()
                ordinary()
                waits.append(time.perf_counter() - began)
        finally:
            done.set()
        for each in running:
            each.result()
    return max(waits)


def _rolling(stage, name, memory):
    with _server(stage, name, memory) as visit:
        table, actor = visit(1).open(), "W" * 80
        floods = [visit(2).open(joe | {"name": actor}) for _ in range(8)]
        roll = {"roll": {"notation": "1000d1000000", "actor": actor}}
        return _longest_wait(lambda: table.send("roll 1d20"), [lambda t=t: t.post(roll) for t in floods * 4])


def _asking(stage):
    with _server(stage, "workers") as visit:
        query, asker = "query($n: String!) { odds(notation: $n) { __typename } }", visit(1)
        greedy = [lambda api=api: api.graphql(query, n="100d100") for api in (visit(2), visit(3)) * 16]
        return _longest_wait(lambda: asker.data(query, n="2d6"), greedy)


def _delivering(stage):
    with _server(stage, "deliveries") as visit, ExitStack() as stack:
        quick, *slow = (stack.enter_context(Receiver()) for _ in range(1 + _SLOW_RECEIVERS))
        table, tables = visit(1).open(), [visit(2).open() for _ in range(_SLOW_TABLES)]
        add_webhook(table, quick.url)
        for receiver in slow:
            receiver.answer = lambda _: time.sleep(_SLOW_SECONDS) or (200, {})
            for each in tables:
                add_webhook(each, receiver.url)
        for each in tables * 3:
            each.send("roll 1d6")
        return _longest_wait(lambda: quick.catch_up(table, seconds=120), [lambda: time.sleep(1)])


def beside_a_greedy_visitor(stage):
    rows = {
        "a roll, beside 32 connections that flood Redis": (lambda: _rolling(stage, "memory", "16mb"), 1),
        "a roll, beside 32 connections of huge rolls, with room": (lambda: _rolling(stage, "loop", "1gb"), 1),
        "odds of 2d6, beside two visitors' 16 of 100d100": (lambda: _asking(stage), 5),
        "a delivery, beside 260 webhooks that take 9 s": (lambda: _delivering(stage), 1),
    }
    for what, (measure, reach) in rows.items():
        stage.report(f"longest wait for {what}", measure(), "s", at_most=reach)
