"""What is acknowledged outside the ledger survives an archive and a restore, however they overlap."""

import asyncio
import random
from contextlib import suppress
from functools import partial
from itertools import count

import pytest

from rollkeeper.base.refusal import Refusal
from rollkeeper.referee import Caller, CreationParams
from rollkeeper.referee.backup.archiving import archive_idle
from rollkeeper.rules.registry import read_setup
from rollkeeper.store.connection import Connection
from rollkeeper.store.keys import keys_of
from tests.support.hosted import hosted, in_a_loop
from tests.support.receivers import LOOPBACK, Receiver


class Interrupted(Connection):
    """A real connection, which lets other work run just before one of its requests."""

    def __init__(self, url, before, other):
        super().__init__(url)
        self._requests, self._before, self.other = count(), before, other

    async def _run(self, *arguments, **options):
        if next(self._requests) == self._before:
            other, self.other = self.other, None
            await other()
        return await super()._run(*arguments, **options)


class Table:
    """Its writes return what must be so from then on."""

    def __init__(self, encounter, key, url, chance):
        self.id, self._caller, self._url, self._chance = encounter, Caller(key, "GM"), url, chance
        self.acknowledged = {}

    async def write(self, referee, name):
        with suppress(Refusal):
            reader = await referee.read(self.id, self._caller)
            self.acknowledged |= await getattr(self, name)(referee, reader)

    async def set_data(self, referee, reader):
        await referee.set_client_data(reader, data := f"post {self._chance.random()} é\0")
        return {"data": data}

    async def clear_data(self, referee, reader):
        await referee.set_client_data(reader, None)
        return {"data": None}

    async def set_discord_id(self, referee, reader):
        await referee.set_discord_id(reader, user := str(self._chance.randrange(10**17, 10**18)))
        return {"user": user}

    async def clear_discord_id(self, referee, reader):
        await referee.set_discord_id(reader, None)
        return {"user": None}

    async def add_webhook(self, referee, reader):
        added = await referee.webhooks_of(reader).add(f"{self._url}/{self._chance.random()}", None)
        self._webhook = added.webhook.id
        return {self._webhook: "followed"}

    async def remove_webhook(self, referee, reader):
        await referee.webhooks_of(reader).remove(self._webhook)
        return {self._webhook: None}

    async def held(self, referee, site):
        reader = await referee.read(self.id, self._caller)
        cursors = {webhook.decode() for webhook in site.redis.hkeys(keys_of(self.id).cursors)}
        webhooks = {webhook.id for webhook in await referee.webhooks_of(reader).all()}
        held = {webhook: "followed" if webhook in cursors else "silent" for webhook in webhooks}
        held |= {"data": await reader.client_data(), "user": await referee.discord_id(reader)}
        return {name: held.get(name) for name in self.acknowledged}


WRITES = ["set_data", "clear_data", "set_discord_id", "clear_discord_id", "add_webhook", "remove_webhook"]


@pytest.fixture(scope="module")
def url():
    with Receiver() as receiver:
        yield receiver.url


async def furnished(site, referee, url, seed):
    """An encounter that has one of everything."""
    site.lose_everything()
    key = await referee.deps.clients.add("bot")
    opened = await referee.create(read_setup({"ruleset": "nukaloha"}), CreationParams(), key)
    table = Table(opened.reader.id, key, url, random.Random(seed))
    for name in ("set_data", "set_discord_id", "add_webhook"):
        await table.write(referee, name)
    assert len(table.acknowledged) == 3
    return table


async def restored(site, moved):
    for file in moved.files.values():
        await asyncio.to_thread(site.operator.run, "restore", file)


@pytest.mark.parametrize("write", WRITES)
@in_a_loop
async def test_a_write_at_any_step_of_an_archive_is_kept_or_refused(site, url, tmp_path, write):
    async with hosted(site.redis_url, webhook_networks=LOOPBACK) as referee:
        for step in count():
            table = await furnished(site, referee, url, step)
            connection = Interrupted(site.redis_url, step, partial(table.write, referee, write))
            async with hosted(connection) as archiver:
                await restored(site, await archive_idle(archiver.deps, tmp_path / str(step), 0))
            assert await table.held(referee, site) == table.acknowledged
            if connection.other:
                break
    assert step > 5


@pytest.mark.parametrize("write", WRITES)
@in_a_loop
async def test_an_archive_at_any_step_of_a_write_keeps_it_or_has_it_refused(site, url, tmp_path, write):
    async with hosted(site.redis_url, webhook_networks=LOOPBACK) as referee:
        for step in count():
            table, moved = await furnished(site, referee, url, step), []

            async def archive(moved=moved, step=step):
                moved.append(await archive_idle(referee.deps, tmp_path / str(step), 0))

            connection = Interrupted(site.redis_url, step, archive)
            async with hosted(connection, webhook_networks=LOOPBACK) as writer:
                await table.write(writer, write)
            if connection.other:
                break
            await restored(site, *moved)
            assert await table.held(referee, site) == table.acknowledged
    assert step > 1
