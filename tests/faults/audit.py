"""What must hold once the faults are over, checked from the exports and the clients' own notes."""

import asyncio
import json
import re
from collections import Counter, defaultdict

from rollkeeper.ledger.entry import kind_of
from rollkeeper.ledger.receipt import Receipt
from rollkeeper.ledger.replay import Replay
from rollkeeper.ledger.report import Flaw
from rollkeeper.ledger.verifier import verify
from rollkeeper.store.connection import Connection
from rollkeeper.store.encounters import Encounters
from tests.support.api import Table
from tests.support.servers import KEYRING

_REQUEST_ID = re.compile(r"request-\d+-\d+-\d+")


def audit(stage):
    """The counts, and the acknowledged requests whose receipts prove that they were lost."""
    stored = asyncio.run(_everything_in(stage.redis.url))
    requests, counts = stage.crowd.requests, Counter()
    receipts = defaultdict(dict)
    for request in requests:
        if request.receipt:
            receipts[Receipt.read(request.receipt).encounter][request.receipt] = request
    assert receipts.keys() <= stored.keys(), "an acknowledged encounter is gone"

    copies, lost, standing = defaultdict(list), [], set()
    for encounter, record in stored.items():
        export = Table(stage.api, encounter, {}).export()
        entries = [json.loads(line) for line in export.splitlines()[:-1]]
        lost += _verify(export, entries, receipts[encounter])
        _require_replay(entries, record)
        stage.note_cards(entries)
        standing.update(entry["hash"] for entry in entries)
        for entry in entries:
            counts["reseals"] += kind_of(entry) == "reseal"
            if found := _REQUEST_ID.search(json.dumps([entry["command"], entry.get("entropy")])):
                copies[found[0]].append(entry)

    for request in requests:
        _require_once(request, copies[request.id], request in lost)
    assert all(len(hashes) == 1 for hashes in stage.shown.values()), "a card that was shown was dealt again"
    counts.update(request.kind for request in requests if request.receipt)
    counts["ledgers verified"] = len(stored)
    counts["receipts proved lost"] = len(lost)
    counts["shown cards withdrawn"] = sum(hashes.isdisjoint(standing) for hashes in stage.shown.values())
    return counts, lost


async def _everything_in(url):
    connection = Connection(url)
    encounters = Encounters(connection)
    try:
        return {encounter: (await encounters.load(encounter))[0] async for encounter in encounters.all_ids()}
    finally:
        await connection.close()


def _verify(export, entries, receipts):
    """The verifier must find the ledger whole, and object to just the receipts that it does not hold."""
    held = {str(Receipt.of(entry)) for entry in entries}
    missing = [receipt for receipt in receipts if receipt not in held]
    report = verify(export, receipts=receipts, key=KEYRING.current)
    assert (report.entries, report.replayed) == (len(entries), len(entries)), report.problems
    assert [problem.seq for problem in report.problems] == [Receipt.read(r).seq for r in missing]
    assert {problem.code for problem in report.problems} <= {Flaw.CUT_SHORT, Flaw.FORKED}
    return [receipts[receipt] for receipt in missing]


def _require_replay(entries, record):
    replay = Replay()
    for entry in entries:
        replay.add(entry)
    replayed = replay.encounter
    assert record.head.hash == entries[-1]["hash"]
    assert (record.encounter.register, record.encounter.game) == (replayed.register, replayed.game)


def _require_once(request, copies, lost):
    assert len(copies) <= 1, f"{request} was written twice"
    if lost or not request.receipt:
        assert not copies, f"{request} is in the ledger without its receipt"
        return
    assert copies, f"{request} has the receipt of another request"
    (entry,) = copies
    # A creation's receipt is for its last combatant.
    assert request.kind == "create" or str(Receipt.of(entry)) == request.receipt
    assert entry["time"] >= int(request.sent * 1000), f"{request} was written by an attempt told UNAVAILABLE"
