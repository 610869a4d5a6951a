"""The one way to say no: a stable code, and a message that names the cause and the way out."""

import re
from collections.abc import Iterable
from enum import StrEnum

_TOKEN = re.compile(r"(rk[scp]_)[0-9a-z_]{16,}", re.IGNORECASE)


class Code(StrEnum):
    """Why a request was refused. A code keeps its meaning, though its messages may be reworded."""

    INVALID_INPUT = "INVALID_INPUT"
    INVALID_NOTATION = "INVALID_NOTATION"
    UNREADABLE_FILE = "UNREADABLE_FILE"
    LIMIT_EXCEEDED = "LIMIT_EXCEEDED"
    WRONG_DICE = "WRONG_DICE"

    UNKNOWN_ROUTE = "UNKNOWN_ROUTE"
    UNKNOWN_RULESET = "UNKNOWN_RULESET"
    UNKNOWN_COMMAND = "UNKNOWN_COMMAND"
    UNKNOWN_ENCOUNTER = "UNKNOWN_ENCOUNTER"
    ARCHIVED = "ARCHIVED"
    CLOSED = "CLOSED"
    UNKNOWN_ENTRY = "UNKNOWN_ENTRY"
    UNKNOWN_NAME = "UNKNOWN_NAME"
    NAME_TAKEN = "NAME_TAKEN"
    INVALID_RECEIPT = "INVALID_RECEIPT"

    BAD_TOKEN = "BAD_TOKEN"
    FORBIDDEN = "FORBIDDEN"
    HIDDEN = "HIDDEN"

    WRONG_PHASE = "WRONG_PHASE"
    NOT_YOUR_TURN = "NOT_YOUR_TURN"
    CANNOT_ACT = "CANNOT_ACT"
    NO_ACTIONS_LEFT = "NO_ACTIONS_LEFT"
    INVALID_TARGET = "INVALID_TARGET"
    OUT_OF_RANGE = "OUT_OF_RANGE"
    NOT_ENOUGH = "NOT_ENOUGH"
    NEEDS_APPROVAL = "NEEDS_APPROVAL"
    AGAINST_THE_RULES = "AGAINST_THE_RULES"
    NOTHING_TO_DO = "NOTHING_TO_DO"

    STATE_CHANGED = "STATE_CHANGED"
    REQUEST_ID_REUSED = "REQUEST_ID_REUSED"
    RATE_LIMITED = "RATE_LIMITED"
    TOO_SLOW = "TOO_SLOW"
    UNAVAILABLE = "UNAVAILABLE"
    OUTCOME_UNKNOWN = "OUTCOME_UNKNOWN"
    MISCONFIGURED = "MISCONFIGURED"
    INTERNAL = "INTERNAL"


def without_tokens(text: str) -> str:
    """A token can be pasted into any field, and messages are posted and logged."""
    return _TOKEN.sub(r"\1...", text)


class Refusal(Exception):
    """A request that was not carried out. `field` is the path of the input at fault, where there is one."""

    def __init__(
        self,
        code: Code,
        message: str,
        field: str | None = None,
        *,
        others: Iterable["Refusal"] = (),
        retry_after: int | None = None,
    ) -> None:
        """`others` are the further inputs at fault. `retry_after` is how many seconds to wait, if known."""
        message, field = without_tokens(message), field and without_tokens(field)
        super().__init__(code, message, field)
        self.code = code
        self.message = message
        self.field = field
        self.others = tuple(others)
        self.retry_after = retry_after

    def __str__(self) -> str:
        return self.message

    def as_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message} | ({"field": self.field} if self.field else {})
