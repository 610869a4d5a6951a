"""`make mutants`: the share of small faults that the tests notice. docs/testing.md gives the method."""

import argparse
import difflib
import os
import sys
from collections import ChainMap
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from tests.mutants.drawing import drawn
from tests.mutants.judging import FOLDERS, is_killed, measured
from tests.mutants.snapshot import Snapshot

PROJECT = Path(__file__).parents[2]
PASS_MARK = 0.9


def on_every_core(snapshots, work, subjects):
    """The results, in order. Each piece of work has a snapshot to itself."""
    free = SimpleQueue()
    for snapshot in snapshots:
        free.put(snapshot)

    def with_a_snapshot(subject):
        snapshot = free.get()
        try:
            return work(snapshot, subject)
        finally:
            free.put(snapshot)

    with ThreadPoolExecutor(len(snapshots)) as pool:
        yield from pool.map(with_a_snapshot, subjects)


def described(mutant, source):
    diff = difflib.unified_diff(source.splitlines(), mutant.applied_to(source).splitlines(), n=0)
    changed = [f"    {line[0]} {line[1:].strip()}" for line in list(diff)[3:]]
    return "\n".join([f"{mutant.file}:{mutant.line}", *changed])


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mutants", description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=200)
    given = parser.parse_args()
    snapshots = [Snapshot(PROJECT, PROJECT / ".mutants", number) for number in range(os.cpu_count())]
    sample, population = drawn(snapshots[0].root, given.seed, given.count)
    sources = {mutant.file: (snapshots[0].root / mutant.file).read_text("utf-8") for mutant in sample}
    tests = dict(ChainMap(*on_every_core(snapshots, measured, FOLDERS)))
    verdicts, killed = on_every_core(snapshots, partial(is_killed, tests=tests), sample), 0
    for number, (mutant, dead) in enumerate(zip(sample, verdicts, strict=True), 1):
        killed += dead
        if not dead:
            print(f"Mutant {number} survived: {described(mutant, sources[mutant.file])}", flush=True)
        if number % 20 == 0:
            print(f"{killed} of {number} killed so far.", flush=True)
    score = killed / len(sample)
    print(f"Killed {killed} of {len(sample)} ({score:.1%}), drawn from {population:,} by seed {given.seed}.")
    return f"That is under {PASS_MARK:.0%}." if score < PASS_MARK else 0


if __name__ == "__main__":
    sys.exit(main())
