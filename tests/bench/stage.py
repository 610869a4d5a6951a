"""The servers of one run, and the table of its results."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from statistics import median

import redis
from rich.console import Console
from rich.table import Table

from rollkeeper.store.keys import keys_of
from tests.support.api import Api
from tests.support.servers import eventually, free_port, local_redis, serving

DURABLE = ("--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0")


class Stage(ExitStack):
    def __init__(self, folder, rounds):
        super().__init__()
        self.folder, self.rounds = folder, rounds
        self.results = Table("Measure", "Median", "Against", "Ratio", "Range", "Reach", "")

    def __enter__(self):
        super().__enter__()
        self.redis_url = self.enter_context(local_redis(self.folder, *DURABLE))
        self.redis = redis.Redis.from_url(self.redis_url)
        self.url, self.server = self.enter_context(self.another_server())
        self.api = Api(self.url)
        return self

    def another_server(self):
        return serving(self.folder, self.redis_url, log_level="warning")

    def baseline(self, kind, replies):
        (self.folder / "replies.json").write_text(json.dumps(replies))
        port = free_port()
        command = [
            sys.executable,
            "-m",
            "tests.bench.baselines",
            kind,
            str(port),
            self.folder / "replies.json",
        ]
        process = self.enter_context(subprocess.Popen(command))
        self.callback(process.terminate)
        eventually(lambda: _listening(port), seconds=60)
        return f"http://127.0.0.1:{port}", process

    def entries_in(self, tables):
        with self.redis.pipeline(transaction=False) as pipeline:
            for table in set(tables):
                pipeline.xlen(keys_of(table.id).ledger)
            return sum(pipeline.execute())

    @contextmanager
    def growing_by(self, count, tables):
        """An answer counts only if a ledger grew by it."""
        before = self.entries_in(tables)
        yield
        assert self.entries_in(tables) == before + count

    def compare(self, measure, ours, theirs, unit, at_least=None, at_most=None):
        """One figure a round for each side. The ratio is taken within each round."""
        ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
        figures = (f"{_rounded(median(side))} {unit}" for side in (ours, theirs))
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}" if len(ratios) > 1 else ""
        reach = _reach(median(ratios), at_least, at_most)
        self.results.add_row(measure, *figures, f"{median(ratios):.2f}", spread, *reach)

    def report(self, measure, figure, unit, at_least=None, at_most=None):
        self.results.add_row(
            measure, f"{_rounded(figure)} {unit}", "", "", "", *_reach(figure, at_least, at_most)
        )

    def print(self):
        Console(width=150).print(self.results)


def _rounded(figure):
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"


def _reach(figure, at_least, at_most):
    if at_least is not None:
        return f">= {at_least:,}", "met" if figure >= at_least else "SHORT"
    return ("", "") if at_most is None else (f"<= {at_most:,}", "met" if figure <= at_most else "SHORT")


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
