"""One request from a host to a witness, and what it means if that fails."""

import asyncio
from contextlib import suppress
from functools import lru_cache

import aiohttp
import httpx
import orjson

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.notify.addresses import Guard
from rollkeeper.referee.notify.credentials import Credentials
from rollkeeper.referee.notify.posting import NOT_CONNECTED, Post, Reply, new_session
from rollkeeper.referee.witness.messages import Acknowledgement
from rollkeeper.store.access import Witness

_ANY_STATUS = range(1_000)
# Nothing that a witness says is shown in its own words.
_REFUSED = {
    Code.FORBIDDEN: "does not witness other servers' tables",
    Code.UNKNOWN_ROUTE: "does not witness other servers' tables",
    Code.BAD_TOKEN: "needs one of its own client keys",
    Code.UNKNOWN_RULESET: "lacks this encounter's rules",
    Code.UNKNOWN_ENCOUNTER: "has erased its copy of this table",
    Code.NAME_TAKEN: "has another encounter with this id, or is this server itself",
    Code.STATE_CHANGED: "will not go on with this history, and its own page says why",
    Code.RATE_LIMITED: "is too busy, or short of memory",
    Code.UNAVAILABLE: "cannot reach its store",
}


class WitnessAway(Refusal):
    """`why` follows "The witness". Unless it `may_have_answered`, the question certainly got no answer."""

    def __init__(self, why: str, may_have_answered: bool = False) -> None:
        outcome = (
            "This roll waits for its answer. Retry with the same request id."
            if may_have_answered
            else "Nothing can be rolled until it answers, or the GM removes it."
        )
        super().__init__(
            Code.OUTCOME_UNKNOWN if may_have_answered else Code.UNAVAILABLE, f"The witness {why}. {outcome}"
        )
        self.why, self.may_have_answered = why, may_have_answered


class Calls:
    def __init__(self, deps: Dependencies) -> None:
        self._guard = Guard(deps.settings.webhook_networks)
        self._credentials = Credentials(deps.keyring.secret)
        self._session: aiohttp.ClientSession | None = None

    async def send(self, encounter: str, witness: Witness, update: Json) -> Acknowledgement:
        headers, asked = {"user-agent": "Rollkeeper"}, False
        if witness.client_key:
            headers["authorization"] = f"Bearer {self._credentials.decrypted(witness.client_key)}"
        post = Post(_address(witness.url, encounter), headers, orjson.dumps(update), _ANY_STATUS)
        self._session = self._session or new_session()
        try:
            async with asyncio.timeout(limits.WITNESS_SECONDS):
                addresses = await self._guard.addresses_of(post.url)
                asked = bool(update.get("question"))
                reply = await post.send(self._session, addresses)
        except Refusal:
            raise WitnessAway("is at an address that this server may not reach") from None
        except (aiohttp.ClientError, OSError) as error:
            raise WitnessAway("cannot be reached", asked and not isinstance(error, NOT_CONNECTED)) from None
        return _acknowledgement(reply, asked)

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()


@lru_cache(maxsize=1_000)
def _address(witness: str, encounter: str) -> httpx.URL:
    return httpx.URL(f"{witness}/v1/witnessed/{encounter}")


def _acknowledgement(reply: Reply, asked: bool) -> Acknowledgement:
    with suppress(ValueError, LookupError, TypeError):
        if reply.status == httpx.codes.OK:
            return Acknowledgement.model_validate_json(reply.body)
        if (code := Code(orjson.loads(reply.body)["code"])) not in (Code.OUTCOME_UNKNOWN, Code.INTERNAL):
            raise WitnessAway(_REFUSED.get(code, f"refuses this ledger with {code}"))
    raise WitnessAway(f"answered {reply.status}, and not as a witness does", may_have_answered=asked)
