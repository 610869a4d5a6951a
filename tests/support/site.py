"""A server on a Redis of its own, which a test may empty, archive or damage."""

from contextlib import contextmanager

import redis

from rollkeeper.store.keys import keys_of
from tests.support.operator import KEYS, Operator
from tests.support.servers import local_redis
from tests.support.watched import watching


class Site:
    def __init__(self, api, redis_url):
        self.api, self.redis_url = api, redis_url
        self.redis = redis.Redis.from_url(redis_url)
        self.operator = Operator(redis_url=redis_url, **KEYS)

    def lose_everything(self):
        self.redis.flushall()

    def new_client(self, name="bot"):
        return self.operator.run("clients", "add", name)["key"]

    def archive(self, folder):
        """Archive every encounter. Returns each one's file, by its id."""
        moved = self.operator.run("admin", "archive", folder, "--idle-days", 0)["archived"]
        return {each["encounter"]: each["file"] for each in moved}

    def stored_entry(self, encounter, seq):
        ((_, fields),) = self.redis.xrange(keys_of(encounter).ledger, seq, seq)
        return fields[b"entry"]

    def store_entry(self, encounter, seq, line):
        """Put other bytes in an entry's place, or remove it if `line` is None."""
        key = keys_of(encounter).ledger
        stream = {int(at.split(b"-")[0]): fields for at, fields in self.redis.xrange(key)}
        stream[seq] = stream.get(seq, {}) | {b"entry": line}
        with self.redis.pipeline() as writing:
            writing.delete(key)
            for at, fields in sorted(stream.items()):
                if fields[b"entry"] is not None:
                    writing.xadd(key, fields, id=f"{at}-0")
            writing.execute()


@contextmanager
def site_in(folder, **settings):
    with local_redis(folder) as redis_url, watching(folder, redis_url, **settings) as api:
        yield Site(api, redis_url)
