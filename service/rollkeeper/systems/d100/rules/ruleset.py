"""What the d100 system hands to the table."""

from collections.abc import Iterator

from rollkeeper.rules.commands import health
from rollkeeper.rules.commands.items import ItemUsed
from rollkeeper.rules.commands.turns import EndTurn
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.ruleset import Ruleset, lazy
from rollkeeper.rules.engine.switches import SHARED_V1
from rollkeeper.rules.party.hooks import Handling, Place
from rollkeeper.rules.state.game import allied
from rollkeeper.systems.d100.rules import actions, ammo, armor, attack, care, initiative, movement, splits
from rollkeeper.systems.d100.rules.fight import CombatantView, Fight, Fighter, StateView
from rollkeeper.systems.d100.rules.sheet import Options, Position, Sheet, SplitPreference, WeaponKind
from rollkeeper.systems.d100.rules.switches import Switches
from rollkeeper.systems.d100.rules.vocabulary import VOCABULARY


def candidates(game: Fight, actor: Fighter) -> Iterator[Command]:
    name = actor.name
    if game.split and game.split.name == name:
        yield splits.SplitDamage(actor=name, to_armor=splits.most_to_armor(game, game.split))
        yield splits.SplitDamage(actor=name, to_armor=0)
    for other in game.combatants:
        yield from _helping(actor, other) if allied(actor, other) else _attacking(game, actor, other)
        if step := movement.step_towards(game, actor, other):
            yield movement.Move(actor=name, to=step)
    yield care.Recover(actor=name)
    yield EndTurn(actor=name)
    if game.options.player_splits_damage:
        yield from (splits.PreferSplit(actor=name, preference=preference) for preference in SplitPreference)


def _helping(actor: Fighter, ally: Fighter) -> Iterator[Command]:
    yield care.FirstAid(actor=actor.name, target=ally.name)
    for item in actor.sheet.items:
        yield care.UseItem(actor=actor.name, item=item.name, target=ally.name)


def _attacking(game: Fight, actor: Fighter, enemy: Fighter) -> Iterator[Command]:
    # Off the map a shot must state its distance. The two are taken to be in reach, so offer that.
    stated = game.options.reach if actor.metres_to(enemy) is None else None
    for weapon in actor.sheet.weapons:
        distance = None if weapon.kind is WeaponKind.MELEE else stated
        yield attack.Attack(actor=actor.name, target=enemy.name, weapon=weapon.name, distance=distance)


def _place_of(fighter: Fighter) -> Place:
    return (at.x, at.y) if (at := fighter.sheet.position) else ()


def _require_reach(game: Fight, here: Place, there: Place) -> None:
    if here and there:
        movement.require_reach(
            game, Position(x=here[0], y=here[1]).metres_to(Position(x=there[0], y=there[1]))
        )


def _suffer(play: Play[Fight], name: str, damage: int) -> None:
    """A hazard may strike many at once, so nobody is asked how to split it."""
    if through := armor.strike(play, name, damage):
        health.hurt(play, name, through)


def tidy(play: Play[Fight]) -> None:
    splits.settle_if_no_choice(play)
    actions.end_spent_turn(play)


_PACKAGE = "rollkeeper.systems.d100"

D100 = Ruleset(
    name="d100",
    title="The two-action d100 system",
    prefix="D100",
    package=_PACKAGE,
    listed_at=3,
    shared_switches=SHARED_V1,
    switches=Switches(),
    sheet=Sheet,
    options=Options,
    combatant=Fighter,
    game=Fight,
    combatant_view=CombatantView,
    state_view=StateView,
    blank_sheets=({}, {"speed": 0}),
    stats=("initiative", "attack", "defense", "damage"),
    attack_kinds=("melee", "ranged", "handgun", "shotgun", "rifle"),
    vocabulary=VOCABULARY,
    commands={
        attack.Attack: attack.attack,
        movement.Move: movement.move,
        care.Recover: care.recover,
        care.FirstAid: care.first_aid,
        care.UseItem: care.use_item,
        splits.SplitDamage: splits.split_damage,
        splits.PreferSplit: splits.prefer_split,
        armor.RepairArmor: armor.repair_armor,
        EndTurn: actions.end_turn,
    },
    events=(
        *(initiative.InitiativeRolled, actions.ActionsCounted, movement.Walked, attack.Attacked),
        *(armor.ArmorStruck, armor.ArmorRepaired, care.Recovered, care.Treated, ItemUsed),
        *(splits.SplitAwaited, splits.DamageSplit, splits.SplitPreferred, ammo.AmmoSpent),
    ),
    candidates=candidates,
    start=initiative.start,
    awaited=splits.awaited,
    lapse=splits.lapse,
    place=initiative.place,
    is_over=Fight.is_decided,
    turn_started=actions.refresh,
    fight_ended=splits.answer_for_them,
    tidy=tidy,
    suffer=_suffer,
    handling=Handling(pay=actions.spend, place_of=_place_of, require_reach=_require_reach),
    words=lazy(f"{_PACKAGE}.words"),
    display=lazy(f"{_PACKAGE}.display:DISPLAY"),
    offers=lazy(f"{_PACKAGE}.offers:OFFERS"),
    odds=lazy(f"{_PACKAGE}.odds:ANALYSIS"),
    importer=lazy(f"{_PACKAGE}.importing:DIALECT"),
)
