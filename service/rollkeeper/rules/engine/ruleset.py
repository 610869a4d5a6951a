"""What a system hands to the engine: a record of models and pure functions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from pkgutil import resolve_name
from typing import Any

from rollkeeper.rules.commands import health, turns
from rollkeeper.rules.engine.bends import Bends
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.switches import SharedSwitches
from rollkeeper.rules.engine.workload import of_turns
from rollkeeper.rules.party import experience
from rollkeeper.rules.party.hooks import Handling
from rollkeeper.rules.perks.perk import PerkCatalogue
from rollkeeper.rules.perks.vocabulary import Vocabulary
from rollkeeper.rules.secrecy.views import CombatantView, StateView
from rollkeeper.rules.state.game import Combatant, Game, Options, Phase, Sheet, Status
from rollkeeper.rules.state.register import Register

Handlers = Mapping[type[Command], Callable[[Play[Any], Any], None]]
Loader = Callable[[], Any]


def lazy(name: str) -> Loader:
    """Imports `package.module:NAME` when it is first needed, so that a replay loads only the rules."""
    return cache(partial(resolve_name, name))


def _nothing(*_: object) -> None:
    return None


@dataclass(frozen=True, eq=False, kw_only=True)
class Ruleset:
    name: str
    title: str
    # Begins the names of its GraphQL types.
    prefix: str
    # The package that declares its models, and holds its `demo.yaml` if it has one.
    package: str
    # Lists of systems are in this order, and then by name.
    listed_at: int = 100

    # Once released, any change of outcome is a new version, and the old one stays to replay its ledgers.
    version: int = 1
    shared_switches: SharedSwitches
    # The system's own record of switches, if its versions differ in any.
    switches: Any = None

    sheet: type[Sheet]
    options: type[Options]
    combatant: type[Combatant]
    game: type[Game[Any]]
    combatant_view: type[CombatantView]
    state_view: type[StateView]
    # The sheets that stand in for a hidden one, by their fields beyond the required numbers. Between them
    # they must differ in all that can make a command against their owner allowed or refused.
    blank_sheets: tuple[Mapping[str, object], ...] = ({},)

    # What a modifier's `stat` and `only` may be.
    stats: tuple[str, ...]
    attack_kinds: tuple[str, ...] = ()
    statuses: tuple[Status, ...] = (Status.ACTIVE, Status.DOWN, Status.DEAD, Status.OUT)
    # What a perk's rules may say, and the perks that it knows by name, in sections.
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    perk_catalogue: Callable[[], Mapping[str, PerkCatalogue]] = dict

    # Its own commands. One with the key of a shared command replaces it.
    commands: Handlers
    events: tuple[type[Event], ...]
    # How the fairness report counts each of its own commands for the GM. One left out counts as "other".
    bends: Bends = field(default_factory=dict)
    # By a command's key, the fields besides `modifiers` that bend a roll on the sender's word alone.
    circumstances: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    # Sets the order for a fight that has just started, given the initiator's name if there is one.
    start: Callable[[Play[Any], str | None], None]
    # Whom the fight waits for. When it is nobody, the engine begins the next turn.
    awaited: Callable[[Any], tuple[str, ...]] = turns.whose_turn
    # Whom the GM has asked for something that takes no turn, such as a test.
    asked: Callable[[Any], tuple[str, ...]] = lambda _: ()
    # Goes on without those who are awaited.
    lapse: Callable[[Play[Any], turns.SkipCause], None] = turns.skip_turn
    # Gives a place in the order to someone who can take turns and has none.
    place: Callable[[Play[Any], str], None] = turns.place_last
    is_over: Callable[[Any], bool] = Game.is_decided

    turn_started: Callable[[Play[Any], str], None] = _nothing
    # For someone whose turn had started when another cut in.
    turn_resumed: Callable[[Play[Any], str], None] = _nothing
    # Also called for someone who has dropped, died or left during their turn.
    turn_ending: Callable[[Play[Any], str], None] = _nothing
    fight_ended: Callable[[Play[Any]], None] = _nothing
    night_began: Callable[[Play[Any]], None] = _nothing
    # Drops whatever waits on a combatant who can no longer answer. Called after every change in a fight.
    tidy: Callable[[Play[Any]], None] = _nothing
    # Called after every change that leaves no fight under way, the end of one included.
    at_rest: Callable[[Play[Any]], None] = _nothing

    # The most steps that the turns of a fight could take before it next waits for someone.
    workload: Callable[[Any], int] = of_turns

    handling: Handling = field(default_factory=Handling)
    # Hands out the experience for a fight that has ended.
    reward: Callable[[Play[Any]], None] = experience.share_xp
    # Deals a hazard's damage to one combatant, through whatever protects them.
    suffer: Callable[[Play[Any], str, int], None] = health.hurt

    # Each loads an optional part that builds on the rules. See `lazy`.
    words: Loader = _nothing
    display: Loader = _nothing
    offers: Loader = _nothing
    odds: Loader = _nothing
    importer: Loader = _nothing
    # The command whose odds can be asked for. It has an `actor` and a `target`.
    odds_of: type[Command] | None = None

    @property
    def id(self) -> str:
        return f"{self.name}/{self.version}"

    @property
    def context(self) -> dict[str, object]:
        """What its models' validators are told."""
        return {"stat": self.stats, "only": self.attack_kinds, "ruleset": self}

    def has(self, switch: str | None) -> bool:
        """Whether what needs this switch, which is its own or else the engine's, is part of this version."""
        if switch is None:
            return True
        return bool(
            getattr(self.switches if hasattr(self.switches, switch) else self.shared_switches, switch)
        )

    @property
    def too_new(self) -> str:
        """The rest of a sentence that refuses what a later version added."""
        return f"is newer than {self.id}, under which this encounter replays for ever. {self._carrying}"

    @property
    def way_out(self) -> str:
        """What ends a refusal of something that only a later version does safely."""
        return f"That is so only under {self.id}. {self._carrying}"

    @property
    def _carrying(self) -> str:
        return f"Carry the party into a new encounter of {self.name}: `rollkeeper table sheets` saves it."


@dataclass(frozen=True, slots=True)
class Encounter:
    """All that the rules know of one encounter."""

    ruleset: Ruleset
    register: Register
    game: Game[Any]

    @property
    def answers_due(self) -> tuple[str, ...]:
        """Whether a hidden sheet's owner has answered may be a secret."""
        return tuple(n for n in self.ruleset.asked(self.game) if not self.register.hides(self.game[n].id))

    @property
    def waiting_for(self) -> tuple[str, ...]:
        return self.ruleset.awaited(self.game) if self.game.phase is Phase.FIGHTING else ()
