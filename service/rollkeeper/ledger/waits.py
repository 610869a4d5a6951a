"""Whom each entry left the fight waiting for. No ledger says so, and it cannot be told without the rules.

Anyone may see all of it: it is the `waitingFor`, the `deadline` and the `seats` of the state.
"""

from rollkeeper.base.model import Model
from rollkeeper.rules.commands.clock import Lapse
from rollkeeper.rules.commands.turns import TurnStarted
from rollkeeper.rules.engine.decide import Outcome


class Wait(Model):
    # Empty unless the entry changed the wait.
    awaited: tuple[str, ...] = ()
    deadline: int | None = None
    # Whether they were all awaited already, as when one of several has posted.
    still: bool = False
    # Whose time the entry found had run out.
    late: tuple[str, ...] = ()
    # The ids of the seats that took over someone who is awaited.
    seats: tuple[int, ...] = ()


def wait_after(outcome: Outcome) -> Wait | None:
    wait, seats = _change_of_turn(outcome), _taking_over(outcome)
    return (wait or Wait()).but(seats=seats) if seats else wait


def _taking_over(outcome: Outcome) -> tuple[int, ...]:
    before, after = outcome.before.register, outcome.after.register
    if after.seats == before.seats or not (awaited := outcome.after.waiting_for):
        return ()
    played = {seat.id: set(before.played_by(seat, awaited)) for seat in before.seats}
    return tuple(s.id for s in after.seats if set(after.played_by(s, awaited)) - played.get(s.id, set()))


def _change_of_turn(outcome: Outcome) -> Wait | None:
    before, after = outcome.before.game, outcome.after.game
    if after is before:
        return None
    earlier, awaited = outcome.before.waiting_for, outcome.after.waiting_for
    late = earlier if isinstance(outcome.command, Lapse) else ()
    afresh = (before.fight, before.round) != (after.fight, after.round) or any(
        type(event) is TurnStarted and event.name in awaited for event in outcome.events
    )
    if awaited and (afresh or awaited != earlier):
        still = not afresh and set(awaited) <= set(earlier)
        return Wait(awaited=awaited, deadline=after.clock.deadline, still=still, late=late)
    return Wait(late=late) if late else None
