"""Which encounter is a channel's. Whatever asks the server blocks, and so needs a thread."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.client.owner import Owner

_EXTERNAL_ID = re.compile(r"discord/([0-9]+)(/rolls)?(?:/([0-9]{1,3}))?")


class Binding(NamedTuple):
    """A channel's place for an encounter. Rolls made where no fight is open have a place of their own."""

    channel: int
    rolls_only: bool = False

    def __str__(self) -> str:
        return f"discord/{self.channel}{'/rolls' if self.rolls_only else ''}"


@dataclass(frozen=True)
class Directory:
    """An encounter's external id is its binding. An archived one keeps that, so the next adds a number."""

    owner: Owner
    # The highest number that each binding is known to have had.
    _numbers: dict[Binding, int] = field(default_factory=dict)

    def for_user(self, user: object) -> Self:
        return replace(self, owner=self.owner.for_user(str(user)))

    def learn(self, external_id: str | None) -> Binding | None:
        """None for an encounter that was closed, or that another program opened with the same key."""
        if not (found := _EXTERNAL_ID.fullmatch(external_id or "")):
            return None
        binding, number = Binding(int(found[1]), bool(found[2])), int(found[3] or 0)
        if number > self._numbers.get(binding, 0):
            self._numbers[binding] = number
        return binding

    def find(self, binding: Binding, fields: str) -> Json | None:
        """The newest, so one that the host has restored waits until those after it are closed."""
        numbers = range(self._numbers.get(binding, 0), -1, -1)
        return next(filter(None, (self.owner.find(_external_id(binding, n), fields) for n in numbers)), None)

    def open(self, binding: Binding, file: Json) -> bool:
        """For a binding where none was found. False if a restored one turns out to be there."""
        while True:
            number = self._numbers.get(binding, 0)
            try:
                self.owner.open(_external_id(binding, number), file)
            except Refusal as refusal:
                if refusal.code is not Code.ARCHIVED:
                    raise
            else:
                return True
            self._numbers[binding] = number + 1
            if self.find(binding, "id"):
                return False


def _external_id(binding: Binding, number: int) -> str:
    return f"{binding}/{number}" if number else str(binding)
