"""An encounter with a webhook, whose referee is in the test's own process."""

import json

from rollkeeper.referee import Caller
from rollkeeper.referee.notify import dispatcher
from rollkeeper.store.deliveries import Delivery
from tests.support.hosted import Rolls, hosted
from tests.support.nukaloha import ghoul, joe
from tests.support.receivers import LOOPBACK

KAI, MARA = "123456789012345678", "987654321098765432"


def referee_on(server):
    return hosted(server.url, webhook_networks=LOOPBACK)


class Followed(Rolls):
    @classmethod
    async def by(cls, url, referee):
        table = await cls.open(referee)
        table.webhooks = referee.webhooks_of(await table.reader())
        table.webhook = (await table.webhooks.add(url, None)).webhook.id
        return table

    async def reader(self, token=None):
        return await self._referee.read(self.id, Caller(token or self.token))

    async def deliver(self):
        await dispatcher.catch_up(self._referee.deps, self._referee._sender, Delivery(self.id, self.webhook))

    async def wait(self, minutes):
        """Move the clock on and stop it. A turn that has run out lapses, and all that is due is sent."""
        later = self._referee.deps.now() + round(minutes * 60_000)
        self._referee.deps.now = lambda: later
        await self._referee.timekeeper.poll()
        await self.deliver()


async def fighting(referee, url, **options):
    """Joe, who is Kai's, has an hour to act. The clock stands still but for `wait`."""
    table = await Followed.by(url, referee)
    await table.wait(0)
    options = {"changeOptions": {"options": {"turnSeconds": 3_600} | options, "reason": "Hurry."}}
    for command in ({"join": joe}, {"join": ghoul}, options):
        await table.send(json.dumps(command))
    await referee.set_discord_id(await table.reader((await table.send("addSeat Kai Joe")).token), KAI)
    await table.send("start Joe")
    return table
