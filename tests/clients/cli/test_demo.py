import json
import subprocess
import sys

from rollkeeper import verify
from tests.support.casts import each_system


@each_system
def test_the_demo_fights_to_the_end_and_its_ledger_verifies(system, tmp_path):
    command = [
        sys.executable,
        "-m",
        "rollkeeper",
        "demo",
        "--json",
        "--ruleset",
        system,
        "--out",
        "fight.jsonl",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert (json.loads(done.stdout)["state"]["phase"], done.stderr) == ("ended", b"")
    report = verify((tmp_path / "fight.jsonl").read_bytes())
    assert (report.verdict, report.ruleset) == ("verified", f"{system}/3")
    assert report.cut_by
