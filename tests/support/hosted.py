"""The referee in the test's own process, on a real Redis."""

import asyncio
import functools
from contextlib import asynccontextmanager, contextmanager

import pytest

from rollkeeper.base.refusal import Refusal
from rollkeeper.referee import Referee
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.requests import CommandParams, CreationParams, RawCommand
from rollkeeper.referee.settings import Settings
from rollkeeper.rules.registry import read_setup
from rollkeeper.store.connection import Connection
from tests.support.servers import KEYRING


class Exposed(Referee):
    """A referee whose parts a test may use."""

    def __init__(self, deps):
        super().__init__(deps)
        self.deps, self.timekeeper, self.subscriptions = deps, self._timekeeper, self._subscriptions


def in_a_loop(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(asyncio.wait_for(test(*arguments, **fixtures), 60))

    return run


@contextmanager
def refused(code, saying=None):
    with pytest.raises(Refusal, match=saying) as caught:
        yield caught
    assert caught.value.code == code, caught.value


async def once_it_works(work):
    while True:
        try:
            return await work()
        except Refusal:
            await asyncio.sleep(0.02)


@asynccontextmanager
async def hosted(url_or_connection, replicas=0, **settings):
    is_url = isinstance(url_or_connection, str)
    connection = Connection(url_or_connection, replicas) if is_url else url_or_connection
    referee = Exposed(Dependencies(Settings(**{"rate_limit": False} | settings), KEYRING, connection))
    try:
        yield referee
    finally:
        await connection.close()


class Rolls:
    """An encounter that holds only free rolls."""

    def __init__(self, referee, opened):
        self._referee, self.id, self.token = referee, opened.reader.record.id, opened.token

    @classmethod
    async def open(cls, referee, key=None):
        setup = read_setup({"ruleset": "nukaloha"})
        return cls(referee, await referee.create(setup, CreationParams(), key))

    async def roll(self, request_id=None):
        """The entry."""
        command, terms = RawCommand({"roll": {"notation": "1d20"}}), CommandParams(request_id=request_id)
        return (await self._referee.send(self.id, command, terms, self.token)).entries[-1]

    async def send(self, line, token=None, request_id=None):
        """The reply, to the GM unless another token is given."""
        terms = CommandParams(request_id=request_id)
        return await self._referee.send(self.id, RawCommand(line=line), terms, token or self.token)

    async def seq(self):
        return (await self._referee.deps.load(self.id)).head.seq
