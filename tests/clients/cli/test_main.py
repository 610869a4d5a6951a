import json
import subprocess
import sys
from importlib.metadata import version


def run(*arguments):
    done = subprocess.run([sys.executable, "-m", "rollkeeper", *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout


def test_it_tells_its_version():
    assert run("--version") == (0, f"{version('rollkeeper')}\n")


def test_even_a_misused_flag_gets_one_json_object():
    status, said = run("resolve", "--json", "--nonsense")
    assert (status, json.loads(said)["refused"]["code"]) == (2, "INVALID_INPUT")
