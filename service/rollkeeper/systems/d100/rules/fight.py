"""The state of a d100 fight, and how it is shown."""

from typing import Self

from rollkeeper.base.model import Model
from rollkeeper.rules.perks.situation import sheet_total, situation
from rollkeeper.rules.secrecy import views
from rollkeeper.rules.state.game import Combatant, Game, Status
from rollkeeper.systems.d100.rules.sheet import Armor, Options, Position, Sheet, Weapon, WeaponKind
from rollkeeper.systems.d100.rules.vocabulary import VOCABULARY

_FIELDS = {"str": "strength"}


class Fighter(Combatant):
    sheet: Sheet
    initiative: int = 0
    # The fight for which that was rolled.
    rolled_in: int = 0

    @property
    def max_hp(self) -> int:
        return max(1, sheet_total(self, "maxHp", self.sheet.max_hp))

    def number(self, name: str) -> int:
        if name in VOCABULARY.sheet_numbers:
            return int(getattr(self.sheet, _FIELDS.get(name, name)) or 0)
        return super().number(name)

    @property
    def durability(self) -> int:
        return sum(piece.durability for piece in self.sheet.armor)

    def status_at_zero(self) -> Status:
        return Status.DEAD if self.npc else Status.DOWN

    def looking_like(self, real: Self) -> Self:
        return self.but(sheet=self.sheet.but(position=real.sheet.position))

    def readied(self) -> Self:
        armor = tuple(
            piece.but(max_durability=piece.durability) if piece.max_durability is None else piece
            for piece in self.sheet.armor
        )
        return self.but(sheet=self.sheet.but(armor=armor))

    def metres_to(self, other: "Fighter") -> int | None:
        """None where either has no position."""
        here, there = self.sheet.position, other.sheet.position
        return here.metres_to(there) if here and there else None


class Split(Model):
    """Damage that waits for its taker to share it between armor and hit points."""

    name: str
    """Who was hit."""
    amount: int
    """The damage that their armor did not shrug off."""


class Fight(Game[Fighter]):
    options: Options
    actions_left: int = 0
    split: Split | None = None

    def speed_of(self, fighter: Fighter) -> int:
        return max(0, situation(self, fighter).total("speed", self.plain_speed_of(fighter)))

    def plain_speed_of(self, fighter: Fighter) -> int:
        return self.options.speed if fighter.sheet.speed is None else fighter.sheet.speed

    def ammo_in(self, weapon: Weapon) -> int | None:
        """None if it is not counted."""
        return (
            self.options.ammo if weapon.ammo is None and weapon.kind is not WeaponKind.MELEE else weapon.ammo
        )

    def is_decided(self) -> bool:
        return self.split is None and super().is_decided()


class CombatantView(views.CombatantView):
    """Someone in a d100 encounter."""

    in_plain_sight = ("position", "actions_left")

    sheet: Sheet | None = None
    """Its sheet as it stands."""
    position: Position | None = None
    """Where it stands."""
    armor: tuple[Armor, ...] | None = None
    """Its armor as it stands."""
    initiative_total: int | None = None
    """What it rolled for initiative in the latest fight."""
    actions_left: int | None = None
    """The actions that it has left, on its turn."""
    damage_to_split: int | None = None
    """The damage that waits for its `splitDamage`."""

    @classmethod
    def details(cls, game: Fight, combatant: Fighter) -> dict[str, object]:
        sheet = combatant.sheet
        initiative = combatant.initiative if 0 < combatant.rolled_in == game.fight else None
        return {
            "sheet": sheet,
            "position": sheet.position,
            "armor": sheet.armor,
            "initiative_total": initiative,
            "actions_left": game.actions_left if game.turn == combatant.name else None,
            "damage_to_split": game.split.amount
            if game.split and game.split.name == combatant.name
            else None,
        }


class StateView(views.StateView):
    """A d100 encounter as it stands."""

    combatants: tuple[CombatantView, ...]
    """Everyone in sight, in the order in which they joined."""
    options: Options
    """The house rules."""
    actions_left: int | None = None
    """The actions left in the current turn."""
    split: Split | None = None
    """The damage that waits for a `splitDamage`."""

    @classmethod
    def details(cls, game: Fight) -> dict[str, object]:
        actions_left = game.actions_left if game.turn else None
        return {"options": game.options, "actions_left": actions_left, "split": game.split}
