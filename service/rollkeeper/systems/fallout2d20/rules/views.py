"""How a Fallout 2d20 fight is shown."""

from typing import Annotated

from rollkeeper.base.model import Model, Text
from rollkeeper.rules.engine.switches import ADDED
from rollkeeper.rules.perks.peeking import peeking_rules
from rollkeeper.rules.secrecy import views
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location, location_at
from rollkeeper.systems.fallout2d20.rules.character.fighter import AskedTest, Fighter, OpenTest
from rollkeeper.systems.fallout2d20.rules.character.sheet import Injury, Options, Sheet
from rollkeeper.systems.fallout2d20.rules.fight import ActionPoints, Attempt, Fight


class WeaponStatus(Model):
    """A weapon as it stands."""

    name: str
    """What it is called."""
    ammo: int | None = None
    """The shots left, if they are counted."""
    stowed: bool
    """Whether it needs a `draw`."""


class TurnView(Model):
    """What a combatant has done in their current or latest turn, and what they hold ready."""

    minor_actions: int
    """The minor actions taken."""
    major_actions: int
    """The major actions taken."""
    moved: bool
    """Whether they have moved."""
    aimed: bool
    """Whether they have aimed and not yet attacked."""
    defending: int
    """What Defend adds to their Defense."""
    trigger: str | None = None
    """What their readied action waits for."""
    assisting: str | None = None
    """Whose next test they assist."""


class PausedTest(Model):
    """The dice of a paused test. An opposed one has no numbers, which could tell of a hidden sheet."""

    label: Text | None = None
    """What it is for."""
    passed: bool
    """Whether it succeeds, as the dice stand."""
    faces: tuple[int, ...]
    """The d20s, which `reroll` counts from 1."""
    rerolled: tuple[int, ...]
    """The places of those already re-rolled."""
    worth: tuple[int, ...] | None = None
    """The successes that each d20 is."""
    target_number: int | None = None
    """The highest face that is a success."""
    successes_needed: int | None = None
    """Its difficulty."""

    @classmethod
    def of(cls, opened: OpenTest) -> "PausedTest":
        test, hand = opened.test, opened.test.leader
        rerolled = tuple(reroll.die for reroll in test.rerolls)
        shown = cls(label=opened.label, passed=test.passed, faces=hand.faces, rerolled=rerolled)
        if opened.against:
            return shown
        worth = tuple(map(hand.worth, hand.faces))
        return shown.but(
            worth=worth, target_number=hand.target_number.total, successes_needed=test.difficulty.total
        )


class CombatantView(views.CombatantView):
    """Someone in a Fallout 2d20 encounter."""

    in_plain_sight = ("zone", "cover", "prone", "stunned", "in_reach_of", "attack_paused")

    sheet: Sheet | None = None
    """Its sheet as it stands."""
    initiative: int | None = None
    """Its initiative."""
    defense: int | None = None
    """Its Defense now."""
    radiation: int | None = None
    """The radiation that it carries, which is already off `maxHp`."""
    luck_points: int | None = None
    """The Luck points that it has left."""
    most_luck: int | None = None
    """The Luck points that it has when they are all there."""
    attack_paused: bool | None = None
    """Whether its attack waits for `reroll` or `resume`."""
    injuries: tuple[Injury, ...] | None = None
    """Its injuries, oldest first."""
    weapons: tuple[WeaponStatus, ...] | None = None
    """Its weapons, besides Unarmed."""
    zone: int | None = None
    """Where it is."""
    cover: int | None = None
    """The combat dice of its cover."""
    prone: bool | None = None
    """Whether it is on the ground."""
    stunned: bool | None = None
    """Whether it lacks the normal actions of its current or next turn."""
    in_reach_of: tuple[str, ...] | None = None
    """The enemies in its reach."""
    persistent_turns: tuple[int, ...] | None = None
    """The turns left of each Persistent damage on it, oldest first."""
    marked_by: str | None = None
    """Whose Recon weapon has marked it."""
    this_turn: TurnView | None = None
    """What it has done in its current or latest turn."""
    parries: bool | None = None
    """Whether it has a standing order to parry."""
    luck_when_dying: bool | None = None
    """Whether it has a standing order to spend Luck against death."""
    paused_test: Annotated[PausedTest | None, ADDED] = None
    """Its test that waits for `reroll` or `resume`."""
    asked_test: Annotated[AskedTest | None, ADDED] = None
    """The test that the GM has asked of it."""

    @classmethod
    def details(cls, game: Fight, combatant: Fighter) -> dict[str, object]:
        sheet, turn, conditions = combatant.sheet, combatant.turn, combatant.conditions
        return {
            "sheet": sheet,
            "initiative": game.initiative_of(combatant).total,
            "defense": max(0, sum(term.value for term in game.defense_of(combatant))),
            "radiation": sheet.radiation,
            "luck_points": combatant.luck_points,
            "most_luck": combatant.most_luck,
            "attack_paused": game.paused is not None and game.paused.actor == combatant.name,
            "injuries": sheet.injuries,
            "weapons": tuple(WeaponStatus(name=w.name, ammo=w.ammo, stowed=w.stowed) for w in sheet.weapons),
            "zone": sheet.zone,
            "cover": sheet.cover,
            "prone": sheet.prone,
            "stunned": combatant.stunned or combatant.stunned_again,
            "in_reach_of": game.enemies_in_reach(combatant),
            "persistent_turns": tuple(each.turns_left for each in conditions.persistent),
            "marked_by": conditions.marked_by,
            "this_turn": TurnView(
                minor_actions=turn.minors,
                major_actions=turn.majors,
                moved=turn.moved,
                aimed=turn.aimed and not turn.attacked,
                defending=turn.defending,
                trigger=turn.trigger,
                assisting=turn.pledge.leader if turn.pledge else None,
            ),
            "parries": combatant.parries,
            "luck_when_dying": combatant.luck_when_dying,
            "paused_test": combatant.open_test and PausedTest.of(combatant.open_test),
            "asked_test": conditions.asked,
        }


class PausedAttack(Model):
    """The dice of a paused attack. It holds nothing of the target's, whose sheet may be hidden."""

    actor: str
    """The attacker, who answers with `reroll` or `resume`."""
    after_damage: bool
    """Whether the damage has been rolled, or only the test."""
    hit: bool
    """Whether it hits, as the dice stand."""
    faces: tuple[int, ...]
    """The dice that `reroll` counts from 1: the d20s or, after the damage, the combat dice."""
    rerolled: tuple[int, ...]
    """The places of those already re-rolled."""
    free_rerolls: int
    """The re-rolls that Aim and Recon still give. Any other costs a Luck point."""

    location_die: int | None = None
    """After the damage: the d20 for the hit location, unless that was called."""
    target_number: Annotated[int | None, ADDED] = None
    """The highest face that is a success. Null if the attacker has a perk that asks about a foe."""
    worth: Annotated[tuple[int, ...] | None, ADDED] = None
    """The successes that each d20 is. It is null whenever `targetNumber` is."""

    @classmethod
    def of(cls, game: Fight, attempt: Attempt) -> "PausedAttack":
        damage, test = attempt.damage, attempt.test
        peeks = any(peeking_rules(game, game[attempt.actor]))
        return cls(
            target_number=None if peeks else test.leader.target_number.total,
            worth=None if peeks else tuple(map(test.leader.worth, test.leader.faces)),
            actor=attempt.actor,
            after_damage=damage is not None,
            hit=test.passed,
            faces=(damage or test.leader).faces,
            rerolled=tuple(reroll.die for reroll in (damage or test).rerolls),
            free_rerolls=len(
                attempt.damage_rerolls if damage else (*attempt.free_rerolls, *test.perk_rerolls)
            ),
            location_die=attempt.location_die,
        )


class PausedTarget(Model):
    """What the dice of a paused attack come to, given its target's sheet."""

    actor: str
    """The attacker."""
    target: str
    """The target."""
    target_number: int
    """The highest face that is a success."""
    worth: tuple[int, ...]
    """The successes that each d20 is."""
    successes_needed: int
    """The difficulty."""
    location: Location | None
    """Where it lands, once that has been called or rolled."""

    @classmethod
    def of(cls, game: Fight, attempt: Attempt) -> "PausedTarget":
        hand, die = attempt.test.leader, attempt.location_die
        return cls(
            actor=attempt.actor,
            target=attempt.target,
            target_number=hand.target_number.total,
            worth=tuple(map(hand.worth, hand.faces)),
            successes_needed=attempt.test.difficulty.total,
            location=location_at(game[attempt.target].sheet.anatomy, die) if die else attempt.called,
        )


class StateView(views.StateView):
    """A Fallout 2d20 encounter as it stands."""

    combatants: tuple[CombatantView, ...]
    """Everyone in sight, in the order in which they joined."""
    options: Options
    """The house rules."""
    ap: ActionPoints
    """The two pools of Action Points."""
    complications: int
    """The player characters' complications for which the GM has not taken AP."""
    paused_attack: PausedAttack | None = None
    """The attack that awaits an answer, unless the attacker's sheet is hidden."""
    paused_target: Annotated[PausedTarget | None, ADDED] = None
    """More about that attack, unless either sheet is hidden."""

    @classmethod
    def details(cls, game: Fight) -> dict[str, object]:
        return {
            "options": game.options,
            "ap": game.ap,
            "complications": game.complications,
            "paused_attack": PausedAttack.of(game, game.paused) if game.paused else None,
            "paused_target": PausedTarget.of(game, game.paused) if game.paused else None,
        }
