"""No altered entry is shown or vouched for, no id has two ledgers, and no retry gets another seat's token."""

import json
import random
import re
import uuid

import pytest

from tests.support.api import bearer
from tests.support.nukaloha import ghoul, joe

EXPLAIN = "query ($receipt: String!) { explainReceipt(receipt: $receipt) { verdict problem { seq } } }"


def altered(stored, chance):
    """Another digit somewhere that a hash covers, or bytes that are no entry at all."""
    signature = re.search(rb'"signature":"\w+"', stored)
    digits = [m.start() for m in re.finditer(rb"\d", stored) if m.start() not in range(*signature.span())]
    at = chance.choice(digits)
    other = stored[:at] + str(int(stored[at : at + 1]) % 9 + 1).encode() + stored[at + 1 :]
    return chance.choice([other, other, other, stored[:at], b"[]"])


@pytest.mark.parametrize("seed", range(8))
def test_an_altered_entry_is_an_error_wherever_it_is_read_and_no_receipt_verifies_until_it_is_mended(
    site, seed
):
    chance, table = random.Random(seed), site.api.open(joe, ghoul)
    lines = [f"roll 1d20{chance.choice(['', ' secret'])}" for _ in range(6)]
    receipts = [table.send(line)["receipt"] for line in lines]

    def explained():
        return [site.api.data(EXPLAIN, table.tokens["GM"], receipt=receipt) for receipt in receipts]

    honest, seq = explained(), chance.randint(1, table.query("seq"))
    assert {each["verdict"].lower() for each in honest} == {"verified"}
    stored = site.stored_entry(table.id, seq)
    site.store_entry(table.id, seq, altered(stored, chance))

    reads = [f"entry(seq: {seq}) {{ seq }}", "ledger { nodes { seq } }", "post(fromSeq: 1)"]
    for read in chance.sample(reads, len(reads)):
        assert f"Entry {seq} " in table.ask(read, chance.choice(["GM", None]))["errors"][0]["message"]
    assert f"Entry {seq} " in table.get("/ledger").json()["detail"]
    assert {(each["verdict"].lower(), each["problem"]["seq"]) for each in explained()} == {("failed", seq)}

    site.store_entry(table.id, seq, stored)
    assert explained() == honest


def test_a_retry_that_meets_its_own_altered_entry_is_told_so(site):
    table = site.api.open(joe)
    seq = table.send("roll 1d20", requestId="once")["seq"]
    site.store_entry(table.id, seq, altered(site.stored_entry(table.id, seq), random.Random(0)))
    answer = table.post({"roll": {"notation": "1d20"}}, **{"Idempotency-Key": "once"})
    assert f"Entry {seq} " in answer.json()["detail"]


@pytest.mark.parametrize("by", ["externalId", "a client's requestId", "an anonymous requestId"])
def test_an_id_is_never_used_twice(site, tmp_path, by):
    chance, used = random.Random(by), []
    key = None if "anonymous" in by else site.new_client()
    given = {"externalId": "forum/7"} if by == "externalId" else {"requestId": str(uuid.UUID(int=7))}

    def opened():
        return site.api.mutate("createNukalohaEncounter", key, **given)

    for round_ in range(5):
        first = opened()
        assert opened()["encounter"]["id"] == first["encounter"]["id"]
        used.append(first["encounter"]["id"])
        if key and chance.random() < 0.4:
            site.archive(tmp_path)
        deleting = site.api.http.delete(f"/v1/encounters/{used[-1]}", headers=bearer(key or first["token"]))
        assert deleting.status_code == 204
        if round_ % 2:
            site.operator.run("backup", file := tmp_path / f"{round_}.jsonl.gz")
            site.lose_everything()
            site.operator.run("restore", file)
    assert len(set(used)) == len(used)


@pytest.mark.parametrize("seed", range(4))
def test_a_retried_reissue_gives_the_token_of_its_own_seat_however_seats_are_renamed(site, seed):
    chance, table = random.Random(seed), site.api.open(joe, ghoul)
    table.seat("Mia", "Joe")
    table.seat("Kai")
    seats, request = ["GM", "Mia", "Kai"], str(uuid.UUID(int=seed))
    token = table.send("reissueSeat Mia", requestId=request)["token"]
    for _ in range(8):
        place, free = chance.randrange(3), chance.choice(sorted({"GM", "Mia", "Kai", "Zed"} - set(seats)))
        table.send(json.dumps({"renameSeat": {"name": seats[place], "newName": free}}))
        seats[place] = free
        assert table.send("reissueSeat Mia", requestId=request)["token"] == token
