"""Real processes are killed while clients write. docs/hosts/recovery.md has the method.

FAULTS=full sets the size of `make faults`, and FAULTS_SEED another order of faults and commands.
"""

import os
import sys
from contextlib import ExitStack

import pytest

from tests.faults.audit import audit
from tests.faults.stage import Stage
from tests.faults.witnessed import FAULTS, WitnessedStage

pytestmark = pytest.mark.faults

FULL = os.environ.get("FAULTS") == "full"
SEED = int(os.environ.get("FAULTS_SEED", "1"))


@pytest.fixture
def endure(tmp_path, capsys):
    def run(title, faults, rounds, commands, store="single", lossy=False, staged=Stage, **settings):
        rounds, commands = (rounds, commands) if FULL else (1, 100)
        with ExitStack() as running:
            stage = staged(running, tmp_path, SEED, store, lossy, **settings)
            stage.suffer(faults, rounds, commands)
            counts, lost = audit(stage)
            if isinstance(stage, WitnessedStage):
                counts["answers used"] = stage.require_no_accusation()
        with capsys.disabled():
            print(_report(title, stage, counts))
        assert stage.crowd.acknowledged >= commands
        assert all(counts[kind] for kind in ("attack", "undo", "roll", "damage"))
        return stage, counts, lost

    return run


def _report(title, stage, counts):
    def listed(counter):
        return ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in sorted(counter.items()))

    crowd = stage.crowd
    return (
        f"\n{title}, seed {SEED}: {crowd.acknowledged:,} acknowledged through {stage.faults.total()} faults, "
        f"{counts['receipts proved lost']} lost, none doubled"
        f"\n  faults: {listed(stage.faults)}\n  found: {listed(counts)}"
        f"\n  retried: {listed(crowd.setbacks)}; the slowest took {crowd.slowest_refusal:.1f} s"
    )


def require_only_the_tail_lost(stage, counts, lost):
    assert lost
    assert counts["shown cards withdrawn"]
    for request in lost:
        assert any(request.answered >= since and request.sent <= until for since, until in stage.forgotten)


def test_one_redis_loses_nothing_and_doubles_nothing(endure):
    faults = [
        *("kill_a_service", "kill_redis", "kill_redis_before_its_reply", "pause_redis"),
        *("drop_replies_from_redis", "drop_replies_to_clients", "flush_the_scripts", "fill_the_memory"),
    ]
    _, _, lost = endure("One Redis", faults, rounds=7, commands=135_000)
    assert lost == []


def test_an_honest_host_is_never_accused_by_its_witness(endure):
    _, _, lost = endure("With a witness", FAULTS, rounds=2, commands=5_000, staged=WitnessedStage)
    assert lost == []


@pytest.mark.skipif(sys.platform != "linux", reason="It needs prlimit.")
def test_torn_writes_lose_nothing_and_change_nothing(endure, caplog, capsys):
    _, _, lost = endure("The private Redis", ["tear_a_write"] * 5, 15, 15_000, store="private")
    # Now and then Redis dies between two writes, and nothing is torn.
    torn = sum(message.startswith("Cut a torn write") for message in caplog.messages)
    with capsys.disabled():
        print(f"  torn and repaired: {torn}")
    assert lost == []
    assert torn >= (68 if FULL else 3)


def test_a_cluster_that_waits_for_a_replica_loses_nothing_and_doubles_nothing(endure):
    faults = ["fail_over_a_shard", "move_a_slot"]
    _, _, lost = endure("A Cluster, waiting", faults, 3, 12_000, store="cluster", wait_replicas="1")
    assert lost == []


def test_receipts_prove_what_a_failover_lost_and_no_card_is_dealt_again(endure):
    endured = endure("A Cluster, not waiting", ["fail_over_a_shard"], 3, 1_000, store="cluster", lossy=True)
    require_only_the_tail_lost(*endured)


def test_receipts_prove_what_an_older_copy_lost_and_no_card_is_dealt_again(endure):
    require_only_the_tail_lost(*endure("An older copy", ["restore_an_older_copy"], 5, 1_000, lossy=True))
