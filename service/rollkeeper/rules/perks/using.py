"""Choosing an optional perk, counting its uses, and naming the perks that counted."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from rollkeeper.base.model import Text
from rollkeeper.base.names import unknown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.peeking import paid_blind
from rollkeeper.rules.perks.perk import Perk
from rollkeeper.rules.perks.situation import Situation, situation
from rollkeeper.rules.state.game import Combatant, Game, PerkUses
from rollkeeper.rules.state.modifiers import Term, Working


class PerkUsed(Event):
    """A perk that its owner chose took effect."""

    needs = "perks"

    type: Literal["perkUsed"] = "perkUsed"
    name: str
    """Who used it."""
    perk: Text
    """The perk."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        holder = game[self.name]
        old = _uses(game, holder, self.perk)
        others = (uses for uses in holder.perk_uses if uses.perk != self.perk and uses.fight == old.fight)
        new = old.but(this_fight=old.this_fight + 1, this_turn=old.this_turn + 1)
        return game.changing(self.name, perk_uses=(*others, new))


class PerksCounted(Event):
    """Perks changed numbers that no other working shows."""

    needs = "perks"

    type: Literal["perksCounted"] = "perksCounted"
    name: str
    """Whose."""
    counted: tuple[Term, ...]
    """What each added. Its `code` is the stat, and its `source` the perk."""
    against: str | None = None
    """The foe, whose sheet they may have drawn on."""

    def without_perks(self) -> None:
        return None


def choose(
    holder: Combatant, among: Sequence[Perk], typed: Iterable[str], field: str = "use"
) -> tuple[Perk, ...]:
    chosen = {}
    for name in typed:
        exact = (perk for perk in among if perk.name == name)
        perk = next(exact, None) or next((p for p in among if p.is_called(name)), None)
        if perk is None:
            raise unknown(name, [perk.name for perk in among], f"perk of {holder.name}'s", field)
        if not perk.rules:
            message = f"{holder.name}'s {perk.name} has no rules, and is left to the GM. Leave it out."
            raise Refusal(Code.NOTHING_TO_DO, message, field)
        chosen[perk.name] = perk
    return tuple(chosen.values())


def at_hand(game: Game[Any], holder: Combatant, gear: tuple[Perk, ...] = ()) -> tuple[Perk, ...]:
    """The perks that a command's `use` may name."""
    return (*holder.sheet.perks, *gear, *game.options.house_rules)


def usable(
    game: Game[Any], holder: Combatant, typed: Sequence[str], gear: tuple[Perk, ...] = ()
) -> tuple[Perk, ...]:
    """The optional perks among these, provided that each has a use left."""
    if not typed:
        return ()
    perks = tuple(perk for perk in choose(holder, at_hand(game, holder, gear), typed) if perk.optional)
    for perk in perks:
        if uses_left(game, holder, perk) == 0:
            raise Refusal(Code.NOT_ENOUGH, f"{holder.name} has no use of {perk.name} left.", "use")
    return perks


def used_in(play: Play[Any], name: str) -> list[str]:
    return [event.perk for event in play.events if isinstance(event, PerkUsed) and event.name == name]


def mark_used(play: Play[Any], name: str, use: Sequence[Perk], sources: Iterable[str | None]) -> None:
    """Count a use of each chosen perk that is among these sources, once in a command."""
    if use:
        due = set(sources).difference(used_in(play, name))
        for perk in use:
            if perk.name in due:
                play.record(PerkUsed(name=name, perk=perk.name))


def mark_blind(play: Play[Any], name: str, use: Sequence[Perk], foe: str) -> None:
    """Before any die, count a use of each chosen perk that could read the foe's hidden sheet."""
    mark_used(play, name, use, (perk.name for perk in paid_blind(play, use, [foe])))


def perks_in(*workings: Working | None) -> Iterator[str | None]:
    return (term.source for each in workings if each for term in each.terms if term.code != "modifier")


def counted(play: Play[Any], perks: Situation, stat: str, base: int) -> int:
    """A number that no working shows, never below 0, with the perks that changed it named."""
    if terms := perks.terms(stat, base):
        against = perks.foe.name if perks.foe else None
        play.record(PerksCounted(name=perks.holder.name, counted=tuple(terms), against=against))
    return max(0, base + sum(term.value for term in terms))


def healing(play: Play[Any], healer: str, patient: str, amount: int, word: str) -> int:
    """What the healer's perks, and then the patient's, make of it."""
    game = play.game
    given = counted(play, situation(game, game[healer], game[patient], words=(word,)), "healing", amount)
    return counted(play, situation(game, game[patient], game[healer], words=(word,)), "regained", given)


def uses_left(game: Game[Any], holder: Combatant, perk: Perk) -> int | None:
    """None if it has no limit."""
    uses = _uses(game, holder, perk.name)
    limited = ((perk.times_a_fight, uses.this_fight), (perk.times_a_turn, uses.this_turn))
    return min((max(0, most - used) for most, used in limited if most), default=None)


def _uses(game: Game[Any], holder: Combatant, perk: str) -> PerkUses:
    """The time between two fights counts as a fight of its own."""
    now = PerkUses(perk=perk, fight=f"{game.fight} {game.phase}", turn=f"{game.round} {game.turn}")
    old = next((uses for uses in holder.perk_uses if (uses.perk, uses.fight) == (perk, now.fight)), now)
    return old if old.turn == now.turn else now.but(this_fight=old.this_fight)
