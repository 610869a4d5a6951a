"""The one filter through which anything hidden could leave: state, entries, refusals, odds and actions.

It shows nothing of a hidden sheet unless told to. Events, commands and messages are judged by whom they name.
Whether a command is allowed is worked out with stand-ins in the place of hidden sheets.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from rollkeeper.base.model import Json
from rollkeeper.base.names import UnknownName, fold
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.health import HealthSeen, health_of
from rollkeeper.rules.engine.choices import check
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.decide import Outcome
from rollkeeper.rules.engine.event import Event, Exposure, OpenRefusal, OutOfRange
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.party.things import Thing
from rollkeeper.rules.perks.peeking import peeking_rules
from rollkeeper.rules.perks.using import uses_left
from rollkeeper.rules.secrecy.naming import hidden_sheets, named_in, sheets_touched
from rollkeeper.rules.secrecy.reveals import name_behind
from rollkeeper.rules.secrecy.stand_ins import with_stand_ins
from rollkeeper.rules.secrecy.views import (
    CombatantView,
    ProposalView,
    SeatView,
    SecretView,
    StateView,
    UsesLeft,
)
from rollkeeper.rules.state.game import Combatant
from rollkeeper.rules.state.register import Seat, SecretKind

_EPOCH = datetime.fromtimestamp(0, UTC)

# Refusals with these codes speak only of the turn, a status or a seat, which everyone can see.
_OPEN_CODES = {Code.FORBIDDEN, Code.NOT_YOUR_TURN, Code.WRONG_PHASE, Code.HIDDEN}


def moment(milliseconds: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=milliseconds)


@dataclass(frozen=True)
class Summary:
    """What the players get in place of an entry's command and events."""

    # The secrets that must all be revealed before the entry opens.
    needs: tuple[int, ...]
    events: list[Event]
    hides_dice: bool


def summarise(outcome: Outcome) -> Summary | None:
    """None if the outcome touches no secret."""
    after = outcome.after
    if not after.register.secrets:
        return None
    hidden = hidden_sheets(after)
    touched, named = sheets_touched(outcome.before.game, after, outcome.command, outcome.events)
    latest = after.register.secrets[-1]
    own = [latest.seq] if latest.seq == after.register.seq else []
    if not touched and not own:
        return None
    shown = [
        event.veiled() if names or event.exposure is Exposure.WITH_COMMAND else event
        for event, names in zip(outcome.events, named, strict=True)
    ]
    if touched and _has_a_peeker(outcome, hidden):
        shown = [event and event.without_perks() for event in shown]
    seen = [combatant for name, combatant in hidden.items() if name in touched]
    return Summary(
        needs=tuple(sorted({*own, *(combatant.id for combatant in seen)})),
        events=[*filter(None, shown), *(HealthSeen(name=c.name, health=health_of(c)) for c in seen)],
        hides_dice=bool(own) and latest.kind is SecretKind.ROLL,
    )


def _has_a_peeker(outcome: Outcome, hidden: Collection[str]) -> bool:
    """Whether someone in plain sight, who has a part in it, has a perk that asks about a foe."""
    before = outcome.before
    if not before.ruleset.has("veiled_perks"):
        return False
    seen = {fold(c.name): c for c in before.game.combatants if fold(c.name) not in hidden}
    named = named_in((outcome.command, *outcome.events), seen, before)
    return any(any(peeking_rules(before.game, seen[name])) for name in named)


class Verdict(NamedTuple):
    """A command is allowed, as far as the reader can know."""

    # What it does before its first die.
    events: list[Event]
    # False if a hidden sheet could yet forbid it.
    sure: bool


@dataclass(frozen=True)
class Sight:
    """What one reader may see of an encounter as it stands."""

    encounter: Encounter
    gm: bool

    @cached_property
    def _hidden(self) -> dict[str, Combatant]:
        return {} if self.gm else hidden_sheets(self.encounter)

    @cached_property
    def _unrevealed(self) -> frozenset[int]:
        return frozenset(secret.seq for secret in self.encounter.register.secrets)

    @cached_property
    def _possible(self) -> tuple[Encounter, ...]:
        hidden = {combatant.id for combatant in self._hidden.values()}
        return with_stand_ins(self.encounter, hidden) if hidden else (self.encounter,)

    @property
    def known(self) -> Encounter:
        """The encounter with a plain stand-in for each sheet that the reader may not see."""
        return self._possible[0]

    def judge(self, command: Command, seat: Seat | None, now: int = 0) -> Verdict:
        """Try a command without looking at a hidden sheet. It is refused if every stand-in refuses it."""
        named = named_in(command, self._hidden, self.encounter)
        allowed: list[list[Event]] = []
        refused: list[Refusal] = []
        for possible in self._possible if named else (self.known,):
            try:
                allowed.append(check(possible, command, seat, now))
            except Refusal as refusal:
                refused.append(refusal)
                if _is_open(refusal):
                    break
            if allowed and refused:
                break
        if allowed:
            return Verdict(allowed[0], sure=not refused)
        if any(refusal.args != refused[0].args for refusal in refused):
            raise self._vague(named)
        raise self.refusal(refused[0])

    def refusal_of(self, command: Command, seat: Seat | None, refusal: Refusal) -> Refusal:
        """What to say of a refused command. The real cause, or its code, could tell of a hidden sheet."""
        if not self._hidden or _allows(self.encounter, command, seat):
            return self.refusal(refusal)
        try:
            self.judge(command, seat)
        except Refusal as known:
            return known
        return self._vague(named_in(command, self._hidden, self.encounter))

    def entry(self, entry: Json) -> Json:
        """The entry with its body, if the reader may open it."""
        if "body" not in entry or self.gm:
            return entry
        # Of a later entry, this state cannot say whether its secrets have been revealed.
        if entry["seq"] <= self.encounter.register.seq and self._unrevealed.isdisjoint(
            entry["secret"]["needs"]
        ):
            return entry
        return {key: value for key, value in entry.items() if key != "body"}

    def sees_sheet(self, name: str) -> bool:
        return fold(name) not in self._hidden

    def require_sheets(self, names: Iterable[str]) -> None:
        """Refuse an answer that would be worked out from a hidden sheet."""
        for name in names:
            if not self.sees_sheet(name):
                message = f"{self._hidden[fold(name)].name}'s sheet is hidden, so only the GM can ask that."
                raise Refusal(Code.HIDDEN, message)

    def refusal(self, refusal: Refusal) -> Refusal:
        if not self._hidden or _is_open(refusal):
            return refusal
        messages = " ".join(fault.message for fault in (refusal, *refusal.others))
        if isinstance(refusal, OutOfRange):
            messages = messages.removeprefix(refusal.where)
        named = [name for name in self._mentioned(messages) if not self.sees_sheet(name)]
        # The nearest combatant's name is no secret, though the nearest of its weapons is.
        if not named or (isinstance(refusal, UnknownName) and refusal.what == "combatant"):
            return refusal
        return self._vague(named[:1])

    def _vague(self, names: Collection[str]) -> Refusal:
        who = f"{self._hidden[fold(min(names))].name}, whose sheet is hidden" if names else "a hidden sheet"
        return Refusal(Code.HIDDEN, f"That is not possible, for a reason that involves {who}. Ask the GM.")

    def state(self) -> StateView:
        ruleset, register, game = self.encounter.ruleset, self.encounter.register, self.encounter.game
        details: dict[str, Any] = {
            field: None if field != "options" and named_in(value, self._hidden, self.encounter) else value
            for field, value in ruleset.state_view.details(game).items()
        }
        fields: dict[str, Any] = {
            "seq": register.seq,
            "phase": game.phase,
            "fight": game.fight,
            "round": game.round,
            "turn": game.turn,
            "waiting_for": self.encounter.waiting_for,
            "order": game.order,
            "deadline": None if game.clock.deadline is None else moment(game.clock.deadline),
            "overdue": game.clock.overdue,
            "clock_paused": game.clock.paused_with is not None,
            "combatants": tuple(map(self.combatant, game.combatants)),
            "seats": tuple(map(self._seat, register.seats)),
            "secrets": tuple(self._secrets()),
            "disputes": register.disputes,
            "ground": tuple(Thing(name=pile.name, count=pile.count) for pile in game.ground),
            "proposals": tuple(ProposalView(entry=p.entry, name=p.name) for p in game.proposals),
            "undoable": tuple(move.seq for move in register.undoable),
        }
        return ruleset.state_view(**fields | details)

    def _seat(self, seat: Seat) -> SeatView:
        register = self.encounter.register
        plays = register.played_by(seat, (c.name for c in self.encounter.game.combatants))
        return SeatView.model_validate(vars(seat) | {"id": f"{register.id}/seat/{seat.id}", "plays": plays})

    def _mentioned(self, message: str) -> list[str]:
        """Whole names as the encounter spells them: no Ed in "called", and no Ghoul in "Ghoul 2"."""
        names = sorted((c.name for c in self.encounter.game.combatants), key=len, reverse=True)
        return re.findall(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", message)

    def combatant(self, combatant: Combatant) -> CombatantView:
        view, game = self.encounter.ruleset.combatant_view, self.encounter.game
        hidden_sheet = combatant.id in self._unrevealed
        numbers: dict[str, Any] = {
            "hp": combatant.hp,
            "max_hp": combatant.max_hp,
            "effects": combatant.effects,
            "uses_left": tuple(
                UsesLeft(
                    perk=perk.name, left=left, most=min(filter(None, (perk.times_a_turn, perk.times_a_fight)))
                )
                for perk in combatant.sheet.perks
                if perk.optional and (left := uses_left(game, combatant, perk)) is not None
            ),
        }
        numbers |= view.details(game, combatant)
        whole = view(
            id=f"{self.encounter.register.id}/combatant/{combatant.id}",
            name=combatant.name,
            side=combatant.side,
            npc=combatant.npc,
            status=combatant.status,
            health=health_of(combatant),
            away=combatant.away,
            hidden_sheet=hidden_sheet,
            on_turn=game.turn == combatant.name,
            **numbers,
        )
        return whole.veiled() if hidden_sheet and not self.gm else whole

    def _secrets(self) -> Iterator[SecretView]:
        for secret in self.encounter.register.secrets:
            known = self.gm or secret.kind is SecretKind.SHEET
            name = name_behind(secret, self.encounter.game) if known else None
            yield SecretView(entry=secret.seq, kind=secret.kind, name=name)


def _is_open(refusal: Refusal) -> bool:
    return refusal.code in _OPEN_CODES or isinstance(refusal, OpenRefusal)


def _allows(encounter: Encounter, command: Command, seat: Seat | None) -> bool:
    try:
        check(encounter, command, seat)
    except Refusal:
        return False
    return True
