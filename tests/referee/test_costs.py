"""What a command costs, in counts that do not depend on the machine."""

from itertools import takewhile
from uuid import uuid4

import pytest
import redis

from tests.bench.fights import Fight
from tests.bench.sizing import bytes_an_attack
from tests.support.api import Api
from tests.support.casts import each_system
from tests.support.servers import local_redis, serving


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    """A server with a Redis to itself, whose counters nothing else moves."""
    folder = tmp_path_factory.mktemp("alone")
    with local_redis(folder) as url, serving(folder, url) as (address, _):
        yield Api(address), redis.Redis.from_url(url)


def play(fight, attacks):
    commands = [command for _ in range(attacks) for command in next(fight.commands) if command]
    for command in commands:
        fight.table.send(command, requestId=str(uuid4()))
    return len(commands)


def sent_about(table, store, work):
    """What the service itself sends to Redis about one encounter, scripts' inner calls aside."""
    with store.monitor() as monitor:
        result = work()
        store.echo("done")
        seen = takewhile(lambda sent: sent["command"] != "ECHO done", monitor.listen())
        return [
            s["command"].split()[0] for s in seen if table.id in s["command"] and s["client_type"] != "lua"
        ], result


@each_system
def test_a_command_is_one_round_trip(alone, system):
    api, store = alone
    fight = Fight(api, system)
    sent, commands = sent_about(fight.table, store, lambda: play(fight, 10))
    assert sent == ["EVALSHA"] * commands


@each_system
def test_an_attack_takes_under_4_kb_of_redis(api, redis_url, system):
    assert 500 < bytes_an_attack(api, redis_url, system, attacks=64) < 4096


def test_a_page_reads_only_its_own_entries(alone):
    api, store = alone
    fight = Fight(api, "nukaloha")
    play(fight, 16)
    page = 'ledger(last: 2, combatant: "Red 1") { nodes { seq } }'
    fight.table.query(page)
    store.config_resetstat()
    assert len(fight.table.query(page)["nodes"]) == 2
    assert store.info("commandstats")["cmdstat_xrange"]["calls"] == 2
