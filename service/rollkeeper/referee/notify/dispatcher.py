"""Deciding which deliveries to look at. Every replica does, and a lease lets one of them work on each.

An append announces itself, and a schedule holds retries and reminders. Either can be lost, so all followed
encounters are also looked at after any gap in the announcements, and now and then.
"""

import asyncio
import logging
import time
from contextlib import suppress
from weakref import WeakValueDictionary

from cachetools import LRUCache

from rollkeeper.base import limits
from rollkeeper.base.refusal import Refusal
from rollkeeper.base.sharing import Places
from rollkeeper.referee.background import every, listen
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.notify.catching_up import TURN_SECONDS, catch_up
from rollkeeper.referee.notify.sender import Sender
from rollkeeper.store import keys
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.deliveries import Delivery
from rollkeeper.store.webhooks import Webhooks

POLL_SECONDS = 0.25
SWEEP_SECONDS = 900
_REST_SECONDS = 2
_LONGEST_REST_SECONDS = 15
_SLOW_ONES_KNOWN = 50_000

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, deps: Dependencies, sender: Sender) -> None:
        self._deps, self._sender = deps, sender
        # A queue without repeats.
        self._announced: dict[str, None] = {}
        self._news, self._gap = asyncio.Event(), asyncio.Event()
        # Those under way here, and whether each has had news since it last looked.
        self._working: dict[Delivery, bool] = {}
        self._places = Places(limits.DELIVERIES_AT_ONCE, limits.DELIVERIES_TO_ONE)
        self._shares: WeakValueDictionary[tuple[str, bool], asyncio.Semaphore] = WeakValueDictionary()
        self._slow: LRUCache[Delivery, bool] = LRUCache(_SLOW_ONES_KNOWN)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as self._tasks:
            self._tasks.create_task(listen(self._deps.connection, keys.TO_DELIVER, self._hear, self._gap.set))
            self._tasks.create_task(every(POLL_SECONDS, self._poll))
            self._tasks.create_task(self._take_news())
            self._tasks.create_task(self._sweep())

    def _hear(self, encounter: str) -> None:
        self._announced[encounter] = None
        self._news.set()

    async def _take_news(self) -> None:
        while await self._news.wait():
            self._news.clear()
            while self._announced:
                del self._announced[encounter := next(iter(self._announced))]
                try:
                    for delivery in await self._deps.deliveries.of(encounter):
                        self._start(delivery)
                except Refusal:
                    self._hear(encounter)
                    await asyncio.sleep(_REST_SECONDS)

    async def _sweep(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(SWEEP_SECONDS):
                    await self._gap.wait()
            self._gap.clear()
            try:
                async for encounter in self._deps.deliveries.followed_encounters():
                    for delivery in await self._deps.deliveries.unfinished(encounter):
                        self._start(delivery)
                    # Slowly, so that news and requests are not left behind a long queue.
                    await asyncio.sleep(0.001 * len(self._working))
            except Refusal:
                self._gap.set()
                await asyncio.sleep(_REST_SECONDS)

    async def _poll(self) -> None:
        # Those that wait here for a place are still due, and must not hide the rest.
        count = len(self._working) + limits.DELIVERIES_AT_ONCE
        for delivery in await self._deps.deliveries.due(self._deps.now(), count):
            if delivery not in self._working:
                self._start(delivery)

    def _start(self, delivery: Delivery) -> None:
        if delivery not in self._working:
            self._tasks.create_task(self._work(delivery))
        self._working[delivery] = True

    async def _work(self, delivery: Delivery) -> None:
        rest = _REST_SECONDS
        while self._working[delivery]:
            try:
                await self._catch_up_in_turn(delivery)
            except Refusal:
                # It is kept here, since a Redis that is full or away cannot be asked to schedule it.
                self._working[delivery] = True
                await asyncio.sleep(rest)
                rest = min(2 * rest, _LONGEST_REST_SECONDS)
            except Exception:
                self._working[delivery] = False
                log.exception("A webhook's delivery failed", extra={"encounter": delivery.encounter})
        del self._working[delivery]

    async def _catch_up_in_turn(self, delivery: Delivery) -> None:
        """It takes one of its owner's places, and then one of its receiver's."""
        held = await Webhooks(Attachments.of_encounter(self._deps.connection, delivery.encounter)).all()
        # A client's webhook has one id in every encounter.
        owner: str = delivery.webhook
        receiver: bytes | str = delivery.webhook
        if webhook := held.get(delivery.webhook):
            owner = webhook.added_by or delivery.encounter
            receiver = self._sender.credentials.address_of(webhook).netloc
        # Slow ones queue apart, so that they do not hold up another table at the same address.
        share = self._shares.setdefault(
            (owner, delivery in self._slow), asyncio.Semaphore(limits.DELIVERIES_FOR_ONE)
        )
        async with share, self._places.taken(receiver):
            self._working[delivery], began = False, time.monotonic()
            await catch_up(self._deps, self._sender, delivery)
        self._slow.pop(delivery, None)
        if time.monotonic() - began > TURN_SECONDS:
            self._slow[delivery] = True
