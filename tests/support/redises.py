"""Redis servers that a test can kill, pause and fail over. All are its own processes, on loopback."""

import random
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import redis
from redis.backoff import NoBackoff
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.retry import Retry

from rollkeeper.store.aof import repair
from rollkeeper.store.private import find_server
from tests.support.servers import eventually

HOST = "127.0.0.1"
DURABLE = (
    *("--appendonly", "yes", "--appendfsync", "always"),
    *("--aof-load-truncated", "no", "--auto-aof-rewrite-percentage", "0"),
)


def lasting_port():
    """Below the range that the system hands out, so that it stays free while its server is down."""
    while True:
        port = random.SystemRandom().randrange(20_000, 32_000)
        with suppress(OSError), socket.create_server((HOST, port)):
            return port


class RedisServer:
    def __init__(self, folder, *options, certificate=None):
        """With the files of a certificate and its key it speaks only TLS, and asks clients for the same."""
        folder.mkdir(exist_ok=True)
        self.folder, self.port = folder, lasting_port()
        self.url, self._options = f"redis://{HOST}:{self.port}", ("--port", self.port, *options)
        if certificate:
            cert, key = certificate
            self.url = (
                f"rediss://{HOST}:{self.port}?ssl_certfile={cert}&ssl_keyfile={key}&ssl_ca_certs={cert}"
            )
            self._options += ("--port", 0, "--tls-port", self.port, "--tls-cluster", "yes")
            self._options += ("--tls-cert-file", cert, "--tls-key-file", key, "--tls-ca-cert-file", cert)
        self._client = redis.Redis.from_url(
            self.url, protocol=2, socket_timeout=10, retry=Retry(NoBackoff(), 0)
        )
        self._process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self, repairing=True):
        if repairing:
            repair(self.folder / "appendonlydir")
        usual = ("--bind", HOST, "--dir", self.folder, "--save", "", "--repl-diskless-sync-delay", 0)
        command = (find_server(), *usual, *self._options)
        log = self.folder / "redis.log"
        with log.open("wb") as output:
            self._process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
        eventually(lambda: b"ready to accept" in log.read_bytes().lower() or self._process.poll() is not None)
        assert self._process.poll() is None, log.read_text()

    def kill(self):
        self._client.close()
        if self._process:
            self._process.kill()
            self._process.wait()

    @contextmanager
    def paused(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def call(self, *command):
        return self._client.execute_command(*command)

    def replication(self):
        return self.call("INFO", "replication")

    def commands_run(self, name):
        return self.call("INFO", "commandstats").get(f"cmdstat_{name}", {}).get("calls", 0)

    def is_in_step_with(self, primary):
        # A primary counts a new replica only once that has answered it.
        copy = primary.replication().get("slave0", {})
        return self.replication().get("master_link_status") == "up" and copy.get("state") == "online"

    @contextmanager
    def full(self):
        self.call("CONFIG", "SET", "maxmemory", self.call("INFO", "memory")["used_memory"] + (2 << 20))
        self.call("SETRANGE", "ballast", 8 << 20, "x")
        try:
            yield
        finally:
            self.call("DEL", "ballast")
            self.call("CONFIG", "SET", "maxmemory", 0)


class Cluster:
    """Three shards, each a list of servers with its primary first."""

    def __init__(self, folder, *options, replicas=0, certificate=None):
        self._buses = [lasting_port() for _ in range(3 * (1 + replicas))]
        clustered = ("--cluster-enabled", "yes", "--cluster-node-timeout", 1500)
        eager = ("--cluster-replica-validity-factor", 0, "--cluster-allow-replica-migration", "no")
        self.servers = [
            RedisServer(
                folder / f"node{bus}",
                *clustered,
                *eager,
                "--cluster-port",
                bus,
                *options,
                certificate=certificate,
            )
            for bus in self._buses
        ]
        self.shards = [self.servers[first::3] for first in range(3)]
        self.url = self.servers[0].url
        self._owners = [self.shards[slot % 4096 * 3 // 4096] for slot in range(REDIS_CLUSTER_HASH_SLOTS)]

    def __enter__(self):
        with ExitStack() as running:
            for server in self.servers:
                running.enter_context(server)
            self._form()
            self._running = running.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def _form(self):
        for epoch, shard in enumerate(self.shards, 1):
            shard[0].call(
                "CLUSTER", "ADDSLOTS", *(n for n, owner in enumerate(self._owners) if owner is shard)
            )
            shard[0].call("CLUSTER", "SET-CONFIG-EPOCH", epoch)
        for at, server in enumerate(self.servers):
            for other, bus in zip(self.servers[:at], self._buses, strict=False):
                server.call("CLUSTER", "MEET", HOST, other.port, bus)
        eventually(lambda: all(self._view(s).count(b"master") == len(self.servers) for s in self.servers))
        for primary, *replicas in self.shards:
            for replica in replicas:
                replica.call("CLUSTER", "REPLICATE", primary.call("CLUSTER", "MYID"))
        self.settle()

    @staticmethod
    def _view(server):
        return server.call("CLUSTER", "NODES")

    def settle(self):
        """Wait until every server agrees that all is well, and every replica is in step."""

        def settled():
            for shard in self.shards:
                shard.sort(key=lambda server: server.replication()["role"])
            views = list(map(self._view, self.servers))
            return (
                all(view.count(b"master") == 3 and b"fail" not in view for view in views)
                and all(b"cluster_state:ok" in server.call("CLUSTER", "INFO") for server in self.servers)
                and all(copy.is_in_step_with(shard[0]) for shard in self.shards for copy in shard[1:])
            )

        def settled_and_loaded():
            # A replica answers little while it loads its primary's data.
            with suppress(redis.BusyLoadingError):
                return settled()

        eventually(settled_and_loaded, 60)

    def shard_of(self, key):
        return self._owners[key_slot(key.encode())]

    def replace_primary(self, shard):
        """Its primary has been killed. Wait for the election, and bring it back as a replica."""
        eventually(lambda: shard[1].replication()["role"] == "master", 60)
        shard[0].start()
        self.settle()

    @contextmanager
    def moving(self, key):
        """Within the block, the keys of that slot have gone to another shard, which does not yet own it."""
        slot, old = key_slot(key.encode()), self.shard_of(key)
        new = self.shards[self.shards.index(old) - 1]
        source, target = old[0], new[0]
        target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", source.call("CLUSTER", "MYID"))
        source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", target.call("CLUSTER", "MYID"))
        while keys := source.call("CLUSTER", "GETKEYSINSLOT", slot, 100):
            source.call("MIGRATE", HOST, target.port, "", 0, 10_000, "KEYS", *keys)
        yield
        for primary in dict.fromkeys((target, source, *(shard[0] for shard in self.shards))):
            primary.call("CLUSTER", "SETSLOT", slot, "NODE", target.call("CLUSTER", "MYID"))
        self._owners[slot] = new
