"""A stage whose tables have a witness, and a kill of each party at each step of a witnessed roll."""

from functools import partial
from itertools import product

from rollkeeper import verify
from tests.faults.stage import Service, Stage
from tests.support.api import Api, Table
from tests.support.proxy import Proxy
from tests.support.receivers import LOOPBACK
from tests.support.redises import DURABLE, RedisServer
from tests.support.servers import eventually
from tests.support.witnesses import WITNESS_KEY, WITNESS_KEYS, ask_of, heard_by

_APPENDED = b"\r\nappended\r\n"
# The proxy that each step's reply passes, what marks its request, and what marks that reply.
_STEPS = {
    "the_roll_is_saved": ("to_redis", b'"savedRoll"', _APPENDED),
    "the_answer_is_saved": ("to_witnesss_redis", b'"watch"', _APPENDED),
    "the_answer_is_given": ("to_witness", b"", b'"answer"'),
    "the_roll_is_written": ("to_redis", b'{"cut":{}}', _APPENDED),
}
_VICTIMS = ("the_hosts", "the_hosts_redis", "the_witness", "the_witnesss_redis")
FAULTS = [f"kill_{victim}_as_{step}" for victim, step in product(_VICTIMS, _STEPS)]


class WitnessedStage(Stage):
    def __init__(self, running, folder, seed, store, lossy):
        super().__init__(running, folder, seed, store, lossy, webhook_networks=LOOPBACK)
        witnesss_redis = running.enter_context(RedisServer(folder / "witness-redis", *DURABLE))
        self.to_witnesss_redis = running.enter_context(Proxy(witnesss_redis.port))
        url = f"redis://127.0.0.1:{self.to_witnesss_redis.port}"
        self.witness = Service(folder / "witness", url, WITNESS_KEYS | {"witness": "open"})
        running.callback(self.witness.kill)
        self.witness.start()
        self.to_witness = running.enter_context(Proxy(self.witness.port))
        # Only without a proxy can a host know that a dead witness never had its question.
        for table, port in zip(self.tables, (self.to_witness.port, self.witness.port) * 2, strict=True):
            assert ask_of(table, "addWitness", url=f"http://127.0.0.1:{port}") is None
        victims = (self.services, [self.redis], [self.witness], [witnesss_redis])
        for name, (killed, step) in zip(FAULTS, product(victims, _STEPS.values()), strict=True):
            setattr(self, name, partial(self._kill_at, killed, *step))

    def _kill_at(self, victims, proxy, request, reply):
        proxy = getattr(self, proxy)
        proxy.drop(reply, then=lambda: [victim.kill() for victim in victims], answering=request)
        self.crowd.wait_for(lambda: not proxy.to_drop)
        for victim in victims:
            victim.start()

    def require_no_accusation(self):
        """Returns how many answers were given."""
        witness, answers = Api(self.witness.url), 0
        for table in self.tables:
            export = table.export()
            eventually(lambda t=table, e=export: Table(witness, t.id, {}).export() == e, seconds=90)
            said, report = heard_by(witness, table.id), verify(export, witness=WITNESS_KEY)
            assert (said["ok"], said["used"], report.problems) == (True, said["answers"], ()), said
            assert report.grades["witnessed"] == said["answers"]
            answers += said["answers"]
        return answers
