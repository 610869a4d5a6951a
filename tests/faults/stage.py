"""Two services on one store, and everything that can be done to them."""

import random
import shutil
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager

from rollkeeper.ledger.entry import deal_of
from rollkeeper.store.keys import keys_of
from rollkeeper.store.private import private_redis
from tests.faults.clients import Crowd, open_table
from tests.faults.tearing import PrivateRedis
from tests.support.api import Api
from tests.support.proxy import Proxy
from tests.support.redises import DURABLE, Cluster, RedisServer, lasting_port
from tests.support.servers import serving

_TABLES = 4
# Several appends, so that a tear can fall on any byte of one.
_TEAR_WITHIN_BYTES = 20_000
_STORE_AWAY = ("UNAVAILABLE", "OUTCOME_UNKNOWN")


class Service:
    def __init__(self, folder, redis_url, settings):
        self.port = lasting_port()
        self._serve = lambda: serving(folder, redis_url, port=str(self.port), **settings)
        self._running = ExitStack()

    def start(self):
        self.url, self._process = self._running.enter_context(self._serve())
        self._running.callback(self._process.kill)

    def kill(self):
        self._running.close()


class Stage:
    """Each method that `suffer` can name is one fault, and waits for proof that it struck."""

    def __init__(self, running, folder, seed, store, lossy, **settings):
        self.folder, self.chance = folder, random.Random(seed)
        if store == "private":
            url = running.enter_context(private_redis(folder))
            self.redis = PrivateRedis(folder, url)
        elif store == "cluster":
            self.redis = running.enter_context(Cluster(folder, *DURABLE, replicas=1))
            url = self.redis.url
        else:
            self.redis = running.enter_context(RedisServer(folder / "redis", *DURABLE))
            self.to_redis = running.enter_context(Proxy(self.redis.port))
            url = f"redis://127.0.0.1:{self.to_redis.port}"
        self.services = [Service(folder / name, url, settings) for name in "ab"]
        for service in self.services:
            running.callback(service.kill)
            service.start()
        self.doors = [running.enter_context(Proxy(service.port)) for service in self.services]
        self.api = Api(self.services[0].url)
        self.tables = [open_table(self.api) for _ in range(_TABLES)]
        self.crowd = Crowd([door.port for door in self.doors], self.tables, seed, creating=not lossy)
        self.waits_for_replicas = "wait_replicas" in settings
        self.faults = Counter()
        # The times between which Redis itself was made to forget.
        self.forgotten = []
        # Each card that an export has shown, with the hashes of the entries that showed it.
        self.shown = defaultdict(set)

    def suffer(self, faults, rounds, commands):
        """Each fault `rounds` times, in a seeded order, spread over at least that many receipts."""
        plan = self.chance.sample(faults * rounds, len(faults) * rounds)
        with self.crowd as crowd:
            for done, fault in enumerate(plan):
                crowd.let_write(max(10, commands * (done + 1) // (len(plan) + 1) - crowd.acknowledged))
                getattr(self, fault)()
                self.faults[fault] += 1
                for table in self.tables:
                    crowd.let_write(1, at=table.id)
            crowd.let_write(max(40, commands - crowd.acknowledged))

    def note_cards(self, entries):
        for entry in entries:
            if deal := deal_of(entry):
                self.shown[deal["card"]].add(entry["hash"])

    def kill_a_service(self):
        service = self.chance.choice(self.services)
        service.kill()
        self.crowd.let_meet("NO_REPLY")
        service.start()

    def kill_redis(self):
        self.redis.kill()
        self.crowd.let_meet(*_STORE_AWAY)
        self.redis.start()

    def kill_redis_before_its_reply(self):
        self.to_redis.drop(b"\r\nappended\r\n", then=self.redis.kill)
        self.crowd.wait_for(lambda: not self.to_redis.to_drop)
        self.redis.start()

    def tear_a_write(self):
        """Left as Redis leaves it, a tear does its harm at the second restart, once play has followed it."""
        self.redis.tear(self.chance.randrange(1, _TEAR_WITHIN_BYTES))
        self.crowd.let_write(self.chance.randint(1, 10))
        self.redis.restart()
        self.redis.keep_short()

    def pause_redis(self):
        with self.redis.paused():
            self.crowd.let_meet(*_STORE_AWAY)

    def drop_replies_from_redis(self):
        self.to_redis.drop(b"\r\nappended\r\n", count=5)
        self.crowd.wait_for(lambda: not self.to_redis.to_drop)

    def drop_replies_to_clients(self):
        door = self.chance.choice(self.doors)
        door.drop(b'"rk1-', count=5)
        self.crowd.wait_for(lambda: not door.to_drop)

    def flush_the_scripts(self):
        loaded = self.redis.commands_run("eval")
        self.redis.call("SCRIPT", "FLUSH")
        self.crowd.wait_for(lambda: self.redis.commands_run("eval") > loaded)

    def fill_the_memory(self):
        with self.redis.full():
            self.crowd.let_meet("UNAVAILABLE")
            assert all(table.state()["phase"] == "fighting" for table in self.tables)

    def restore_an_older_copy(self):
        files, copy = self.redis.folder / "appendonlydir", self.folder / "copy"
        with self._forgetting():
            with self.redis.paused():
                shutil.copytree(files, copy)
            self.crowd.let_write(40)
            for table in self.tables:
                self.note_cards(table.entries())
            self.redis.kill()
        shutil.rmtree(files)
        copy.rename(files)
        self.redis.start()

    def fail_over_a_shard(self):
        """The worst case: the replica has been cut off for a while when its primary dies."""
        table = self.chance.choice(self.tables)
        self.redis.settle()
        shard = primary, replica = self.redis.shard_of(keys_of(table.id).state)
        with self._forgetting(), replica.paused():
            primary.call("CLIENT", "KILL", "TYPE", "replica")
            if self.waits_for_replicas:
                # For long enough that a service which did not wait would give receipts.
                time.sleep(1.2)
            else:
                self.crowd.let_write(10, at=table.id)
            self.note_cards(table.entries())
            primary.kill()
        self.redis.replace_primary(shard)

    def move_a_slot(self):
        table = self.chance.choice(self.tables)
        self.redis.settle()
        with self.redis.moving(keys_of(table.id).state):
            self.crowd.let_write(3, at=table.id)

    @contextmanager
    def _forgetting(self):
        # A replica may already lag a little.
        since = time.time() - 0.5
        yield
        self.forgotten.append((since, time.time()))
