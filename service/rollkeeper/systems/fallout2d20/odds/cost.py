"""The limit on the work behind one answer. The weights are set by timing, in the steps of `odds.cost`."""

from dataclasses import dataclass

from rollkeeper.base import limits

# Playing one blow, or one trigger, through the real rules.
A_BLOW = 150


class TooMuchWork(Exception):
    """Its text is for the user."""


@dataclass(slots=True)
class Work:
    steps: int = 0

    def add(self, steps: int) -> None:
        self.steps += steps
        self.require_room(0)

    def require_room(self, steps: int) -> None:
        if self.steps + steps > limits.ODDS_STEPS:
            raise TooMuchWork(
                f"The exact odds could take more than the limit of {limits.ODDS_STEPS:,} steps. "
                "Ask about fewer combat dice."
            )
