"""What Nukaloha hands to the engine."""

from rollkeeper.rules.commands import turns
from rollkeeper.rules.commands.items import ItemUsed
from rollkeeper.rules.commands.turns import EndTurn
from rollkeeper.rules.engine.bends import Bend
from rollkeeper.rules.engine.ruleset import Ruleset, lazy
from rollkeeper.rules.engine.switches import SHARED_V1
from rollkeeper.rules.party.hooks import Handling
from rollkeeper.rules.perks import triggers
from rollkeeper.systems.nukaloha.rules import attack, items, posts, spoils
from rollkeeper.systems.nukaloha.rules.fight import CombatantView, Fight, Fighter, StateView
from rollkeeper.systems.nukaloha.rules.sheet import Options, Sheet
from rollkeeper.systems.nukaloha.rules.vocabulary import VOCABULARY

_PACKAGE = "rollkeeper.systems.nukaloha"

NUKALOHA = Ruleset(
    name="nukaloha",
    title="Fallout: Nukaloha",
    prefix="Nukaloha",
    package=_PACKAGE,
    listed_at=1,
    shared_switches=SHARED_V1,
    sheet=Sheet,
    options=Options,
    combatant=Fighter,
    game=Fight,
    combatant_view=CombatantView,
    state_view=StateView,
    blank_sheets=({}, {"items": [{"name": "Something"}]}),
    stats=("toHit", "damage", "critThreshold", "critDamage", "toDodge", "detection"),
    attack_kinds=("melee", "ranged", "sneak"),
    vocabulary=VOCABULARY,
    commands={
        attack.Attack: attack.attack,
        attack.ApproveSneak: attack.approve_sneak,
        items.UseItem: items.use_item,
        posts.Pass: posts.pass_turn,
        EndTurn: posts.pass_turn,
        spoils.AwardXp: spoils.award_xp,
        spoils.Loot: spoils.loot,
    },
    bends={"approveSneak": Bend.CIRCUMSTANCE},
    circumstances={"start": ("initiator",), "attack": ("sneak",)},
    events=(
        *(posts.PostingOpened, posts.Passed, attack.SneakApproved, attack.Attacked),
        *(ItemUsed, spoils.XpEarned, spoils.Looted),
    ),
    start=posts.start,
    awaited=posts.awaited,
    lapse=posts.lapse,
    place=posts.place,
    turn_started=triggers.turn_started,
    handling=Handling(pay=posts.take_turn, done=turns.finish_turn),
    reward=spoils.share_xp,
    words=lazy(f"{_PACKAGE}.words"),
    display=lazy(f"{_PACKAGE}.display:DISPLAY"),
    offers=lazy(f"{_PACKAGE}.offers:OFFERS"),
    odds=lazy(f"{_PACKAGE}.odds:ANALYSIS"),
    odds_of=attack.Attack,
    importer=lazy(f"{_PACKAGE}.importing:DIALECT"),
)
