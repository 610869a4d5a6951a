"""An encounter kept in memory, with no ledger: for checking old posts, for simulation and for tests."""

from collections.abc import Sequence

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import clock
from rollkeeper.rules.commands.hosting import FIRST_GM
from rollkeeper.rules.dice.source import Dice, ScriptedDice
from rollkeeper.rules.engine.command import Command, Sender
from rollkeeper.rules.engine.decide import Outcome, Past, decide, unopened
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.files.setup import Setup
from rollkeeper.rules.state.game import YEAR_SECONDS

# A deadline is shown as a date, and dates end with the year 9999.
_MOST_YEARS = 5_000


class DryRun:
    """Its clock starts at `now`, in milliseconds, and moves only when it is told to wait."""

    def __init__(self, setup: Setup, now: int = 0) -> None:
        self.now = now
        self._past = Past()
        self.encounter = unopened(setup.ruleset, "dry-run", setup.opening)
        for index, command in setup.commands():
            with setup.blaming(index):
                self.step(command)

    def play(self, command: Command, dice: Dice, seat: str = FIRST_GM) -> list[Event]:
        """Play a command with any dice. A refusal changes nothing."""
        return self._keep(self._try(command, dice, seat))

    def step(self, command: Command, faces: Sequence[int] = (), seat: str = FIRST_GM) -> list[Event]:
        """Play a command that must draw exactly these faces."""
        dice = ScriptedDice(faces)
        outcomes = self._try(command, dice, seat)
        dice.finish()
        return self._keep(outcomes)

    def wait(self, milliseconds: int, faces: Sequence[int] = ()) -> list[Event]:
        """Let time pass, with every deadline on the way falling due on time."""
        dice, until = ScriptedDice(faces), self.now + milliseconds
        if until > _MOST_YEARS * YEAR_SECONDS * 1000:
            raise Refusal(Code.LIMIT_EXCEEDED, f"A dry run is limited to {_MOST_YEARS:,} years.", "wait")
        encounter, outcomes = self.encounter, []
        while (due := clock.due_at(encounter.game)) is not None and due <= until:
            outcomes.append(decide(encounter, clock.Lapse(), None, dice, due))
            encounter = outcomes[-1].after
        dice.finish()
        self.now = until
        return self._keep(outcomes)

    def _try(self, command: Command, dice: Dice, seat: str) -> list[Outcome]:
        encounter, outcomes = self.encounter, []
        sender = None if command.sender is Sender.HOST else encounter.register.seat(seat)
        for part in command.parts(encounter):
            outcomes.append(decide(encounter, part, sender, dice, self.now, self._past))
            encounter = outcomes[-1].after
        return outcomes

    def _keep(self, outcomes: list[Outcome]) -> list[Event]:
        for outcome in outcomes:
            self._past.keep(outcome)
            self.encounter = outcome.after
        return [event for outcome in outcomes for event in outcome.events]
