"""Making a campaign, and a campaign as one caller may see and change it."""

import secrets
from dataclasses import dataclass
from typing import Self

from rollkeeper.base import limits
from rollkeeper.base.model import Label, Model, Name
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.receipt import base32
from rollkeeper.referee.access import ID_BYTES, Caller, Identity, derived_encounter_id, link_for
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.requests import CreationParams
from rollkeeper.referee.write.creating import count_creation, require_allowed
from rollkeeper.rules.commands.hosting import FIRST_GM
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.store.campaigns import Campaign, Person, Retired, unknown_campaign

_OVERHEAD_BYTES = 2_000


class NewCampaign(Model):
    """What a campaign begins with."""

    title: Label
    """What it is called."""
    ruleset: Name
    """The system that it is played in, such as `fallout2d20`."""
    founder: Name = FIRST_GM
    """The name of the GM who makes it."""
    request_id: Label | None = None
    """Makes a retry safe: the same id returns the same campaign. Without a client key, make it a UUID."""
    external_id: Label | None = None
    """For a client key: a private id, such as a chat server's. The same id returns the same campaign."""


@dataclass(frozen=True)
class Member:
    """A campaign in the hands of one of its people, or of the client that made it."""

    deps: Dependencies
    campaign: Campaign
    identity: Identity

    @classmethod
    async def of(cls, deps: Dependencies, identity: Identity, campaign: str | None) -> Self:
        if identity.campaign:
            if campaign not in (None, identity.campaign.id):
                raise Refusal(Code.BAD_TOKEN, "That link is for another campaign.")
            return cls(deps, identity.campaign, identity)
        if identity.client is None:
            raise Refusal(
                Code.BAD_TOKEN, "This needs your link to the campaign: send `Authorization: Bearer rkp_...`."
            )
        if campaign is None:
            raise Refusal(Code.INVALID_INPUT, "With a client key, say which campaign.", "campaignId")
        found = await deps.campaigns.load(campaign)
        if found is None or found.owner != identity.client:
            raise unknown_campaign()
        return cls(deps, found, identity)

    @classmethod
    async def create(cls, deps: Dependencies, new: NewCampaign, bearer: str | None) -> tuple[Self, str]:
        """Also its founder's link."""
        identity, secret = await deps.identify(Caller(bearer)), deps.keyring.secret
        identity = Identity(identity.caller, identity.client)
        require_allowed(
            deps, identity, CreationParams(request_id=new.request_id, external_id=new.external_id)
        )
        kind, given = (
            ("campaign", new.external_id) if new.external_id else ("campaign request", new.request_id)
        )
        name = (
            derived_encounter_id(secret, identity.client, kind, given)
            if given
            else base32(secrets.token_bytes(ID_BYTES))
        )
        while await deps.campaigns.retired(name):
            name = derived_encounter_id(secret, identity.client, "after", name)
        # From its id, so that a repeat can tell whether the link has since been replaced.
        founder = Person(id=1, name=new.founder, gm=True, nonce=name)
        if (campaign := await deps.campaigns.load(name)) is None:
            system = find_ruleset(new.ruleset).name
            await deps.budget.require_room_to_open()
            await count_creation(deps, identity)
            fresh = Campaign(
                id=name,
                title=new.title,
                ruleset=system,
                owner=identity.client,
                people=(founder,),
                changed_at=deps.now(),
            )
            campaign = fresh if await deps.campaigns.put(fresh) else await deps.campaigns.load(name) or fresh
            deps.budget.charge(_OVERHEAD_BYTES)
        founder = campaign.people[0]
        if identity.client is None:
            if founder.nonce != name:
                raise Refusal(
                    Code.BAD_TOKEN, "That request made a campaign whose link has since been replaced."
                )
            identity = Identity(Caller(link_for(secret, name, founder)), campaign=campaign, person=founder)
        return cls(deps, campaign, identity), link_for(secret, name, founder)

    @property
    def is_gm(self) -> bool:
        return self.identity.person is None or self.identity.person.gm

    @property
    def is_founder(self) -> bool:
        return self.identity.person in (None, self.campaign.people[0])

    def require_gm(self, what: str) -> None:
        if not self.is_gm:
            raise Refusal(Code.FORBIDDEN, f"Only a GM of the campaign may {what}.")

    def link_of(self, person: Person) -> str | None:
        """A GM may read the players' links again, but not another GM's."""
        mine = self.identity.person is not None and self.identity.person.id == person.id
        if person.revoked or not (mine or self.is_founder or (self.is_gm and not person.gm)):
            return None
        return link_for(self.deps.keyring.secret, self.campaign.id, person)

    async def encounters(self, past: bool = False) -> list[Reader]:
        """Those that wait on the caller come first, then the overdue, and then the last played."""
        readers = []
        for encounter in await self.deps.campaigns.encounters(self.campaign.id, past):
            record, _ = await self.deps.encounters.load(encounter)
            if record and record.access.campaign == self.campaign.id and not record.access.deleted_at:
                try:
                    readers.append(Reader.of(self.deps, record, self.identity))
                except Refusal:
                    # Their seat there has been revoked.
                    continue
        return sorted(readers, key=lambda r: (not r.waits_on_its_seat, not r.is_overdue, -r.record.head.time))

    async def retitle(self, title: str) -> None:
        self.require_gm("rename it")
        await self.deps.campaigns.change(
            self.campaign.id, lambda now: now.but(title=title, changed_at=self.deps.now())
        )

    async def delete(self) -> None:
        """Its links are how people reach their evidence, so it must outlast its encounters."""
        if not self.is_founder:
            raise Refusal(Code.FORBIDDEN, "Only its founder may delete a campaign.")
        if await has_encounters(self.deps, self.campaign.id):
            message = f"Delete its encounters first. They are erased {limits.DELETED_DAYS} days later."
            raise Refusal(Code.AGAINST_THE_RULES, message)
        if not await self.deps.campaigns.retire(self.campaign, Retired(archived=False, time=self.deps.now())):
            raise Refusal(Code.UNAVAILABLE, "This campaign has just changed. Try again.")


async def has_encounters(deps: Dependencies, campaign: str) -> bool:
    for past in (False, True):
        for encounter in await deps.campaigns.encounters(campaign, past):
            if (last := await deps.maintenance.snapshot(encounter)) and last.access.campaign == campaign:
                return True
    return False
