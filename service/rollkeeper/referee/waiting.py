"""A bound on the slow questions that wait, which turns nobody away for what others have asked."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import Visitor, visitor


class WaitingList:
    def __init__(self) -> None:
        self._waiting: Counter[Visitor] = Counter()

    @contextmanager
    def joined(self) -> Iterator[None]:
        who = visitor.get()
        crowded = self._waiting.total() >= limits.QUESTIONS_WAITING
        if self._waiting[who] >= (
            limits.QUESTIONS_FROM_ONE_IN_A_CROWD if crowded else limits.QUESTIONS_FROM_ONE
        ):
            message = "Too many of your slow questions are waiting. Try again when they are answered."
            raise Refusal(Code.RATE_LIMITED, message)
        self._waiting[who] += 1
        try:
            yield
        finally:
            self._waiting -= Counter([who])
