"""Where things lie in Redis. An encounter's keys share a `{tag}`, and so a Cluster slot."""

from functools import lru_cache
from typing import NamedTuple

# What spans encounters lies outside any tag.
DEADLINES = "rk:deadlines"
OUTAGES = "rk:outages"
WITNESSED = "rk:witnessed"
CLIENTS = "rk:clients"
REVOKED_CLIENTS = "rk:clients:revoked"
KEYS_IN_SERVICE = "rk:signers"
LOST_KEYS = "rk:signers:lost"
SECRET_FINGERPRINT = "rk:secret"
APPENDED = "rk:appended"
DELIVERIES = "rk:deliveries"
TO_DELIVER = "rk:to-deliver"

STATE_PATTERN = "rk:{*}:state"
CURSORS_PATTERN = "rk:{*}:cursors"
ARCHIVED_PATTERN = "rk:{*}:archived"
CAMPAIGN_PATTERN = "rk:campaign:{*}"


class CampaignKeys(NamedTuple):
    # Its record and its library's entries, and a sorted set of those entries' names and its encounters' ids.
    held: str
    names: str


def campaign(name: str) -> CampaignKeys:
    return CampaignKeys(f"rk:campaign:{{{name}}}", f"rk:campaign:{{{name}}}:names")


class EncounterKeys(NamedTuple):
    state: str
    games: str
    ledger: str
    requests: str
    facets: str
    attachments: str
    cursors: str


@lru_cache(maxsize=4096)
def keys_of(encounter: str) -> EncounterKeys:
    return EncounterKeys(*(f"rk:{{{encounter}}}:{part}" for part in EncounterKeys._fields))


def staged_keys_of(encounter: str) -> EncounterKeys:
    """Where a restore builds it, out of the service's sight."""
    return EncounterKeys(*(f"{key}:staged" for key in keys_of(encounter)))


def archived(encounter: str) -> str:
    return f"rk:{{{encounter}}}:archived"


def encounter_in(key: bytes) -> str:
    return key.decode().partition("{")[2].partition("}")[0]


def seat_rate(encounter: str, seat: int) -> str:
    return f"rk:{{{encounter}}}:rate:{seat}"


def lease(encounter: str, webhook: str) -> str:
    return f"rk:{{{encounter}}}:lease:{webhook}"


def address_rate(address: str) -> str:
    return f"rk:rate:{address}"


def stored_by(account: str) -> str:
    return f"rk:stored:{account}"


def hindered(encounter: str) -> str:
    return f"rk:{{{encounter}}}:hindered"


def attachments_of_client(client: str) -> str:
    return f"rk:attachments:{client}"


def encounters_of_client(client: str) -> str:
    return f"rk:owned:{client}"
