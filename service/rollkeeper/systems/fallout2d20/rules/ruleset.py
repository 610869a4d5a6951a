"""What Fallout 2d20 hands to the engine."""

from rollkeeper.rules.commands.turns import EndTurn
from rollkeeper.rules.engine.bends import Bend, Harmless
from rollkeeper.rules.engine.ruleset import Ruleset, lazy
from rollkeeper.rules.engine.switches import SHARED_V1
from rollkeeper.rules.party import wearing
from rollkeeper.rules.state.game import Status
from rollkeeper.systems.fallout2d20.rules import overrides, workload
from rollkeeper.systems.fallout2d20.rules.care import first_aid, items, repairs, rest
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.sheet import BLANK_SHEETS, Options, Sheet
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType
from rollkeeper.systems.fallout2d20.rules.checks import asking, paused_tests, points, skill_tests, tasks
from rollkeeper.systems.fallout2d20.rules.combat import (
    attack,
    damage,
    hits,
    injuries,
    pauses,
    persistent,
    targeting,
)
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.party import armor, hazards, levels, luck
from rollkeeper.systems.fallout2d20.rules.party.hooks import HANDLING
from rollkeeper.systems.fallout2d20.rules.perks.vocabulary import VOCABULARY
from rollkeeper.systems.fallout2d20.rules.switches import Switches
from rollkeeper.systems.fallout2d20.rules.turn import actions, movement, rounds, tactics
from rollkeeper.systems.fallout2d20.rules.views import CombatantView, StateView

_PACKAGE = "rollkeeper.systems.fallout2d20"

FALLOUT_2D20 = Ruleset(
    name="fallout2d20",
    title="Fallout 2d20",
    prefix="Fallout",
    package=_PACKAGE,
    listed_at=2,
    shared_switches=SHARED_V1,
    switches=Switches(),
    sheet=Sheet,
    options=Options,
    combatant=Fighter,
    game=Fight,
    combatant_view=CombatantView,
    state_view=StateView,
    blank_sheets=BLANK_SHEETS,
    stats=("defense", "initiative", "difficulty", "damageDice", "dr", "complicationRange"),
    attack_kinds=("melee", "ranged", "sneak", *(kind.value for kind in DamageType)),
    vocabulary=VOCABULARY,
    statuses=tuple(Status),
    commands={
        targeting.Attack: attack.attack,
        pauses.RerollDice: pauses.reroll,
        pauses.RerollLocation: pauses.reroll_location,
        pauses.Resume: pauses.resume,
        tactics.Aim: tactics.aim,
        movement.Move: movement.move,
        items.UseItem: items.use_item,
        tactics.Draw: tactics.draw,
        tactics.Interact: tactics.interact,
        tactics.Defend: tactics.defend,
        first_aid.FirstAid: first_aid.first_aid,
        tactics.Rally: tactics.rally,
        movement.Sprint: tactics.sprint,
        tasks.Assist: tasks.assist,
        tactics.Ready: tactics.ready,
        tasks.CommandNpc: tasks.command_npc,
        tasks.Test: tasks.test,
        persistent.StopPersistent: persistent.stop_persistent,
        tactics.UsePerk: tactics.use_perk,
        tactics.Pass: tactics.pass_action,
        EndTurn: rounds.end_turn,
        rounds.LuckyTiming: rounds.lucky_timing,
        points.LuckOfTheDraw: points.luck_of_the_draw,
        tactics.StandingOrders: tactics.standing_orders,
        points.TakeComplication: points.take_complication,
        rest.Rest: rest.rest,
        rest.Sleep: rest.sleep,
        overrides.Damage: overrides.deal_damage,
        overrides.Heal: overrides.heal,
        hazards.Hazard: hazards.hazard,
        luck.RefillLuck: luck.refill_luck,
        wearing.Equip: wearing.dress,
        wearing.Unequip: wearing.dress,
        armor.RepairArmor: armor.repair_armor,
        armor.NameArmor: armor.name_armor,
        levels.LevelUp: levels.level_up,
        asking.AskTest: asking.ask_test,
        asking.WithdrawTest: asking.withdraw_test,
        asking.TakeTest: asking.take_test,
        overrides.SetAp: overrides.set_ap,
        overrides.SetAmmo: overrides.set_ammo,
        overrides.AddInjury: overrides.add_injury,
        overrides.RemoveInjury: overrides.remove_injury,
        overrides.SetConditions: overrides.set_conditions,
    },
    bends={
        **dict.fromkeys(("setAmmo", "addInjury", "removeInjury", "setConditions"), Bend.COMBATANT),
        # From the GM it needs no XP.
        "levelUp": Bend.COMBATANT,
        **dict.fromkeys(
            ("setAp", "takeComplication", "refillLuck", "repairArmor", "nameArmor"), Bend.SUPPLIES
        ),
        **dict.fromkeys(("rest", "sleep"), Harmless("No fight allows it. What is typed into it is counted.")),
        "askTest": Harmless("The players roll it, in plain sight. What is typed into it is counted."),
        "withdrawTest": Harmless("It voids no roll."),
    },
    circumstances={
        "start": ("initiator",),
        "attack": ("sneak", "oneHanded"),
        "move": ("cover",),
        "sprint": ("cover",),
        "test": ("difficulty", "attribute", "opponent", "helpers", "complicationRange", "bySight", "free"),
        "askTest": ("difficulty", "attribute", "complicationRange"),
        "assist": ("skill", "attribute"),
        "stopPersistent": ("skill", "attribute"),
        "rest": ("amount",),
        "sleep": ("difficulty",),
    },
    events=(
        *(rounds.InitiativeCounted, rounds.ActionsRenewed, rounds.StunWaned, rounds.ConditionsCleared),
        *(points.PoolsSet, points.ApSpent, points.ApGained, points.LuckSpent, actions.ActionTaken),
        *(skill_tests.Tested, skill_tests.Complicated, tasks.AssistOffered),
        *(movement.Moved, movement.FellProne, movement.StoodUp, movement.ReachChanged),
        *(tactics.WeaponDrawn, tactics.Interacted, tactics.Defended, tactics.Readied, tactics.OrdersGiven),
        *(attack.Attacked, attack.ReconChanged, attack.AttackPaused, pauses.PauseEnded),
        *(damage.DamageRolled, damage.Struck, damage.RadiationChanged),
        *(pauses.LocationRerolled, damage.PieceStruck, repairs.PieceMended),
        *(hits.AmmoChanged, hits.CoverBroken, hits.ArmorBroken),
        *(persistent.PersistentBegan, persistent.PersistentWaned, persistent.PersistentStopped),
        *(injuries.Injured, injuries.InjuryTreated, injuries.InjuryStrained, injuries.InjuryCleared),
        *(injuries.WeaponDropped, injuries.Stunned, items.ItemUsed, overrides.ConditionsSet),
        *(hazards.HazardRolled, luck.LuckRefilled, levels.LevelGained),
        *(wearing.Dressed, armor.DrRestored, armor.ArmorNamed, asking.TestAsked, rest.RestMissed),
        *(paused_tests.TestPaused, paused_tests.TestRerolled, paused_tests.TestSettled),
    ),
    start=rounds.start,
    awaited=rounds.awaited,
    asked=asking.yet_to_answer,
    lapse=rounds.lapse,
    place=rounds.place,
    turn_started=rounds.turn_started,
    turn_resumed=rounds.cling_to_life,
    turn_ending=rounds.turn_ending,
    fight_ended=rounds.fight_ended,
    night_began=rounds.night_began,
    tidy=rounds.tidy,
    at_rest=rounds.at_rest,
    workload=workload.of_turns,
    handling=HANDLING,
    words=lazy(f"{_PACKAGE}.words"),
    display=lazy(f"{_PACKAGE}.display:DISPLAY"),
    offers=lazy(f"{_PACKAGE}.offers:OFFERS"),
    odds=lazy(f"{_PACKAGE}.odds:ANALYSIS"),
    odds_of=targeting.Attack,
    importer=lazy(f"{_PACKAGE}.importing:DIALECT"),
)
