"""The host's side: keeping a witness's copy up to date, and asking it for an answer before each roll."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

import httpx
import orjson
from cachetools import LRUCache

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.answers import WitnessAnswer
from rollkeeper.referee.access import Caller, Identity
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.notify.addresses import IP, Guard
from rollkeeper.referee.notify.credentials import Credentials
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.witness.messages import Acknowledgement, Question
from rollkeeper.store.access import Witness
from rollkeeper.store.record import Record

_ENCOUNTERS = 50_000
_LONGEST_REPLY = 64 << 10
# Under the 5 seconds after which a witness closes an idle connection.
_POOL = httpx.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=4)
# Nothing that a witness says is shown in its own words.
_REFUSED = {
    Code.FORBIDDEN: "does not witness other servers' tables",
    Code.UNKNOWN_ROUTE: "does not witness other servers' tables",
    Code.BAD_TOKEN: "needs one of its own client keys",
    Code.UNKNOWN_RULESET: "lacks this encounter's rules",
    Code.NAME_TAKEN: "has another encounter with this id, or is this server itself",
    Code.STATE_CHANGED: "will not go on with this history, and its own page says why",
    Code.RATE_LIMITED: "is too busy, or short of memory",
    Code.UNAVAILABLE: "cannot reach its store",
}


class WitnessAway(Refusal):
    """`why` follows "The witness". Unless it `may_have_answered`, the question certainly got no answer."""

    def __init__(self, why: str, may_have_answered: bool = False) -> None:
        outcome = (
            "This roll will be made as soon as it answers. Retry with the same request id."
            if may_have_answered
            else "Nothing can be rolled until it answers, or the GM removes it."
        )
        super().__init__(
            Code.OUTCOME_UNKNOWN if may_have_answered else Code.UNAVAILABLE, f"The witness {why}. {outcome}"
        )
        self.why, self.may_have_answered = why, may_have_answered


class Asking:
    def __init__(self, deps: Dependencies) -> None:
        self._deps = deps
        self._guard, self._credentials = (
            Guard(deps.settings.webhook_networks),
            Credentials(deps.keyring.secret),
        )
        self._transport: httpx.AsyncHTTPTransport | None = None
        # How many entries each witness was last known to hold. It is only a first guess.
        self._held: LRUCache[tuple[str, str], int] = LRUCache(_ENCOUNTERS)

    def lag(self, record: Record, witness: Witness) -> int:
        """How many entries it may lack."""
        return max(0, record.head.seq - self._held.get((record.id, witness.url), 0))

    async def update(self, record: Record, witness: Witness) -> str:
        """Send it all that it lacks, and return its key."""
        return (await self._exchange(record, witness, None)).key

    async def ask(self, record: Record, witness: Witness, intent: str) -> str | None:
        """The entropy of its cut. None if it holds more than `record`, which may then be stale."""
        head = record.head
        asked = Question.statement(record.id, witness.key, head.seq, head.hash, intent)
        question = {"seq": head.seq, "saw": head.hash, "intent": intent}
        signed = question | {"signature": self._deps.keyring.sign(head.key, asked)}
        if (entropy := (await self._exchange(record, witness, signed)).answer) is None:
            return None
        answer = WitnessAnswer.read(entropy)
        if not (answer and answer.intent == intent and answer.is_from(witness.key, record.id, head.hash)):
            raise WitnessAway("gave an answer that is not signed by its key", may_have_answered=True)
        return entropy

    async def close(self) -> None:
        if self._transport:
            await self._transport.aclose()

    async def _exchange(self, record: Record, witness: Witness, question: Json | None) -> Acknowledgement:
        # Sent an entry that a failover then lost, the witness would see two histories.
        await self._deps.connection.confirm(record.id, record.head.seq, record.head.hash)
        spectator, place = Reader(self._deps, record, Identity(Caller()), None), (record.id, witness.url)
        held, tried = self._held.get(place, record.head.seq), set[object]()
        lacks = lacked = tuple[int, ...]()
        # It ends if the witness asks for the same thing twice, or for more than there is.
        while (held, lacks, lacked) not in tried and len(tried) < record.head.seq + limits.PAGE:
            tried.add((held, lacks, lacked))
            update = await self._update_for(spectator, held, lacks, question)
            reply = await self._post(record.id, witness, update)
            held, lacks, lacked = reply.entries, reply.lacks, lacks
            self._held[place] = held
            if reply.answer or (held >= record.head.seq and "closing" in update):
                return reply
        raise WitnessAway("will not take this ledger")

    async def _update_for(
        self, spectator: Reader, held: int, lacks: Sequence[int], question: Json | None
    ) -> Json:
        if lacks:
            opened = await spectator._fitting([seq for seq in lacks[: limits.PAGE] if seq <= spectator.seq])
            return {"bodies": {str(entry["seq"]): entry["body"] for entry in opened if "body" in entry}}
        # With no question to name the head, the last entry does, so that the witness can compare histories.
        entries = await spectator.some_entries(min(held, spectator.seq - (not question)) + 1, spectator.seq)
        if entries and entries[-1]["seq"] < spectator.seq:
            return {"entries": entries}
        closing = self._deps.closing_signature(spectator.id, spectator.record.head, spectator.record.access)
        return {"entries": entries, "closing": closing, "question": question}

    async def _post(self, encounter: str, witness: Witness, update: Json) -> Acknowledgement:
        url, sent = httpx.URL(f"{witness.url}/v1/witnessed/{encounter}"), False
        headers = {
            "host": url.netloc.decode(),
            "content-type": "application/json",
            "user-agent": "Rollkeeper",
        }
        if witness.client_key:
            headers["authorization"] = f"Bearer {self._credentials.decrypted(witness.client_key)}"
        try:
            async with asyncio.timeout(limits.WITNESS_SECONDS):
                for ip in await self._guard.addresses_of(url):
                    with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                        sent = bool(update.get("question"))
                        return _acknowledgement(*await self._request(url, ip, headers, update), sent)
                    sent = False
        except WitnessAway:
            raise
        except Refusal:
            raise WitnessAway("is at an address that this server may not reach") from None
        except (httpx.HTTPError, OSError):
            pass
        raise WitnessAway("cannot be reached", may_have_answered=sent)

    async def _request(
        self, url: httpx.URL, ip: IP, headers: dict[str, str], update: Json
    ) -> tuple[int, bytes]:
        """To the very address that was checked, as a webhook's message is."""
        self._transport = self._transport or httpx.AsyncHTTPTransport(limits=_POOL)
        extensions = {
            "sni_hostname": url.raw_host.decode(),
            "timeout": {"connect": limits.WITNESS_SECONDS / 3},
        }
        request = httpx.Request(
            "POST",
            url.copy_with(host=str(ip)),
            headers=headers,
            content=orjson.dumps(update),
            extensions=extensions,
        )
        response, body = await self._transport.handle_async_request(request), b""
        try:
            async for chunk in response.aiter_raw():
                if len(body := body + chunk) > _LONGEST_REPLY:
                    break
        finally:
            await response.aclose()
        return response.status_code, body


def _acknowledgement(status: int, body: bytes, asked: bool) -> Acknowledgement:
    with suppress(ValueError, LookupError, TypeError):
        if status == httpx.codes.OK:
            return Acknowledgement.model_validate_json(body)
        if (code := Code(orjson.loads(body)["code"])) not in (Code.OUTCOME_UNKNOWN, Code.INTERNAL):
            raise WitnessAway(_REFUSED.get(code, f"refuses this ledger with {code}"))
    raise WitnessAway(f"answered {status}, and not as a witness does", may_have_answered=asked)
