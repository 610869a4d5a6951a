"""Restoring a backup. An encounter is rebuilt beside the live one, resealed, and swapped in at one stroke."""

import dataclasses
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice

from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.contents import Submission
from rollkeeper.ledger.entry import kind_of
from rollkeeper.ledger.rebuilding import Rebuild
from rollkeeper.ledger.report import Flawed
from rollkeeper.ledger.signing import Keyring
from rollkeeper.ledger.writer import Head
from rollkeeper.referee.admin import require_key_in_service
from rollkeeper.referee.backup.archive import CheckedBackup, opened
from rollkeeper.referee.backup.campaigns import restore_campaign
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.write.entries import add_entries
from rollkeeper.rules.commands.hosting import Reseal, ResealCause, RotateKey
from rollkeeper.store import keys
from rollkeeper.store.access import Access, ClosedBecause, Closure
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.changeset import Answer, Changeset
from rollkeeper.store.deliveries import Delivery
from rollkeeper.store.hints import Deadline
from rollkeeper.store.maintenance import Archived, Snapshot
from rollkeeper.store.record import Header, Record, new_revision
from rollkeeper.store.webhooks import Webhooks

_BATCH = 100
# How many entries past a backup's head may be the host's own, for the two to count as one history.
_HOSTS_TAIL = 20


class Disposition(StrEnum):
    # The store lacked it, or held only the start of it.
    RESTORED = "restored"
    # The store held a longer or another history, which was given up as asked.
    REPLACED = "replaced"
    # The store holds all of it already.
    KEPT = "kept"
    # This server lacks its keys, so it can be read and no more.
    CLOSED = "closed"


@dataclass
class Restored:
    dispositions: Counter[Disposition] = field(default_factory=Counter)
    client_keys: int = 0
    campaigns: int = 0
    # Why each encounter that was left as it was could not be restored.
    failed: dict[str, str] = field(default_factory=dict)


class _NotRestored(Exception):
    pass


def dry_run(keyring: Keyring, backup: CheckedBackup, only: Collection[str]) -> Restored:
    """Check all that a restore into an empty store would, with no store."""
    result = Restored()
    for heading, lines in _wanted(keyring, backup, only, result):
        if "clients" in heading:
            result.client_keys = len(heading["clients"])
            continue
        if "campaign" in heading:
            result.campaigns += "record" in heading
            continue
        rebuild = _rebuild_for(heading)
        try:
            for entry in islice(lines, heading["entries"]):
                rebuild.add(entry)
            rebuild.require_head(heading["encounter"], heading["hash"], heading.get("closing"))
            held = backup.is_own and rebuild.head.key in keyring.public_keys
            result.dispositions[Disposition.RESTORED if held else Disposition.CLOSED] += 1
        except Flawed as error:
            result.failed[heading["encounter"]] = str(error)
    return result


async def restore(
    deps: Dependencies, backup: CheckedBackup, only: Collection[str], replace: bool
) -> Restored:
    """Given `only`, just those encounters are restored, and no client key."""
    result = Restored()
    await require_key_in_service(deps)
    for heading, lines in _wanted(deps.keyring, backup, only, result):
        if "clients" in heading:
            result.client_keys = await _restore_first_section(
                deps, heading["clients"], list(lines), backup.is_own
            )
            continue
        if "campaign" in heading:
            result.campaigns += await restore_campaign(deps, heading, lines, backup.is_own, replace)
            continue
        try:
            result.dispositions[
                await _EncounterRestore(deps, heading, replace, backup.is_own).run(lines)
            ] += 1
        except (Flawed, _NotRestored) as error:
            await deps.maintenance.clear_stage(heading["encounter"])
            result.failed[heading["encounter"]] = str(error)
    return result


async def _restore_first_section(
    deps: Dependencies, clients: dict[str, str], lines: list[Json], is_own: bool
) -> int:
    """How many client keys it put back."""
    # One whose saved key the store knows has kept what is attached to it, or has removed it since.
    known = {name for hashed, name in (await deps.clients.all()).items() if hashed in clients}
    standing = await deps.clients.standing(clients)
    if not is_own:
        # Nothing vouches for the file, so it may not add a key to a client that this server has.
        taken = set((await deps.clients.all()).values()) - known
        standing = {hashed: name for hashed, name in standing.items() if name not in taken}
    for line in lines:
        if "archived" in line:
            note = Archived.model_validate(line["note"])
            await deps.maintenance.restore_note(line["archived"], note)
        elif "signers" in line:
            await deps.maintenance.note_lost_keys(set(line["signers"]).difference(deps.keyring.public_keys))
        elif is_own and line["client"] not in known and line["client"] in standing.values():
            await Attachments.of_client(deps.connection, line["client"]).put_lacking(line["attachments"])
    for hashed, name in standing.items():
        await deps.clients.put(hashed, name)
    return len(standing)


def _rebuild_for(heading: Json) -> Rebuild:
    return Rebuild(public="watch" in heading["access"])


def _wanted(
    keyring: Keyring, backup: CheckedBackup, only: Collection[str], result: Restored
) -> Iterator[tuple[Json, Iterator[Json]]]:
    unmet = set(only)
    with opened(backup.file, keyring.secret) as archive:
        for heading, lines in archive.sections():
            if (name := heading.get("encounter") or heading.get("campaign", "")) in only or not only:
                unmet.discard(name)
                yield heading, lines
    result.failed |= {missing: f"The backup holds no encounter {shown(missing)}." for missing in unmet}


class _EncounterRestore:
    """Of one encounter."""

    def __init__(self, deps: Dependencies, heading: Json, replace: bool, is_own: bool) -> None:
        self._deps, self._is_own = deps, is_own
        self._heading, self._replace = heading, replace
        self._id: str = heading["encounter"]

    async def run(self, lines: Iterator[Json]) -> Disposition:
        live = await self._deps.maintenance.snapshot(self._id)
        if live and await self._is_to_keep(live):
            await self._hint(live.access)
            return Disposition.KEPT
        if live and live.access.watch and "watch" not in self._heading["access"]:
            raise _NotRestored(
                "This server holds it as its witness. Erase that copy first, with `admin delete`."
            )
        note = await self._deps.maintenance.archived(self._id)
        if note and not self._replace and note.entries > self._heading["entries"]:
            raise _NotRestored(
                f"It was archived with {note.entries:,} entries, more than this file holds. "
                "Restore its latest archive, or give the rest up with --replace."
            )
        await self._deps.maintenance.clear_stage(self._id)
        record, disposition = await self._stage_ledger(lines, live)
        for line in lines:
            changeset = Changeset(record, record.header.identity)
            changeset.requests = {request: Answer(*answer) for request, answer in line["requests"].items()}
            record = await self._stage(changeset)
        # Webhooks' addresses are encrypted under the secret.
        if self._is_own:
            await self._deps.maintenance.stage_beside(self._id, self._heading)
        await self._deps.hints.note_hindrance(record, self._deps.now())
        if not await self._deps.maintenance.swap_in(record, live):
            raise _NotRestored("It was written to while it was being restored. Run the restore again.")
        await self._deps.connection.confirm(self._id, record.head.seq, record.head.hash)
        await self._hint(record.access)
        return disposition

    async def _is_to_keep(self, live: Snapshot) -> bool:
        seq, closed = self._heading["entries"], live.access.closed
        if (
            closed
            and closed.cause is ClosedBecause.KEYS_LOST
            and self._is_own
            and live.key in self._deps.keyring.public_keys
        ):
            # Its signing key has been found again.
            return False
        tail = await self._deps.encounters.entries(self._id, seq, min(live.seq, seq + _HOSTS_TAIL))
        if not tail or tail[0]["hash"] != self._heading["hash"]:
            return False
        hosts = [entry for entry in tail[1:] if kind_of(entry) in (Reseal.key, RotateKey.key)]
        return not self._replace or seq + len(hosts) == live.seq

    async def _stage_ledger(self, lines: Iterator[Json], live: Snapshot | None) -> tuple[Record, Disposition]:
        deps, rebuild, changeset = self._deps, _rebuild_for(self._heading), None
        continues = live is None
        for entry in islice(lines, self._heading["entries"]):
            written = rebuild.add(entry)
            if changeset is None:
                before = written.outcome.before
                changeset = Changeset(Record(Header(ruleset=before.ruleset.id), Access(), before), "")
            elif len(changeset.entries) == _BATCH:
                changeset = Changeset(await self._stage(changeset), changeset.record.header.identity)
            changeset.add(written)
            continues = continues or (live is not None and live.hash == entry["hash"])
        rebuild.require_head(self._id, self._heading["hash"], self._heading.get("closing"))
        assert changeset is not None
        if live and not continues and not self._replace:
            raise _NotRestored(
                f"The store holds another history of it, with {live.seq:,} entries to the backup's "
                f"{rebuild.head.seq:,}. To give that one up, restore with --encounter {self._id} --replace."
            )
        # The card that a saved roll awaited is in no backup.
        access = Access.model_validate(self._heading["access"]).but(saved_roll=None)
        if live and not continues and (witness := live.access.witness or live.access.former_witness):
            # Unless it sees the history that replaces its own, it goes on vouching for the table.
            seated = access.witness and access.witness.url == witness.url
            access = access if seated else access.but(former_witness=witness.but(told=False))
        if access.closed_for_good or not (self._is_own and rebuild.head.key in deps.keyring.public_keys):
            if live and not live.access.closed_for_good:
                raise _NotRestored("This server lacks its keys, and will not close the copy that is in play.")
            changeset.record = dataclasses.replace(
                changeset.record, access=self._closed(access, rebuild.head), revision=new_revision()
            )
            return await self._stage(changeset), Disposition.CLOSED
        changeset.grant(access)
        if rebuild.head.key != deps.keyring.current:
            add_entries(deps.writer, changeset, Submission(RotateKey()), deps.now())
        add_entries(deps.writer, changeset, Submission(Reseal(cause=ResealCause.RESTORED)), deps.now())
        if access.closed:
            closed = access.closed.but(signature=deps.closing_signature(self._id, changeset.record.head))
            changeset.grant(access.but(closed=closed))
        return await self._stage(changeset), Disposition.RESTORED if continues else Disposition.REPLACED

    def _closed(self, access: Access, head: Head) -> Access:
        """Its seats' tokens go on opening it."""
        was, tokens = access.closed, self._heading.get("tokens", {})
        cause = was.cause if was and access.closed_for_good else ClosedBecause.KEYS_LOST
        signature = self._heading.get("closing") or self._deps.closing_signature(self._id, head)
        return access.but(
            witness=None,
            former_witness=None,
            grants=tuple(grant.but(old_token=tokens.get(str(grant.seat))) for grant in access.grants),
            closed=Closure(cause=cause, signature=signature, deleted_at=access.deleted_at),
        )

    async def _stage(self, changeset: Changeset) -> Record:
        if await self._deps.encounters.append_to_any_redis(changeset, keys.staged_keys_of(self._id)):
            return changeset.record
        message = "The store changed under the restore, or another restore is running. Run it again."
        raise Refusal(Code.UNAVAILABLE, message)

    async def _hint(self, access: Access) -> None:
        """For a kept encounter too, since an earlier run may have been stopped just short of this."""
        if access.owner and not access.deleted_at:
            await self._deps.hints.add_client_encounter(access.owner, self._id)
            await self._deps.deliveries.begin_for_client(access.owner, self._id)
        # A webhook is added before its cursor is, and the file may have been written between the two.
        for webhook in await Webhooks(Attachments.of_encounter(self._deps.connection, self._id)).all():
            await self._deps.deliveries.begin(Delivery(self._id, webhook))
        await self._deps.deliveries.announce(self._id)
        if access.campaign and await self._deps.campaigns.load(access.campaign):
            await self._deps.campaigns.list_encounter(access.campaign, self._id, past=access.next is not None)
        if access.witness or access.witness_to_tell:
            await self._deps.hints.add_witnessed(self._id)
        if (due := await self._deps.encounters.due_at(self._id)) is not None:
            await self._deps.hints.add_deadline(Deadline(self._id, due))
