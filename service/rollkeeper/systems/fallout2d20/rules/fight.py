"""The state of a Fallout 2d20 fight."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field

from rollkeeper.base.model import Model
from rollkeeper.base.names import fold
from rollkeeper.rules.engine.switches import ADDED
from rollkeeper.rules.perks.situation import situation
from rollkeeper.rules.state.game import Game, Phase, allied
from rollkeeper.rules.state.modifiers import Modifier, Term, Working, working
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.sheet import Options
from rollkeeper.systems.fallout2d20.rules.character.weapons import Weapon
from rollkeeper.systems.fallout2d20.rules.checks.rolls import DamageRoll, RerollSource, SkillTest, unspent


class Pool(StrEnum):
    """A pool of Action Points: the player characters', or the GM's for every NPC."""

    PARTY = "party"
    GM = "gm"


class ActionPoints(Model):
    """The two pools of Action Points."""

    party: int
    """The party's, which holds at most 6 unless a perk says more."""
    gm: int
    """The GM's."""

    def of(self, pool: Pool) -> int:
        return self.gm if pool is Pool.GM else self.party


class Attempt(Model):
    """An attack under way, with all that it needs to finish, whatever the GM changes while it is paused."""

    actor: str
    target: str
    weapon: Weapon
    melee: bool
    sneak: bool
    aimed: bool
    # Whether AP may add dice as they do in melee, rather than only by Accurate.
    by_hand: bool
    called: Location | None
    burst_targets: tuple[str, ...]
    modifiers: tuple[Modifier, ...]
    free_rerolls: tuple[RerollSource, ...]
    test: SkillTest
    dice: tuple[Term, ...]
    extra_ammo: int = 0
    extra_damage: int = 0
    location_die: int | None = None
    damage: DamageRoll | None = None
    # What perks may ask of it, the optional ones that were chosen, and those of them that are paid for.
    words: Annotated[tuple[str, ...], ADDED] = ()
    use: Annotated[tuple[str, ...], ADDED] = ()
    paid: Annotated[tuple[str, ...], ADDED] = ()
    location_rerolled: Annotated[bool, ADDED] = False
    # What perks add to its damage, with the stat as each term's code.
    perk_terms: Annotated[tuple[Term, ...], ADDED] = Field((), alias="boons")

    def perk_terms_for(self, *stats: str) -> list[Term]:
        return [term for term in self.perk_terms if term.code in stats]

    @property
    def damage_rerolls(self) -> list[str]:
        """The perk behind each combat die that may still be re-rolled free."""
        rolled = self.damage
        return unspent(
            self.perk_terms_for("damageRerolls"), rolled.rerolls if rolled else (), numbers.MOST_COMBAT_DICE
        )

    def effect(self, name: str) -> int:
        """The rating of one of its damage effects, which for most is 1 if it has it."""
        own: int = getattr(self.weapon.effects, name, 0)
        return max(0, own + sum(term.value for term in self.perk_terms if term.code == name))

    @property
    def kinds(self) -> tuple[str, ...]:
        return kinds_of(self.melee, self.sneak)

    @property
    def vicious(self) -> bool:
        return bool(self.effect("vicious")) or self.sneak

    @property
    def ammo_a_shot(self) -> int:
        # A weapon that can be thrown counts how many are left to throw.
        if self.melee and self.weapon.qualities.thrown:
            return 0
        return max(0, plain_ammo_a_shot(self.weapon) + self.test.perk_total("ammo"))

    @property
    def dice_a_shot(self) -> int:
        return numbers.GATLING_DICE if self.weapon.qualities.gatling else 1


class Fight(Game[Fighter]):
    options: Options
    # Unset until the first fight starts or a point is won or spent, so that all who join by then count.
    pools: ActionPoints | None = None
    # The player characters' complications for which the GM has not taken AP.
    complications: int = 0
    paused: Attempt | None = None

    @property
    def ap(self) -> ActionPoints:
        if self.pools is not None:
            return self.pools
        return ActionPoints(party=self.options.starting_ap, gm=sum(not c.npc for c in self.combatants))

    def engaged(self) -> tuple[str, ...]:
        return (self.paused.actor, self.paused.target) if self.paused else ()

    def options_to_carry(self) -> Options:
        return self.options.but(starting_ap=min(self.ap.party, numbers.PARTY_AP_LIMIT))

    def left_behind(self) -> tuple[str, ...]:
        left = [
            f"{fighter.name}'s standing orders."
            for fighter in self.combatants
            if not fighter.npc and (fighter.parries or fighter.luck_when_dying)
        ]
        left += (
            f"{fighter.name}'s paused test."
            for fighter in self.combatants
            if fighter.open_test and not fighter.npc
        )
        if (over := self.ap.party - numbers.PARTY_AP_LIMIT) > 0:
            left.append(f"{over} of the party's {self.ap.party} AP, which is more than it can begin with.")
        return tuple(left)

    @property
    def fighting(self) -> bool:
        return self.phase is Phase.FIGHTING

    def changing_turn(self, name: str, /, **changes: object) -> Self:
        return self.changing(name, turn=self[name].turn.but(**changes))

    def changing_conditions(self, name: str, /, **changes: object) -> Self:
        return self.changing(name, conditions=self[name].conditions.but(**changes))

    def changing_weapon(self, name: str, weapon: str, /, **changes: object) -> Self:
        weapons = tuple([w.but(**changes) if w.name == weapon else w for w in self[name].sheet.weapons])
        return self.changing_sheet(name, weapons=weapons)

    def with_shots(self, name: str, weapon: str, left: int) -> Self:
        """Every weapon that shares this one's ammo has as many."""
        sheet = self[name].sheet
        kind = next((w.ammo_kind for w in sheet.weapons if w.name == weapon), None)
        if kind is None:
            return self.changing_weapon(name, weapon, ammo=left)
        ammo = tuple(
            stock.but(count=left) if fold(stock.name) == fold(kind) else stock for stock in sheet.ammo
        )
        return self.with_combatant(self[name].but(sheet=sheet.as_written().but(ammo=ammo)).readied())

    def without(self, names: tuple[str, ...]) -> Self:
        game = super().without(names)
        for fighter in game.combatants:
            near = tuple(name for name in fighter.conditions.in_reach_of if name not in names)
            game = game.changing_conditions(fighter.name, in_reach_of=near)
            if fighter.turn.pledge and fighter.turn.pledge.leader in names:
                game = game.changing_turn(fighter.name, pledge=None)
        return game

    def beside(self, fighter: Fighter) -> list[Fighter]:
        """Everyone else in their zone, in turn order."""
        places = {name: place for place, name in enumerate(self.order)}
        zone = fighter.sheet.zone
        others = (c for c in self.combatants if c.sheet.zone == zone and c.id != fighter.id and c.present)
        return sorted(others, key=lambda other: places.get(other.name, len(places)))

    def initiative_of(self, fighter: Fighter) -> Working:
        plain = fighter.initiative
        return working(*plain.terms, *situation(self, fighter).terms("initiative", plain.total))

    def defense_of(self, fighter: Fighter) -> list[Term]:
        """Against no attack in particular."""
        plain = fighter.defense()
        return plain + situation(self, fighter).terms("defense", working(*plain).total)

    def ap_limit(self) -> list[Term]:
        """What the best of the party's perks adds to the AP that it can save."""
        party = (c for c in self.combatants if not c.npc and c.present)
        each = (situation(self, member).terms("apLimit", numbers.PARTY_AP_LIMIT) for member in party)
        return max(each, key=lambda terms: working(*terms).total, default=[])

    def enemies_in_reach(self, fighter: Fighter) -> tuple[str, ...]:
        return tuple(
            other.name
            for other in map(self.__getitem__, fighter.conditions.in_reach_of)
            if other.active and other.sheet.zone == fighter.sheet.zone and not allied(fighter, other)
        )


def zone_name(zone: int | None) -> str:
    """Everyone begins in zone 0, and the others lie to either side of it."""
    return f"zone {zone}" if zone else "the middle zone"


def plain_ammo_a_shot(weapon: Weapon) -> int:
    return numbers.GATLING_AMMO if weapon.qualities.gatling else 1


def pool_of(fighter: Fighter) -> Pool:
    return Pool.GM if fighter.npc else Pool.PARTY


def kinds_of(melee: bool, sneak: bool) -> tuple[str, ...]:
    """The values of a modifier's `only` that count for such an attack."""
    return ("melee" if melee else "ranged", *(("sneak",) if sneak else ()))
