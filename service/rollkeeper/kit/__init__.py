"""All that someone else's system needs. These names are a promise: docs/systems/your-own.md lists them."""

from rollkeeper.base.model import Count, Name, Positive, Signed
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.kit.building import since, system
from rollkeeper.kit.steps import give_condition, hurt, mend, set_order
from rollkeeper.rules.commands.health import require_present
from rollkeeper.rules.commands.turns import acting, finish_turn
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import Event, Glimpsed
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Combatant, Game, Sheet, allied
from rollkeeper.rules.state.modifiers import Term, Working, bonuses, working
from rollkeeper.views.offers.hints import Ask, Group, Offer
from rollkeeper.views.offers.shared import allies, enemies
from rollkeeper.views.words.sentence import Sentence, describe, named, sum_of

__all__ = [
    "ActorCommand",
    "Ask",
    "Code",
    "Combatant",
    "Count",
    "Event",
    "Game",
    "Glimpsed",
    "Group",
    "Name",
    "Offer",
    "Play",
    "Positive",
    "Refusal",
    "Sentence",
    "Sheet",
    "Signed",
    "Term",
    "Working",
    "acting",
    "allied",
    "allies",
    "bonuses",
    "describe",
    "enemies",
    "finish_turn",
    "give_condition",
    "hurt",
    "mend",
    "named",
    "require_present",
    "set_order",
    "since",
    "sum_of",
    "system",
    "working",
]
