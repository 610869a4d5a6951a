"""`make mutants`: the share of small faults that the tests notice. docs/testing.md gives the method."""

import argparse
import difflib
import sys
from pathlib import Path

from tests.mutants.drawing import drawn
from tests.mutants.judging import is_killed, measured
from tests.mutants.snapshot import Snapshot

PROJECT = Path(__file__).parents[2]
PASS_MARK = 0.9


def described(mutant, root):
    source = (root / mutant.file).read_text("utf-8")
    diff = difflib.unified_diff(source.splitlines(), mutant.applied_to(source).splitlines(), n=0)
    changed = [f"    {line[0]} {line[1:].strip()}" for line in list(diff)[3:]]
    return "\n".join([f"{mutant.file}:{mutant.line}", *changed])


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mutants", description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=200)
    given = parser.parse_args()
    snapshot = Snapshot(PROJECT, PROJECT / ".mutants")
    tests = measured(snapshot)
    sample, population = drawn(snapshot.root, given.seed, given.count)
    killed = 0
    for number, mutant in enumerate(sample, 1):
        if is_killed(snapshot, mutant, tests):
            killed += 1
        else:
            print(f"Mutant {number} survived: {described(mutant, snapshot.root)}", flush=True)
        if number % 20 == 0:
            print(f"{killed} of {number} killed so far.", flush=True)
    score = killed / len(sample)
    print(f"Killed {killed} of {len(sample)} ({score:.1%}), drawn from {population:,} by seed {given.seed}.")
    return f"That is under {PASS_MARK:.0%}." if score < PASS_MARK else 0


if __name__ == "__main__":
    sys.exit(main())
