"""The way in to the one write path: a queue of commands for each encounter, taken a batch at a time.

Queueing is only a saving. Across processes, it is the append's check of the head that keeps each to once.
"""

import asyncio
from contextlib import suppress

from rollkeeper.referee.access import Caller, Identity
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.requests import CommandParams, RawCommand
from rollkeeper.referee.witness.upkeep import Upkeep
from rollkeeper.referee.write.appending import GamesGone
from rollkeeper.referee.write.batch import Batch
from rollkeeper.referee.write.finishing import finish
from rollkeeper.referee.write.pending import PendingCommand, is_store_failure
from rollkeeper.referee.write.reply import Reply, reply
from rollkeeper.rules.engine.command import Command
from rollkeeper.store.access import Witness
from rollkeeper.store.record import Record

_LARGEST_BATCH = 32


class CommandQueue:
    def __init__(self, deps: Dependencies) -> None:
        self._deps = deps
        self._queues: dict[str, list[PendingCommand]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.upkeep = Upkeep(deps, self._finish_saved_roll)

    async def send(
        self, encounter: str, sent: RawCommand, params: CommandParams, bearer: str | None
    ) -> Reply:
        identity = await self._deps.identify(Caller(bearer, params.as_seat, params.as_user))
        return await self._enqueue(encounter, PendingCommand(self._deps, identity, sent, params))

    async def send_as_host(self, encounter: str, command: Command) -> Reply:
        return await self._enqueue(encounter, PendingCommand(self._deps, None, command, CommandParams()))

    async def send_for(self, identity: Identity, encounter: str, sent: Command | Witness) -> Reply:
        """Something that the referee has spelt out for a caller whom it has identified."""
        return await self._enqueue(encounter, PendingCommand(self._deps, identity, sent, CommandParams()))

    async def _finish_saved_roll(self, record: Record) -> None:
        if record.id in self._queues:
            # Whoever saved it may be at work on it.
            self.upkeep.look_at(record.id)
            return
        with suppress(GamesGone):
            await finish(self._deps, self.upkeep, record, just_saved=False)

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks)

    async def _enqueue(self, encounter: str, pending: PendingCommand) -> Reply:
        if encounter not in self._queues:
            self._queues[encounter] = []
            # A task of its own, so that one caller hanging up cannot stop a write that others wait on.
            task = asyncio.create_task(self._drain(encounter))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._queues[encounter].append(pending)
        return await reply(*await pending.stored())

    async def _drain(self, encounter: str) -> None:
        queue = self._queues[encounter]
        while queue:
            commands, queue[:] = queue[:_LARGEST_BATCH], queue[_LARGEST_BATCH:]
            try:
                await Batch(self._deps, self.upkeep, encounter, commands).run()
            except Exception as error:
                if is_store_failure(error):
                    # Those still queued are told so now, not after a time-out each.
                    commands += queue
                    queue.clear()
                for pending in commands:
                    pending.fail(error)
        del self._queues[encounter]
