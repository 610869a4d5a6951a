"""What REST replies with, around the events, states and sheets that each system declares."""

from rollkeeper.api.observing import note_write
from rollkeeper.base.model import Model
from rollkeeper.ledger.receipt import Receipt
from rollkeeper.referee import Custody, Reader, Reply
from rollkeeper.rules.secrecy.views import CombatantView, StateView
from rollkeeper.views import display
from rollkeeper.views.odds.attack import AttackOdds
from rollkeeper.views.offers.shapes import Action


class Written(Model):
    """What a request wrote."""

    seq: int
    """The number of its last entry."""
    hash: str
    """That entry's hash, which is what `saw` wants."""
    receipt: str
    """That entry's receipt, which vouches for all before it."""
    token: str | None = None
    """The token of the seat that it added or reissued."""

    @classmethod
    def of(cls, reply: Reply) -> "Written":
        last = reply.entries[-1]
        note_write(reply.reader.id, last["seq"])
        return cls(seq=last["seq"], hash=last["hash"], receipt=str(Receipt.of(last)), token=reply.token)


class Created(Written):
    """A new encounter."""

    id: str
    """Its id. Unless it is private, whoever has this may read its public view."""
    token: str
    """The GM's token."""


class Heading(Model):
    """What comes with an encounter's state."""

    id: str
    """The encounter's id."""
    title: str
    """What it is called."""
    ruleset: str
    """Its rules and their version, such as `nukaloha/1`."""
    private: bool
    """Whether only its seats may read it."""
    external_id: str | None
    """Its external id, which only the client that created it is told."""
    hash: str
    """The hash of its latest entry, which is what `saw` wants."""
    key: str
    """The Ed25519 public key that signs it, in hex."""
    custody: Custody
    """Its founder, its witness, and whether it is closed."""

    @classmethod
    async def of(cls, reader: Reader) -> "Heading":
        return cls(
            id=reader.id,
            title=reader.title,
            ruleset=reader.ruleset,
            private=reader.private,
            external_id=await reader.external_id(),
            hash=reader.hash,
            key=reader.key,
            custody=reader.custody,
        )


class Keys(Model):
    """This host's public keys."""

    keys: tuple[str, ...]
    """In hex, the one that signs new encounters first."""


class Actions(Model):
    """What a seat can do now."""

    actions: tuple[Action, ...]
    """Their parameters come without a `schema`, which one action by itself has."""


class ActionWithOdds(Action):
    """One action, with the values chosen so far as its defaults."""

    odds: AttackOdds | None
    """Null unless it is an attack whose odds can be told."""


class CombatantDisplay(Model):
    """A combatant, as it describes itself."""

    name: str
    """Its name."""
    meters: tuple[display.Meter, ...]
    """Its numbers that change in play, HP first."""
    conditions: tuple[display.Condition, ...]
    """What is so of it for now."""
    place: display.Place | None
    """Where it is, if its system has places."""
    sections: tuple[display.Section, ...]
    """Its sheet, if it was asked for by name and is not hidden."""


class StateDisplay(Model):
    """An encounter, as it describes itself."""

    seq: int
    """The latest entry."""
    meters: tuple[display.Meter, ...]
    """The numbers that the table shares."""
    conditions: tuple[display.Condition, ...]
    """What is so of the whole fight."""
    dice: tuple[display.DieView, ...]
    """The roll that awaits an answer, if any."""
    combatants: tuple[CombatantDisplay, ...]
    """Everyone in sight, or the one that was asked for."""

    @classmethod
    def of(cls, state: StateView, only: CombatantView | None) -> "StateDisplay":
        combatants = (
            CombatantDisplay(
                name=view.name,
                meters=display.meters_of(view),
                conditions=display.conditions_of(view),
                place=display.place_of(view),
                sections=display.sections_of(view) if only else (),
            )
            for view in ((only,) if only else state.combatants)
        )
        return cls(
            seq=state.seq,
            meters=display.meters_of(state),
            conditions=display.conditions_of(state),
            dice=display.dice_of(state),
            combatants=tuple(combatants),
        )
