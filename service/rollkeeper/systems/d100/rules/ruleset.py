"""What the d100 system hands to the engine."""

from rollkeeper.rules.commands import health
from rollkeeper.rules.commands.items import ItemUsed
from rollkeeper.rules.commands.turns import EndTurn
from rollkeeper.rules.engine.bends import Bend
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.ruleset import Ruleset, lazy
from rollkeeper.rules.engine.switches import SHARED_V1
from rollkeeper.rules.party.hooks import Handling, Place
from rollkeeper.systems.d100.rules import actions, ammo, armor, attack, care, initiative, movement, splits
from rollkeeper.systems.d100.rules.fight import CombatantView, Fight, Fighter, StateView
from rollkeeper.systems.d100.rules.sheet import Options, Position, Sheet
from rollkeeper.systems.d100.rules.switches import Switches
from rollkeeper.systems.d100.rules.vocabulary import VOCABULARY


def _place_of(fighter: Fighter) -> Place:
    return (at.x, at.y) if (at := fighter.sheet.position) else ()


def _require_reach(game: Fight, here: Place, there: Place, name: str) -> None:
    if here and there:
        movement.require_reach(
            game, name, Position(x=here[0], y=here[1]).metres_to(Position(x=there[0], y=there[1]))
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
    bends={"repairArmor": Bend.COMBATANT},
    circumstances={"attack": ("distance",)},
    events=(
        *(initiative.InitiativeRolled, actions.ActionsCounted, movement.Walked, attack.Attacked),
        *(armor.ArmorStruck, armor.ArmorRepaired, care.Recovered, care.Treated, ItemUsed),
        *(splits.SplitAwaited, splits.DamageSplit, splits.SplitPreferred, ammo.AmmoSpent),
    ),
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
    odds_of=attack.Attack,
    importer=lazy(f"{_PACKAGE}.importing:DIALECT"),
)
