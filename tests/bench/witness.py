"""What a witness adds to the wait for one roll."""

from statistics import median

from tests.bench import load
from tests.bench.rolls import ROLL
from tests.bench.stage import DURABLE
from tests.support.api import Api
from tests.support.receivers import LOOPBACK
from tests.support.servers import local_redis, serving
from tests.support.witnesses import WITNESS_KEYS, ask_of, caught_up

ROLLS_A_ROUND = 150
# A plain roll is quicker on a server that never goes idle, so the ratio depends on the pace.
PAUSES = {"20 ms apart": 0.02, "back to back": 0}


def witnessed_roll(stage):
    (folder := stage.folder / "witness").mkdir()
    with (
        local_redis(folder, *DURABLE) as redis_url,
        serving(folder, redis_url, witness="open", **WITNESS_KEYS) as (witness, _),
        serving(stage.folder, stage.redis_url, webhook_networks=LOOPBACK) as (url, _),
    ):
        tables = witnessed, _ = Api(url).open(), Api(url).open()
        assert ask_of(witnessed, "addWitness", url=witness) is None
        for pace, pause in PAUSES.items():
            _, *rounds = ([_wait(url, table, pause) for table in tables] for _ in range(1 + stage.rounds))
            measure = f"a witnessed roll, against a plain one, {pace}"
            stage.compare(measure, *zip(*rounds, strict=True), "ms", at_most=3)
        assert caught_up(Api(witness), witnessed)["used"] == ROLLS_A_ROUND * (1 + stage.rounds) * len(PAUSES)


def _wait(url, table, pause):
    rolls = [load.over_rest(None, table, ROLL) for _ in range(ROLLS_A_ROUND)]
    return median(load.burst(url, rolls, 1, pause).latencies) * 1000
