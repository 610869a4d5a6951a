"""All that the API can ask of the referee, and the work that goes on without a request."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger.fairness import Fairness
from rollkeeper.referee import client_data, closing, witnessing
from rollkeeper.referee.access import Caller
from rollkeeper.referee.admin import put_keys_in_service
from rollkeeper.referee.background import every
from rollkeeper.referee.campaigns import library, people, tables
from rollkeeper.referee.campaigns.members import Member, NewCampaign
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.follow.subscriptions import Subscriptions
from rollkeeper.referee.notify import discord
from rollkeeper.referee.notify.dispatcher import Dispatcher
from rollkeeper.referee.notify.managing import WebhookList
from rollkeeper.referee.notify.sender import Sender
from rollkeeper.referee.read import client_encounters, questions, scans
from rollkeeper.referee.read.checkpoints import Checkpoints
from rollkeeper.referee.read.entry_view import EntryView
from rollkeeper.referee.read.rates import CostlyReads
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.read.resolving import resolve_in_a_worker
from rollkeeper.referee.requests import CommandParams, CreationParams, RawCommand
from rollkeeper.referee.witness.copies import Copies
from rollkeeper.referee.witness.messages import Acknowledgement, Update
from rollkeeper.referee.witness.testimony import Testimony
from rollkeeper.referee.workers import Workers
from rollkeeper.referee.write.queue import CommandQueue
from rollkeeper.referee.write.reply import Reply
from rollkeeper.referee.write.timekeeper import Timekeeper
from rollkeeper.rules.files.setup import Setup
from rollkeeper.sheets.importing import Imported
from rollkeeper.store.campaigns import Person
from rollkeeper.store.checks import has_room
from rollkeeper.views.odds.attack import AttackOdds
from rollkeeper.views.odds.notation import NotationOdds, notation_odds
from rollkeeper.views.offers.menu import Offered

# A large YAML file takes seconds to parse, so a longer one goes to a worker.
_LONGEST_FILE_PARSED_HERE = 5_000
_ERASING_SECONDS = 3_600


class Referee:
    def __init__(self, deps: Dependencies) -> None:
        self.settings = deps.settings
        # The one that signs new encounters comes first.
        self.public_keys = deps.keyring.public_keys
        # It has been told to stop, and wants no new requests.
        self.draining = False
        self._deps = deps
        self._queue = CommandQueue(deps)
        self._subscriptions = Subscriptions(deps)
        self._timekeeper = Timekeeper(deps, self._queue)
        self._sender = Sender(deps)
        self._workers = Workers()
        self._copies = Copies(deps)
        self._checkpoints = Checkpoints()
        self.costly_reads = CostlyReads(deps.settings.rate_limit)

    # Running

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        workers = (
            self._timekeeper,
            self._queue.upkeep,
            self._subscriptions,
            Dispatcher(self._deps, self._sender),
        )
        erasing = every(_ERASING_SECONDS, partial(closing.erase_expired, self._deps))
        jobs = (*(worker.run() for worker in workers), put_keys_in_service(self._deps), erasing)
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self._queue.finish()
            self._workers.close()
            await self._deps.connection.close()

    async def store_has_room(self) -> bool:
        """Refuses unless the store answers, and takes writes or is only full."""
        return await has_room(self._deps.connection)

    async def count_as_user(self, key: str, user: str) -> None:
        """Unless it is no client's key, which the request itself will be refused for if that matters."""
        with suppress(Refusal):
            await self._deps.identify(Caller(key, as_user=user))

    # Writing

    async def create(self, setup: Setup, params: CreationParams, bearer: str | None) -> Reply:
        return await tables.create(self._deps, setup, params, bearer)

    async def send(
        self, encounter: str, command: RawCommand, params: CommandParams, bearer: str | None
    ) -> Reply:
        return await self._queue.send(encounter, command, params, bearer)

    async def delete(self, encounter: str, bearer: str | None) -> None:
        await closing.delete(self._deps, encounter, bearer)

    async def reopen(self, encounter: str, bearer: str | None) -> None:
        await closing.reopen(self._deps, encounter, bearer)

    async def hand_over(self, encounter: str, bearer: str | None, seat: str) -> None:
        await closing.hand_over(self._deps, encounter, bearer, seat)

    async def set_client_data(self, reader: Reader, data: str | None) -> None:
        await client_data.set_data(self._deps, reader.record, reader.identity, data)

    async def release_external_id(self, reader: Reader) -> None:
        await client_data.release_external_id(self._deps, reader.record, reader.identity)

    # Reading

    async def read(self, encounter: str, caller: Caller) -> Reader:
        return await Reader.open(self._deps, encounter, caller)

    async def read_by_external_id(self, caller: Caller, external_id: str) -> Reader | None:
        return await client_encounters.by_external_id(self._deps, caller, external_id)

    async def client_encounters(self, caller: Caller, after: str, count: int) -> tuple[list[Reader], bool]:
        """A page of them, and whether there are more."""
        return await client_encounters.page_of(self._deps, caller, after, count)

    # Slow questions, which pause often or run in a worker

    choices = staticmethod(questions.choices)
    actions = staticmethod(questions.actions)
    action = staticmethod(questions.action)

    async def action_odds(self, reader: Reader, offered: Offered) -> AttackOdds | None:
        return await questions.action_odds(self._workers, reader, offered)

    async def attack_odds(self, reader: Reader, attack: RawCommand) -> AttackOdds:
        return await questions.odds(self._workers, reader, attack)

    async def notation_odds(self, notation: str) -> NotationOdds:
        return await self._workers.run(notation_odds, notation)

    async def read_sheets(self, sheets: bytes | str, params: questions.SheetParams) -> Imported:
        return await self._workers.run(questions.read_sheets, sheets, params)

    async def resolve(self, file: bytes | str) -> Json:
        return await self._workers.run(resolve_in_a_worker, file, self._deps.now() // 1000 * 1000)

    async def parse_file(self, file: bytes | str) -> object:
        if len(file) > _LONGEST_FILE_PARSED_HERE:
            return await self._workers.run(questions.parse_file, file)
        return questions.parse_file(file)

    async def explain(self, reader: Reader, seq: int) -> scans.Explanation:
        return await scans.explain(self._checkpoints, reader, seq)

    async def explain_receipt(self, receipt: str, caller: Caller) -> scans.Explanation:
        return await scans.explain_receipt(self._checkpoints, self._deps, receipt, caller)

    async def fairness(
        self, reader: Reader, seat: str | None, side: str | None, combatant: str | None
    ) -> Fairness:
        return await scans.fairness(self._checkpoints, reader, seat, side, combatant)

    # Webhooks

    def webhooks_of(self, reader: Reader) -> WebhookList:
        return WebhookList.of_encounter(self._sender, reader)

    async def client_webhooks(self, caller: Caller) -> WebhookList:
        return await WebhookList.of_client(self._deps, self._sender, caller)

    discord_id = staticmethod(discord.user_of)
    set_discord_id = staticmethod(discord.set_user)

    # Campaigns

    async def create_campaign(self, new: NewCampaign, bearer: str | None) -> tuple[Member, str]:
        return await Member.create(self._deps, new, bearer)

    async def campaign(self, caller: Caller, campaign: str | None) -> Member:
        return await Member.of(self._deps, await self._deps.identify(caller), campaign)

    async def add_person(self, member: Member, name: str, gm: bool) -> tuple[Person, str | None]:
        return await people.add_person(member, self._queue, name, gm)

    async def replace_link(self, member: Member, name: str) -> tuple[Person, str]:
        return await people.replace_link(member, self._queue, name)

    async def revoke_person(self, member: Member, name: str) -> Person:
        return await people.revoke_person(member, self._queue, name)

    async def move_into(self, member: Member, encounter: str, token: str | None) -> None:
        await tables.move_in(member, self._queue, encounter, token)

    async def next_encounter(self, encounter: str, title: str | None, bearer: str | None) -> tables.Carried:
        return await tables.carry_on(self._deps, self._queue, self._sender, encounter, title, bearer)

    async def stock_library(self, member: Member, upload: library.Upload) -> library.Stocked:
        return await library.add_files(member, self._workers, upload)

    keep_in_library = staticmethod(library.add_combatant)
    remove_from_library = staticmethod(library.remove)
    search_library = staticmethod(library.search)

    # Witnesses

    async def add_witness(self, reader: Reader, url: str, key: str | None) -> None:
        await witnessing.add_witness(self._deps, self._queue, reader, url, key)

    async def remove_witness(self, reader: Reader) -> None:
        await witnessing.remove_witness(self._queue, reader)

    async def witness(self, encounter: str, update: Update, bearer: str | None) -> Acknowledgement:
        return await self._copies.take(encounter, update, bearer)

    async def testimony(self, encounter: str) -> Testimony:
        return await self._copies.testimony(encounter)

    # Following

    def follow(self, encounter: str, caller: Caller, after: int | None) -> AsyncGenerator[EntryView, None]:
        return self._subscriptions.follow(encounter, caller, after)

    def follow_client(
        self, caller: Caller, after: Mapping[str, int]
    ) -> AsyncGenerator[EntryView | Refusal, None]:
        return self._subscriptions.follow_client(caller, after)

    @property
    def followers(self) -> int:
        return self._subscriptions.followers

    def end_subscriptions(self) -> None:
        self._subscriptions.close()
