import argparse
import tempfile
from functools import partial
from pathlib import Path

from tests.bench import (
    bounds,
    dice,
    followers,
    greedy,
    library,
    perks,
    played,
    reading,
    rolls,
    scale,
    startup,
    throughput,
    witness,
)
from tests.bench.stage import Stage

PARTS = {
    "greedy": greedy.beside_a_greedy_visitor,
    "witness": witness.witnessed_roll,
    "pages": played.five_pages,
    "waits": played.waiting,
    "spectators": reading.spectators,
    "menus": reading.menus,
    "library": library.full_library,
    "attacks": throughput.attacks,
    "roll-rest": rolls.over_rest,
    "roll-line": rolls.over_send_line,
    "help": startup.showing_help,
    "contention": throughput.contention,
    "ledger": scale.long_ledger,
    "stalls": bounds.longest_wait,
    "receipts": bounds.receipts,
    "crowd": scale.crowd,
    "perks": perks.ten_perks,
    "notation": dice.notation,
    "odds": dice.odds,
    "followers": followers.followers,
}

parser = argparse.ArgumentParser("python -m tests.bench")
parser.add_argument("--only", action="append", choices=PARTS)
parser.add_argument("--rounds", type=int, default=5)
parser.add_argument("--entries", type=int, default=100_000, help="of the long ledger in `receipts`")
arguments = parser.parse_args()
PARTS["receipts"] = partial(bounds.receipts, entries=arguments.entries)

# Beside the project, because /tmp is often memory, where an fsync costs nothing.
with (
    tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder,
    Stage(Path(folder).resolve(), arguments.rounds) as stage,
):
    for name in arguments.only or PARTS:
        print(f"Measuring: {name}", flush=True)
        PARTS[name](stage)
    stage.print()
