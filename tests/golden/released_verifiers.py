"""Play long random games under each released version, some witnessed, for that release's verifier to check.

`make check-released` runs this. It takes each release from git, so it needs the project's history.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from itertools import count, islice
from pathlib import Path

from rollkeeper.rules.registry import all_rulesets
from tests.golden.playing import played
from tests.support.host import saved
from tests.support.witnesses import played_again_witnessed

# The commit that released each version of the rules.
RELEASES = {1: "40b3863", 2: "1bc3707"}

VERIFY = """
import sys
from pathlib import Path
import rollkeeper

assert Path(rollkeeper.__file__).is_relative_to(Path.cwd()), "This is not the release's verifier."
reports = {file.name: rollkeeper.verify(file.read_bytes()) for file in Path().glob("*.jsonl")}
failed = {name: report.problems for name, report in reports.items() if report.verdict != "verified"}
entries = sum(report.entries for report in reports.values())
print(f"{sys.argv[1]} accepts {len(reports) - len(failed)} of {len(reports)} games ({entries:,} entries).")
sys.exit(str(failed) if failed else not reports)
"""


def accepted(version, folder, games, entries):
    commit = RELEASES[version]
    source = subprocess.run(["git", "archive", commit, "service"], stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["tar", "-x"], input=source, cwd=folder, check=True)
    for ruleset in (ruleset for ruleset in all_rulesets() if ruleset.version == version):
        hosts = filter(None, (played(ruleset, seed, entries) for seed in count(1000)))
        for number, host in enumerate(islice(hosts, games)):
            (folder / f"{ruleset.name}-{number}.jsonl").write_bytes(host.export())
            if number % 3 == 0:
                (folder / f"{ruleset.name}-{number}-witnessed.jsonl").write_bytes(
                    saved(played_again_witnessed(host))
                )
    environment = os.environ | {"PYTHONPATH": str(folder / "service")}
    return subprocess.run([sys.executable, "-c", VERIFY, commit], cwd=folder, env=environment).returncode == 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10, help="how many of each system and version")
    parser.add_argument("--entries", type=int, default=300, help="the most in one game")
    arguments = parser.parse_args()
    results = []
    for released in RELEASES:
        with tempfile.TemporaryDirectory() as scratch:
            results.append(accepted(released, Path(scratch).resolve(), arguments.games, arguments.entries))
    sys.exit(not all(results))
