"""Paying for chosen perks. They are refused up front if unaffordable, and paid for as they take effect."""

from collections.abc import Iterable
from typing import NamedTuple

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.peeking import paid_blind
from rollkeeper.rules.perks.perk import Cost, Perk
from rollkeeper.rules.perks.using import PerksCounted, PerkUsed, at_hand, used_in, uses_left
from rollkeeper.rules.state.modifiers import Term
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.checks import points
from rollkeeper.systems.fallout2d20.rules.checks.points import ApUse, LuckUse
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight, pool_of

_FREE = Cost()


class Payer(NamedTuple):
    """Someone whose perks count in one action. Only those that they chose for it are ever paid for."""

    name: str
    chosen: tuple[Perk, ...] = ()
    # The foe, on whose sheet the perks may draw.
    against: str | None = None
    # Those that a paused attack has paid for already.
    paid: tuple[str, ...] = ()

    @property
    def use(self) -> tuple[str, ...]:
        return tuple(perk.name for perk in self.chosen)

    def perk(self, name: str | None) -> Perk | None:
        return next((perk for perk in self.chosen if perk.name == name), None)

    def cost_of(self, names: Iterable[str]) -> Cost:
        costs = [perk.cost for name in names if (perk := self.perk(name)) and perk.cost]
        if not costs:
            return _FREE
        return _FREE.but(**{kind: sum(getattr(cost, kind) for cost in costs) for kind in Cost.model_fields})


def attacker(game: Fight, attempt: Attempt) -> Payer:
    among = at_hand(game, game[attempt.actor], attempt.weapon.perks) if attempt.use else ()
    chosen = tuple(perk for perk in among if perk.optional and perk.name in attempt.use)
    return Payer(attempt.actor, chosen, attempt.target, attempt.paid)


def require_affordable(game: Fight, payer: Payer, luck: int = 0, armed: bool = False) -> None:
    """`luck` is what the action may spend besides."""
    if not payer.chosen:
        return
    name, fighter = payer.name, game[payer.name]
    cost, held = payer.cost_of(set(payer.use)), game.ap.of(pool_of(fighter))
    points.require_luck(fighter, cost.luck + luck, "use")
    if cost.ap > held:
        raise Refusal(Code.NOT_ENOUGH, f"{name}'s perks cost {cost.ap} AP, and {held} would be left.", "use")
    if cost.ammo and not armed:
        raise Refusal(Code.AGAINST_THE_RULES, f"{name} can pay ammo for a perk only in an attack.", "use")


def _owed(play: Play[Fight], payer: Payer, source: str | None) -> Perk | None:
    """Once in an action is enough."""
    perk = payer.perk(source)
    return None if perk is None or source in payer.paid or source in used_in(play, payer.name) else perk


def _affords(game: Fight, fighter: Fighter, perk: Perk) -> bool:
    cost = perk.cost or _FREE
    within_means = cost.luck <= fighter.luck_points and cost.ap <= game.ap.of(pool_of(fighter))
    return within_means and uses_left(game, fighter, perk) != 0


def can_pay(play: Play[Fight], payer: Payer, source: str | None) -> bool:
    return (perk := _owed(play, payer, source)) is None or _affords(play.game, play.game[payer.name], perk)


def pay_for(play: Play[Fight], payer: Payer, source: str | None, again: bool = False) -> bool:
    """Whether the perk counts. It never refuses, since dice may have been drawn."""
    name, perk = payer.name, payer.perk(source) if again else _owed(play, payer, source)
    if perk is None:
        return True
    if not _affords(play.game, play.game[name], perk):
        return False
    cost = perk.cost or _FREE
    play.record(PerkUsed(name=name, perk=perk.name))
    for _ in range(cost.luck):
        points.spend_luck(play, name, LuckUse.PERK)
    if cost.ap:
        points.spend_ap(play, name, cost.ap, ApUse.PERK, perk.name)
    return True


def pay_blind(play: Play[Fight], payer: Payer, *others: Fighter) -> None:
    """For the chosen perks that could read a hidden sheet: the foe's, or that of others who may be hit."""
    for perk in paid_blind(play, payer.chosen, (payer.against, *(other.name for other in others))):
        pay_for(play, payer, perk.name)


def count(play: Play[Fight], payer: Payer, terms: Iterable[Term]) -> int:
    """Pay for terms that no working shows, name them, and give their sum."""
    counted = tuple([term for term in terms if pay_for(play, payer, term.source)])
    if counted:
        play.record(PerksCounted(name=payer.name, counted=counted, against=payer.against))
    return sum(term.value for term in counted)
