"""Campaigns in Redis: each one's people, and which encounters are its. None of it is in any ledger."""

import re
from collections.abc import AsyncIterator, Callable
from functools import lru_cache

from rollkeeper.base.model import Model
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.entry import ENCOUNTER_ID
from rollkeeper.store import keys
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.connection import Connection, Script

_RECORD = "campaign"
_MOST_TRIES = 20
_RETIRE = Script("retire")
# In the index, before the id of an encounter that is in play, and of one whose party has moved on.
_CURRENT, _PAST = "t", "p"


class Person(Model):
    id: int
    name: str
    gm: bool = False
    # Their link is derived from this and the server's secret, so Redis holds no link.
    nonce: str
    revoked: bool = False
    # The SHA-256 of a link that a lost secret made, which goes on working.
    old_link: str | None = None


class Campaign(Model):
    id: str
    title: str
    # A system's name, without a version.
    ruleset: str
    # The client key that made it, which owns its encounters too.
    owner: str | None = None
    # The first is its founder.
    people: tuple[Person, ...]
    changed_at: int

    def with_person(self, changed: Person) -> "Campaign":
        return self.but(people=tuple(changed if each.id == changed.id else each for each in self.people))


class Retired(Model):
    """All that is left of a campaign that was archived, or deleted."""

    archived: bool
    time: int


# A link is checked for every entry that its holder is sent.
_parsed = lru_cache(maxsize=1024)(Campaign.model_validate_json)


class Campaigns:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def load(self, campaign: str) -> Campaign | None:
        held = await self._held(campaign).get(_RECORD) if re.fullmatch(ENCOUNTER_ID, campaign) else None
        return _parsed(held) if held else None

    async def put(self, campaign: Campaign, replacing: bool = False) -> bool:
        """False if there is one with its id already."""
        held = self._held(campaign.id)
        if done := await held.put(_RECORD, campaign.model_dump_json(), None if replacing else ""):
            await held.remove("retired")
        return done

    async def change(self, campaign: str, edit: Callable[[Campaign], Campaign]) -> Campaign:
        """`edit` is called again if another change came first."""
        for _ in range(_MOST_TRIES):
            if (held := await self._held(campaign).get(_RECORD)) is None:
                raise unknown_campaign()
            changed = edit(_parsed(held))
            if await self._held(campaign).put(_RECORD, changed.model_dump_json(), expected=held):
                return changed
        raise Refusal(Code.UNAVAILABLE, "This campaign keeps changing. Try again.")

    async def retire(self, campaign: Campaign, note: Retired) -> bool:
        """Leave only a note of it. False, with nothing changed, if it is no longer as given."""
        arguments = (campaign.model_dump_json(), note.model_dump_json())
        return bool(await self._connection.commit(_RETIRE, keys.campaign(campaign.id), arguments))

    async def retired(self, campaign: str) -> Retired | None:
        note = await self._held(campaign).get("retired")
        return Retired.model_validate_json(note) if note else None

    async def restore_note(self, campaign: str, note: Retired) -> None:
        if await self.load(campaign) is None:
            await self._held(campaign).put("retired", note.model_dump_json(), expected="")

    async def list_encounter(self, campaign: str, encounter: str, past: bool = False) -> None:
        """It is only a hint: an encounter is a campaign's if it says so itself."""
        index = keys.campaign(campaign).names
        await self._connection.call("ZADD", index, 0, (_PAST if past else _CURRENT) + encounter)
        await self._connection.call("ZREM", index, (_CURRENT if past else _PAST) + encounter)

    async def encounters(self, campaign: str, past: bool = False) -> list[str]:
        kind = _PAST if past else _CURRENT
        found = await self._connection.call(
            "ZRANGEBYLEX", keys.campaign(campaign).names, f"[{kind}", f"({kind}~"
        )
        return [member.decode()[1:] for member in found]

    async def all_ids(self) -> AsyncIterator[str]:
        """Those that are retired too, possibly with repeats."""
        async for key in self._connection.scan(keys.CAMPAIGN_PATTERN):
            yield keys.encounter_in(key)

    def _held(self, campaign: str) -> Attachments:
        return Attachments(self._connection, keys.campaign(campaign).held)


def unknown_campaign() -> Refusal:
    return Refusal(Code.UNKNOWN_NAME, "No campaign has that id. It may have been deleted.", "campaignId")
