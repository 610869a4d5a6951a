"""What an entry says of an outcome. The writer and the verifier both use this, so they cannot disagree."""

from dataclasses import dataclass

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.hosting import Cut, gm_never_cuts
from rollkeeper.rules.commands.seats import ReissueSeat
from rollkeeper.rules.engine.command import Command, Sender
from rollkeeper.rules.engine.decide import Outcome
from rollkeeper.rules.secrecy.sight import summarise
from rollkeeper.rules.state.game import Phase
from rollkeeper.rules.state.register import Seat


@dataclass(frozen=True, slots=True)
class Submission:
    """A command, and who sent it."""

    command: Command
    # None for the host and its clock.
    seat: Seat | None = None
    by_client: bool = False
    entropy: str | None = None
    saw: str | None = None
    # For its body, where a witness was told of that beforehand.
    salt: str | None = None

    def check(self) -> None:
        if (self.entropy is None) != (self.saw is None):
            message = "`entropy` and `saw`, the hash of the last entry that you saw, go together. Send both."
            raise Refusal(Code.INVALID_INPUT, message, "entropy" if self.entropy is None else "saw")
        if self.entropy is not None and (self.seat is None or self.seat.gm):
            raise gm_never_cuts()
        if isinstance(self.command, Cut) and self.entropy is None and self.seat and not self.seat.gm:
            raise Refusal(Code.INVALID_INPUT, "`cut` needs `entropy` and `saw` beside it.", "entropy")
        # An operator may give a GM a new token, but plays no part in the game.
        if self.seat is None and not (
            self.command.sender is Sender.HOST or isinstance(self.command, ReissueSeat)
        ):
            raise Refusal(Code.FORBIDDEN, f"`{self.command.key}` must come from a seat.")


def contents(outcome: Outcome, card: str) -> tuple[Json, Json | None]:
    """The public part, and the body without its salt if the outcome touches a secret."""
    told: Json = {
        "command": outcome.command.as_sent(),
        "events": [event.as_json() for event in outcome.events],
    }
    public: Json = {}
    before, after = outcome.before.game, outcome.after.game
    if before.phase is Phase.FIGHTING or after.fight > before.fight:
        public["round"] = before.round if before.phase is Phase.FIGHTING else after.round
    summary = summarise(outcome)
    if outcome.draws:
        draws = [
            {"sides": s, "face": f, "by": by} if by else {"sides": s, "face": f} for s, f, by in outcome.draws
        ]
        (told if summary and summary.hides_dice else public)["deal"] = {"card": card, "draws": draws}
    if summary is None:
        return public | told, None
    secret = {"kind": outcome.command.key, "needs": list(summary.needs)}
    return public | {"events": [event.as_json() for event in summary.events], "secret": secret}, told
