"""Making a backup while the service runs. Each encounter is saved as it stood at one moment."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from rollkeeper.base.model import Json
from rollkeeper.ledger.bodies import Bodies
from rollkeeper.ledger.chain import Chain
from rollkeeper.ledger.entry import canonical
from rollkeeper.ledger.report import Flaw, Flawed
from rollkeeper.referee.access import hash_of_token, token_of
from rollkeeper.referee.backup.archive import ArchiveWriter, written
from rollkeeper.referee.backup.campaigns import save_campaign
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.maintenance import Snapshot

_PAGE = 200
_REQUESTS_A_LINE = 1_000
_IN_MEMORY = 8 << 20


@dataclass
class Saved:
    encounters: int = 0
    entries: int = 0
    client_keys: int = 0
    campaigns: int = 0
    # Why each encounter that was left out could not be saved.
    failed: dict[str, str] = field(default_factory=dict)


async def save(deps: Dependencies, file: Path | IO[bytes]) -> Saved:
    saved, seen = Saved(), set()
    with written(file, deps.keyring.secret, deps.now()) as archive:
        clients = await deps.clients.all()
        archive.add(canonical({"clients": clients}))
        for client in sorted(set(clients.values())):
            if attached := await Attachments.of_client(deps.connection, client).all():
                archive.add(canonical({"client": client, "attachments": attached}))
        lost = await deps.maintenance.lost_keys()
        archive.add(canonical({"signers": [*deps.keyring.public_keys, *lost]}))
        async for encounter, note in deps.maintenance.all_notes():
            archive.add(canonical({"archived": encounter, "note": note.as_json()}))
        archive.end_section()
        saved.client_keys = len(clients)
        for campaign in {each async for each in deps.campaigns.all_ids()}:
            saved.campaigns += await save_campaign(deps, campaign, archive) is not None
        async for encounter in deps.encounters.all_ids():
            if encounter not in seen:
                seen.add(encounter)
                await save_encounter(
                    deps, encounter, archive, file.parent if isinstance(file, Path) else None, saved
                )
    return saved


async def save_encounter(
    deps: Dependencies, encounter: str, archive: ArchiveWriter, folder: Path | None, saved: Saved
) -> Json:
    """Returns the attachments that it saved."""
    # A ledger that fails is read again, since it may only have been deleted or replaced meanwhile.
    for _ in range(2):
        # Set aside first, so that no part of an encounter that fails is in the backup.
        with SpooledTemporaryFile(_IN_MEMORY, dir=str(folder) if folder else None) as aside:
            try:
                # First, since a cursor that is ahead of its ledger could pass over what a restore writes.
                beside = await deps.maintenance.beside(encounter)
                if (snapshot := await deps.maintenance.snapshot(encounter)) is None:
                    return {}
                await _copy(deps, encounter, snapshot, beside, aside)
            except (Flawed, ValueError) as error:
                why = f"Its stored ledger is damaged. {error}"
                continue
            aside.seek(0)
            for line in aside:
                archive.add(line.removesuffix(b"\n"))
        archive.end_section()
        saved.encounters += 1
        saved.entries += snapshot.seq
        return beside.get("attachments", {})
    saved.failed[encounter] = why
    return {}


async def _copy(deps: Dependencies, encounter: str, snapshot: Snapshot, beside: Json, to: IO[bytes]) -> None:
    def put(line: object) -> None:
        to.write(canonical(line) + b"\n")

    seq, head, access = snapshot.seq, snapshot.hash, snapshot.access
    # What a server without these keys needs to bring it back closed.
    tokens = {
        str(g.seat): g.old_token or hash_of_token(token_of(deps.keyring.secret, encounter, g))
        for g in access.grants
    }
    closing = {"closing": deps.closing_signature(encounter, snapshot.head, access), "tokens": tokens}
    put({"encounter": encounter, "entries": seq, "hash": head, "access": access.as_json()} | closing | beside)
    chain, bodies = Chain(), Bodies()
    for first in range(1, seq + 1, _PAGE):
        for entry in await deps.encounters.entries(encounter, first, min(seq, first + _PAGE - 1)):
            try:
                chain.add(entry)
                bodies.add(entry)
            except Flawed as flawed:
                raise Flawed(flawed.flaw, f"Entry {entry.get('seq')}: {flawed.message}") from None
            put(entry)
    # An answer is written with its entries and never changed, so those up to the head are the snapshot's.
    answers = deps.maintenance.answers(encounter)
    requests = list({request: answer async for request, answer in answers if answer.last <= seq}.items())
    for at in range(0, len(requests), _REQUESTS_A_LINE):
        put({"requests": {request: list(answer) for request, answer in requests[at : at + _REQUESTS_A_LINE]}})
    still = await deps.encounters.entries(encounter, seq, seq)
    if chain.hash != head or [entry["hash"] for entry in still] != [head]:
        raise Flawed(Flaw.BROKEN_CHAIN, f"It does not end at entry {seq}, as its state says.")
