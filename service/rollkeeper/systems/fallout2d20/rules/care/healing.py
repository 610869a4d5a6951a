"""Regaining hit points by any means but rest, which perks may add to."""

from rollkeeper.rules.commands import health
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.situation import situation
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.perks import paying
from rollkeeper.systems.fallout2d20.rules.perks.paying import Payer


def with_perks(play: Play[Fight], name: str, amount: int) -> int:
    terms = situation(play.game, play.game[name]).terms("regained", amount) if amount else []
    return max(0, amount + paying.count(play, Payer(name), terms))


def regain(play: Play[Fight], name: str, amount: int) -> None:
    # A trigger may have killed them earlier in the same command.
    if play.game[name].present:
        health.mend(play, name, with_perks(play, name, amount))
