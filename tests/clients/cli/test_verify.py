import json
import subprocess
import sys

import pytest

from tests.support.cli import rollkeeper
from tests.support.host import Host
from tests.support.nukaloha import ghoul, joe


@pytest.fixture
def host():
    host = Host(joe, ghoul, title="[red]Ambush[/red]")
    host.send("attack Joe Ghoul Pistol")
    return host


def verified(tmp_path, data, *arguments):
    (tmp_path / "ledger.jsonl").write_bytes(data)
    return rollkeeper("verify", tmp_path / "ledger.jsonl", *arguments)


def test_a_sound_ledger_is_reported_with_its_key_and_its_grades(host, tmp_path):
    status, said = verified(tmp_path, host.export(), "--receipt", host.receipt())
    assert status == 0
    for told in ("VERIFIED", "[red]Ambush[/red]", host.head.key, "1 roll uncut", "1 receipt is", "--key"):
        assert told in said


def test_a_bad_entry_is_named_with_the_reason(host, tmp_path):
    status, said = verified(tmp_path, host.export().replace(b'"maxHp":200', b'"maxHp":20'), "--json")
    report = json.loads(said)
    assert (status, report["ok"], report["entries"]) == (1, False, 2)
    assert (report["problems"][0]["seq"], report["problems"][0]["code"]) == (3, "BAD_HASH")


def test_secrets_make_it_pending_and_never_verified(tmp_path):
    status, said = verified(tmp_path, Host(joe, ghoul | {"hiddenSheet": True}).export(gm=False))
    assert (status, "PENDING" in said, "VERIFIED" in said) == (0, True, False)


@pytest.mark.parametrize(
    ("data", "arguments", "code"),
    [
        (b"name,hp\n", [], "NOT_A_LEDGER"),
        (b"", ["--receipt", "rk1-x"], "INVALID_RECEIPT"),
        (b"", ["--key", "x"], "INVALID_INPUT"),
    ],
)
def test_unusable_input_exits_2_with_one_json_object(tmp_path, data, arguments, code):
    status, said = verified(tmp_path, data, "--json", *arguments)
    assert (status, json.loads(said)["problems"][0]["code"]) == (2, code)


def test_a_missing_file_is_named(tmp_path):
    status, said = rollkeeper("verify", tmp_path / "gone.jsonl")
    assert (status, "gone.jsonl: No such file" in said) == (2, True)


def test_a_link_to_a_receipt_fetches_the_ledger_and_checks_that_receipt(api):
    table = api.open(joe, ghoul, private=True)
    link = f"{api.url}/r/{table.send('roll 1d20')['receipt']}"
    assert "--token" in rollkeeper("verify", link)[1]
    status, said = rollkeeper("verify", link, "--token", table.tokens["GM"], "--json")
    assert (status, json.loads(said)["receipts"]) == (0, 1)


def test_it_loads_neither_redis_nor_a_web_framework(host, tmp_path):
    (tmp_path / "ledger.jsonl").write_bytes(host.export())
    command = [sys.executable, "-X", "importtime", "-m", "rollkeeper", "verify", tmp_path / "ledger.jsonl"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "nacl" in loaded
    assert loaded.isdisjoint({"redis", "starlette", "strawberry", "uvicorn"})
