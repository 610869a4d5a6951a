"""Taking a hit, and the optional rule by which a player shares it between armor and hit points."""

from typing import Annotated, Literal

from pydantic import Field

from rollkeeper.base.model import NOT_BOOL
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import health, turns
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Status
from rollkeeper.systems.d100.rules import armor
from rollkeeper.systems.d100.rules.fight import Fight, Fighter, Split
from rollkeeper.systems.d100.rules.sheet import SplitPreference


class SplitDamage(ActorCommand):
    """Say how much of a hit the armor takes. The rest comes off hit points."""

    key = "splitDamage"

    to_armor: Annotated[int, Field(ge=0, le=2**31 - 1), NOT_BOOL]
    """At most the damage, and the durability left."""


class PreferSplit(ActorCommand):
    """Say, at any time, how to split damage while the actor's player is away."""

    key = "preferSplit"

    preference: SplitPreference
    """On the armor first, or all on hit points."""


class SplitAwaited(Event):
    """The fight waits for a player to split damage."""

    type: Literal["splitAwaited"] = "splitAwaited"
    name: str
    """Who was hit."""
    amount: int
    """The damage to split."""
    most_to_armor: int
    """The most of it that their armor can take."""

    def apply(self, game: Fight) -> Fight:
        return game.but(split=Split(name=self.name, amount=self.amount))


class DamageSplit(Event):
    """Damage that was waiting was split."""

    type: Literal["damageSplit"] = "damageSplit"
    name: str
    """Who was hit."""
    to_armor: int
    """What their armor takes."""
    to_hp: int
    """What comes off their hit points. Both are 0 if they died or left before answering."""

    def apply(self, game: Fight) -> Fight:
        return game.but(split=None)


class SplitPreferred(Event):
    """A player set their standing preference."""

    type: Literal["splitPreferred"] = "splitPreferred"
    name: str
    """Whose."""
    preference: SplitPreference
    """Where damage goes while they are away."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_sheet(self.name, split_preference=self.preference)


def chooses(game: Fight, target: Fighter) -> bool:
    """Whether a hit on this combatant is their player's to split."""
    return game.options.player_splits_damage and not target.npc and target.active and target.durability > 0


def spares_armor(taker: Fighter) -> bool:
    return taker.away and taker.sheet.split_preference is SplitPreference.HP


def take_hit(play: Play[Fight], name: str, damage: int) -> None:
    target = play.game[name]
    choice = chooses(play.game, target)
    through = armor.strike(play, name, damage, wears=not choice)
    if through and choice:
        play.record(SplitAwaited(name=name, amount=through, most_to_armor=min(through, target.durability)))
    elif through:
        health.hurt(play, name, through)


def split_damage(play: Play[Fight], command: SplitDamage) -> None:
    actor, split = play.game.find(command.actor, "actor"), play.game.split
    if split is None or split.name != actor.name:
        raise Refusal(Code.NOTHING_TO_DO, f"{actor.name} has no damage to split.", "actor")
    if command.to_armor > (most := most_to_armor(play.game, split)):
        message = f"{actor.name}'s armor can take at most {most} of these {split.amount} points."
        raise Refusal(Code.NOT_ENOUGH, message, "toArmor")
    _share(play, split, command.to_armor)


def prefer_split(play: Play[Fight], command: PreferSplit) -> None:
    actor = play.game.find(command.actor, "actor")
    if actor.npc:
        raise Refusal(Code.AGAINST_THE_RULES, "Only player characters split damage.", "actor")
    if actor.sheet.split_preference is command.preference:
        raise Refusal(Code.NOTHING_TO_DO, f"That is already {actor.name}'s preference.", "preference")
    play.record(SplitPreferred(name=actor.name, preference=command.preference))


def most_to_armor(game: Fight, split: Split) -> int:
    return min(split.amount, game[split.name].durability)


def awaited(game: Fight) -> tuple[str, ...]:
    return (game.split.name,) if game.split else turns.whose_turn(game)


def lapse(play: Play[Fight], cause: turns.SkipCause) -> None:
    if play.game.split is None:
        turns.skip_turn(play, cause)
    else:
        play.record(turns.TurnSkipped(name=play.game.split.name, skip_cause=cause))
        answer_for_them(play)


def answer_for_them(play: Play[Fight]) -> None:
    """Split any waiting damage without its taker: by their preference if they are away, else on the armor."""
    if (split := play.game.split) is None:
        return
    taker = play.game[split.name]
    if taker.status in (Status.DEAD, Status.OUT):
        play.record(DamageSplit(name=split.name, to_armor=0, to_hp=0))
    elif spares_armor(taker):
        _share(play, split, 0)
    else:
        _share(play, split, most_to_armor(play.game, split))


def settle_if_no_choice(play: Play[Fight]) -> None:
    """The GM may have dropped or removed the taker, ruined their armor, or turned the rule off."""
    if play.game.split and not chooses(play.game, play.game[play.game.split.name]):
        answer_for_them(play)


def _share(play: Play[Fight], split: Split, to_armor: int) -> None:
    to_hp = split.amount - to_armor
    play.record(DamageSplit(name=split.name, to_armor=to_armor, to_hp=to_hp))
    armor.strike(play, split.name, to_armor, absorbs=False)
    if to_hp:
        health.hurt(play, split.name, to_hp)
