"""What a rule makes happen at a moment, where it needs nothing of a system's own."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from rollkeeper.base import limits
from rollkeeper.base.model import Text
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.commands import effects, health
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.perk import Perk
from rollkeeper.rules.perks.situation import Situation, Trigger, situation
from rollkeeper.rules.perks.using import mark_used
from rollkeeper.rules.state.game import Combatant, Countdown, Effect, Status

_SET_OFF = " (set off)"
_ON_A_FOE = ("hp", "effect", "selfDamage", "damage", "foeEffect")

# For the vocabulary of a system that leaves its triggers to `set_off`.
MOMENTS = {
    "turnStart": ("hp", "effect", "selfDamage"),
    "hit": _ON_A_FOE,
    "critical": _ON_A_FOE,
    "kill": ("hp", "effect"),
}
MOST = {"hp": 10_000, "damage": 10_000, "selfDamage": 10_000, "effect": 100, "foeEffect": 100}


class Triggered(Event):
    """A moment set off a perk."""

    needs = "perks"

    type: Literal["perkTriggered"] = "perkTriggered"
    name: str
    """Whose."""
    perk: Text
    """The perk."""
    trigger_dice: tuple[int, ...] | None = None
    """The combat dice that it rolled for Effects, as d6 faces."""
    takes_effect: bool
    """Whether anything comes of it."""

    def without_perks(self) -> None:
        return None


def turn_started(play: Play[Any], name: str) -> None:
    set_off(play, situation(play.game, play.game[name]), ["turnStart"])


def after_hit(
    play: Play[Any], perks: Situation, critical: bool, use: Sequence[Perk], at_zero: Status | None = None
) -> None:
    """`perks` are the attacker's as the attack was declared, so its conditions are judged as of then."""
    if perks.rules and (foe := perks.foe):
        moments = {"hit": True, "critical": critical, "kill": foe.active and not play.game[foe.name].active}
        due = [moment for moment, came in moments.items() if came]
        set_off(play, perks.given("critical") if critical else perks, due, use, at_zero)


def set_off(
    play: Play[Any],
    perks: Situation,
    moments: Sequence[str],
    use: Sequence[Perk] = (),
    at_zero: Status | None = None,
) -> None:
    """`at_zero` is what the foe becomes at 0 HP."""
    name = perks.holder.name
    for trigger in perks.triggers(*moments):
        stat = trigger.rule.stat
        on_foe, amount = stat in ("damage", "foeEffect"), min(trigger.amount, MOST[stat])
        subject = play.game[perks.foe.name if on_foe and perks.foe else name]
        if not subject.active or (stat == "hp" and subject.hp == subject.max_hp):
            continue
        mark_used(play, name, use, [trigger.source])
        play.record(Triggered(name=name, perk=trigger.source, takes_effect=True))
        if stat == "hp":
            health.mend(play, name, amount)
        elif stat in ("damage", "selfDamage"):
            health.hurt(play, subject.name, amount, at_zero if on_foe else None)
        else:
            add_effect(play, trigger._replace(amount=amount), perks.holder, subject)


def add_effect(play: Play[Any], trigger: Trigger, holder: Combatant, bearer: Combatant) -> None:
    name, modifiers, own = trigger.source, trigger.rule.modifiers, holder.id == bearer.id
    if not own and play.register.hides(holder.id):
        veiled = effects.unnamed(Effect(name=name, modifiers=modifiers))
        name, modifiers = veiled.name, veiled.modifiers
    elif any(effect.name == name and effect.rules for effect in play.game[bearer.name].effects):
        # Under the same name, it would replace the effect that set it off.
        name = f"{name[: limits.NAME - len(_SET_OFF)]}{_SET_OFF}"
    # Dice may have been drawn, so a bearer with no room for it goes without.
    with suppress(Refusal):
        effects.require_room(play.game, bearer.name, name, modifiers)
        countdown = Countdown(turns_of=bearer.name, at_start=own, left=trigger.amount)
        effect = Effect(name=name, modifiers=modifiers, countdown=countdown)
        play.record(effects.EffectAdded(target=bearer.name, effect=effect))
