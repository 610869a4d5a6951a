"""The shapes in which the state is shown. Only `sight` fills them in."""

from datetime import datetime
from typing import Any, ClassVar, Self

from rollkeeper.base.model import Id, Model
from rollkeeper.rules.commands.health import Health
from rollkeeper.rules.party.things import Thing
from rollkeeper.rules.state.game import Effect, Phase, Status
from rollkeeper.rules.state.register import Dispute, SecretKind


class UsesLeft(Model):
    """A perk that can be used only so often."""

    perk: str
    """Its name."""
    left: int
    """How many more times it can be used now."""
    most: int
    """How many times, at the start of a fight."""


class CombatantView(Model):
    """Someone in the encounter. What a hidden sheet holds is null to all but the GM."""

    # The ruleset's own fields that anyone can see by looking. All others are null for a hidden sheet.
    in_plain_sight: ClassVar[tuple[str, ...]] = ()

    id: Id
    """Its id, for ever."""
    name: str
    """Its name."""
    side: str
    """Its side."""
    npc: bool
    """Whether the GM plays it."""
    status: Status
    """Whether it can fight."""
    health: Health
    """Its hit points, as a band."""
    away: bool
    """Whether its turns are skipped at once."""
    on_turn: bool
    """Whether it is its turn."""
    hidden_sheet: bool
    """Whether its numbers are kept from the players."""
    hp: int | None = None
    """Its hit points."""
    max_hp: int | None = None
    """The most that it can have now."""
    effects: tuple[Effect, ...] | None = None
    """The effects on it."""
    uses_left: tuple[UsesLeft, ...] | None = None
    """Its perks that have a limit."""

    def veiled(self) -> Self:
        """As the players see it while its sheet is hidden."""
        fields = type(self).model_fields.items()
        return self.but(
            **{n: None for n, f in fields if not f.is_required() and n not in self.in_plain_sight}
        )

    @classmethod
    def details(cls, game: Any, combatant: Any) -> dict[str, object]:
        """The values of the fields that a ruleset adds, each of which must default to None."""
        return {}


class SeatView(Model):
    """A place at the table."""

    id: Id
    """Its id, for ever."""
    name: str
    """Its name, as the ledger shows it."""
    gm: bool
    """Whether it is a GM's."""
    combatants: tuple[str, ...]
    """Whom it was given to play."""
    plays: tuple[str, ...]
    """Whose turns it takes: those, and for a GM everyone whom no seat was given. None once it is revoked."""
    revoked: bool
    """Whether its token has stopped working."""
    external_id: str | None = None
    """What it was added with, such as a chat user's id. Only the client that owns the encounter is told."""


class SecretView(Model):
    """A secret that has not been revealed."""

    entry: int
    """The entry that commits to it."""
    kind: SecretKind
    """What it hides."""
    name: str | None = None
    """Whose it is, where the reader may know that."""


class ProposalView(Model):
    """A change to a sheet that awaits the GM's answer."""

    entry: int
    """The entry that holds it."""
    name: str
    """Whose sheet it is for."""


class StateView(Model):
    """An encounter as it stands, as far as the reader may see it."""

    seq: int
    """The latest entry."""
    phase: Phase
    """Whether a fight is on."""
    fight: int
    """How many fights have started."""
    round: int
    """The round. It is 0 before a fight, and in a surprise round."""
    turn: str | None
    """Whose turn it is. Null outside a fight, and while the order is open."""
    waiting_for: tuple[str, ...]
    """Whom the fight waits for."""
    order: tuple[str, ...]
    """The turn order."""
    deadline: datetime | None
    """When the turn lapses, if the clock is running."""
    overdue: bool
    """Whether that time has passed and the turn awaits the GM's `skip`."""
    clock_paused: bool
    """Whether the GM has paused the clock."""
    combatants: tuple[CombatantView, ...]
    """Everyone in sight, in the order in which they joined."""
    seats: tuple[SeatView, ...]
    """Everyone at the table."""
    secrets: tuple[SecretView, ...]
    """What has not been revealed."""
    disputes: tuple[Dispute, ...]
    """The disputes that await a ruling."""
    undoable: tuple[int, ...]
    """The entries that undo can still void, latest last."""
    ground: tuple[Thing, ...] = ()
    """What has been dropped."""
    proposals: tuple[ProposalView, ...] = ()
    """The changes to sheets that await the GM's answer."""

    @classmethod
    def details(cls, game: Any) -> dict[str, object]:
        """The values of the ruleset's own fields. One that names a hidden sheet's owner becomes None."""
        return {}
