"""The rule behind each of Fallout 2d20's events, for someone who disputes it.

A rule is chosen only by what its event shows, so it tells a reader nothing that the event does not.
"""

from collections.abc import Iterable

from rollkeeper.rules.dice import combat
from rollkeeper.rules.perks.triggers import Triggered
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.care import items, repairs
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Part, part_of
from rollkeeper.systems.fallout2d20.rules.character.fighter import StunCause
from rollkeeper.systems.fallout2d20.rules.character.sheet import ItemKind
from rollkeeper.systems.fallout2d20.rules.checks import points
from rollkeeper.systems.fallout2d20.rules.checks.points import ApSource, ApUse, LuckUse
from rollkeeper.systems.fallout2d20.rules.checks.rolls import RerollSource, SkillTest
from rollkeeper.systems.fallout2d20.rules.checks.skill_tests import Complicated, Purpose, Tested
from rollkeeper.systems.fallout2d20.rules.combat import attack, damage, hits, injuries, pauses, persistent
from rollkeeper.systems.fallout2d20.rules.combat.damage import Harm
from rollkeeper.systems.fallout2d20.rules.combat.injuries import InjuryCause
from rollkeeper.systems.fallout2d20.rules.turn import actions, rounds
from rollkeeper.views.words.sentence import rule_of


def _series(values: Iterable[int], word: str) -> str:
    *most, last = map(str, values)
    return f"{', '.join(most)} {word} {last}"


_TEST = (
    "Each d20 at or under attribute + skill is a success, and a 1, or a die within a tagged skill's rank, "
    f"is {numbers.CRITICAL_SUCCESS}. A test needs as many successes as its difficulty."
)
_PAYING = "A perk with a cost counts only when it is chosen, and is paid for only if it takes effect."
_HELP = "A helper's die counts only if the leader has a success."
_REROLLS = {
    RerollSource.AIM: "Aim re-rolls one d20 of the turn's first attack.",
    RerollSource.RECON: "A Recon mark lets the next ally to attack re-roll one d20.",
    RerollSource.PERK: "A free re-roll takes the highest d20 that failed, unless the attack is paused.",
    RerollSource.LUCK: "A Luck point re-rolls one d20, and no die is re-rolled twice.",
}
_PURPOSES = {
    Purpose.TEST: "",
    Purpose.OPPOSE: "An opponent's successes are the difficulty, and the winner gains the margin as AP.",
    Purpose.DEFEND: (
        f"Defend is AGI + Athletics against one's own Defense, for +{numbers.DEFEND} until one's next turn."
    ),
    Purpose.FIRST_AID: (
        f"First Aid is INT + Medicine against the patient's injuries: {numbers.AID_ON_ONESELF} harder on "
        f"oneself, and on a robot Repair at {numbers.AID_ON_A_ROBOT} harder. It heals the skill's rank, "
        f"treats one injury, or stabilises at {numbers.STABILISED_HP} HP."
    ),
    Purpose.RALLY: f"A rally is END + Survival at difficulty {numbers.RALLY_DIFFICULTY}, for the AP.",
    Purpose.STOP_PERSISTENT: "Stopping Persistent damage is as hard as the Effects that began it.",
    Purpose.DYING: (
        "As their turn starts, the dying test END + Survival against all their injuries, and die if it fails."
    ),
    Purpose.SLEEP: "After sleep, END + Survival against how hard the day was clears an injury.",
}
# By the code of their term in an attack's difficulty.
_CIRCUMSTANCES = {
    "blast": f"A Blast is at difficulty {numbers.BLAST_DIFFICULTY}, whatever the Defense.",
    "parry": f"A parry adds {numbers.PARRY} against melee.",
    "calledShot": f"Calling a location adds {numbers.CALLED_SHOT}.",
    "range": f"Each band between the weapon's range and the target's adds {numbers.A_RANGE_BAND}.",
    "sneak": f"A sneak attack takes {-numbers.SNEAKING} off.",
    "prone": (
        f"A prone target is {-numbers.PRONE_NEARBY} easier from the same zone, "
        f"and {numbers.PRONE_FURTHER} harder from further."
    ),
    "oneHanded": f"A Two-Handed weapon in one hand adds {numbers.ONE_HANDED}.",
    "enemyInReach": (
        f"An enemy in reach adds {numbers.ENEMY_IN_REACH}, "
        "except to melee and to a Close Quarters weapon's attack."
    ),
    "headInjury": f"An untreated head injury adds {numbers.HEAD_INJURY} to whatever needs sight.",
    "secondAction": f"A major action bought with AP adds {numbers.SECOND_ACTION}.",
}
_HARMS = {
    Harm.SPREAD: "Spread is one more hit for each Effect, at a random location, for half the total.",
    Harm.BURST: "Burst hits one more enemy in the zone for each Effect, for the same total and a shot each.",
    Harm.ARC: "Arc hits another enemy in the zone for each Effect, for half the total, rounded up.",
    Harm.BLAST: "A Blast hits everyone in the zone, and on a miss rolls half its dice with no Effects.",
    Harm.RADIOACTIVE: "Radioactive deals its Effects as radiation, after the hit and at its location.",
}
_PERSISTENT = (
    "Persistent rolls the weapon's own dice again as each of the target's turns ends, once for each Effect, "
    "against the same location's DR and no cover."
)
_IMMUNITY = (
    f"The immune take nothing, and a ghoul heals one HP for every {numbers.RADIATION_A_GHOULS_HP} radiation."
)
_INJURY_CAUSES = {
    InjuryCause.CRITICAL: (
        f"{numbers.CRITICAL_AT} damage in one hit after DR, or {numbers.CRITICAL_AT_IF_BIG} on a Big "
        "creature, injures that location."
    ),
    InjuryCause.DROPPED: "Dropping to 0 HP is an injury, besides any critical's.",
    InjuryCause.DYING: "Each damaging hit on the dying is one more injury.",
    InjuryCause.GM: "",
    InjuryCause.PERK: "",
}
_PENALTIES = {
    Part.HEAD: "Until treated, a head injury takes the next turn's normal actions and hinders sight.",
    Part.TORSO: "Until treated, a torso injury bleeds as each later turn ends.",
    Part.ARM: "An injured arm drops what it held, and is useless until treated.",
    Part.LEG: "A leg injury knocks prone and, until treated, forbids a sprint and makes a move major.",
}
_AP_USES = {
    ApUse.D20S: (
        f"{_series(range(1, len(numbers.D20_COSTS)), 'or')} more d20s "
        f"cost {_series(numbers.D20_COSTS[1:], 'or')} AP."
    ),
    ApUse.MINOR_ACTION: f"A minor action beyond the normal one costs {numbers.AP_FOR_A_MINOR_ACTION} AP.",
    ApUse.MAJOR_ACTION: f"A major action beyond the normal one costs {numbers.AP_FOR_A_MAJOR_ACTION} AP.",
    ApUse.DAMAGE: (
        f"Up to {numbers.MOST_AP_ON_DAMAGE} AP add a combat die each "
        "to a melee, thrown or aimed Accurate hit."
    ),
    ApUse.DEFENSE: (
        f"A point more of Defense costs {numbers.AP_FOR_MORE_DEFENSE} AP after Defend, "
        f"or {numbers.AP_TO_PARRY} AP as a parry."
    ),
    ApUse.HEALING: (
        f"With First Aid each AP heals {numbers.HP_AN_AP} HP, "
        f"or {numbers.HP_AN_AP_WITH_A_STIMPAK} with a stimpak."
    ),
    ApUse.WAKING: f"With First Aid, {numbers.AP_TO_WAKE} AP wakes a patient who is down.",
    ApUse.PERK: _PAYING,
    ApUse.RECOVERY: f"After sleep, each {numbers.AP_FOR_AN_INJURY} AP clear one more injury.",
}
_AP_SOURCES = {
    ApSource.SUCCESSES: (
        f"Spare successes are AP. The party saves at most {numbers.PARTY_AP_LIMIT}, and the GM any number."
    ),
    ApSource.PERK: "",
    ApSource.D20S: "Players short of AP may pay for d20s by giving the GM what they lack.",
    ApSource.COMPLICATION: (
        f"The GM may take {numbers.AP_FOR_A_COMPLICATION} AP for a player character's complication."
    ),
}
_LUCK_USES = {
    LuckUse.LUCKY_TIMING: "takes this round's turn now, if the current combatant has yet to act",
    LuckUse.STACKED_DECK: "puts LCK in place of a test's attribute",
    LuckUse.MISS_FORTUNE: f"re-rolls one d20 or up to {numbers.COMBAT_DICE_A_REROLL} combat dice",
    LuckUse.PERK: "pays for a perk, if that takes effect",
    LuckUse.LUCK_OF_THE_DRAW: "adds a detail to the scene",
}


def _joined(*rules: str) -> str:
    return " ".join(dict.fromkeys(filter(None, rules)))


def _of_test(test: SkillTest, purpose: str) -> str:
    return _joined(
        _TEST,
        purpose,
        *(_CIRCUMSTANCES.get(term.code, "") for term in test.difficulty.terms),
        _HELP if test.helpers else "",
        *(_REROLLS[reroll.allowed_by] for reroll in test.rerolls),
    )


@rule_of.register
def _(e: Tested) -> str:
    return _of_test(e.skill_test, _PURPOSES[e.test_purpose])


@rule_of.register
def _(e: attack.Attacked) -> str:
    return _of_test(e.skill_test, "An attack's difficulty starts from the target's Defense.")


@rule_of.register
def _(e: Complicated) -> str:
    return _joined(
        "A 20 is a complication, as are the faces of a widened range. It cancels no success.",
        "A Reliable weapon ignores its first of a fight." if e.ignored_by else "",
    )


@rule_of.register
def _(e: damage.DamageRolled) -> str:
    faces = range(1, combat.SIDES + 1)
    dice = (
        f"A combat die's faces {faces[0]} to {faces[-1]} "
        f"are worth {_series(map(combat.value_of, faces), 'and')}, "
        f"and a {_series(filter(combat.is_effect, faces), 'or')} is also an Effect."
    )
    if e.harm is Harm.BLEEDING:
        return (
            f"An untreated torso injury deals {numbers.BLEEDING_DICE} combat dice, past any DR, "
            f"as a turn ends. {dice}"
        )
    vicious = "Vicious, which a sneak attack gains, adds the Effects to it." if e.combat_roll.vicious else ""
    return _joined(dice, vicious)


@rule_of.register
def _(e: damage.Struck) -> str | None:
    codes = {term.code for term in e.dr.terms} if e.dr else set()
    met = "the DR of its type at its location" if e.hit_location else "the lowest DR of its type on the body"
    rules = (
        _PERSISTENT if e.harm is Harm.PERSISTENT else _HARMS.get(e.harm, ""),
        f"Damage loses {met}, and mixed damage the lowest of its types'." if e.dr else "",
        "Cover's dice add to physical and energy DR, except in melee." if "cover" in codes else "",
        "Piercing ignores its rating in DR and cover for each Effect." if "piercing" in codes else "",
        _IMMUNITY if e.immune else "",
    )
    return _joined(*rules) or None


@rule_of.register
def _(e: repairs.PieceMended) -> str:
    amount = items.STIMPAK_HP[ItemKind.REPAIR_KIT]
    return f"A repair kit gives one piece of power armor {amount} HP, up to what it had when it was whole."


@rule_of.register
def _(e: damage.PieceStruck) -> str:
    return (
        "A piece of power armor takes what passes its DR. It is damaged at 0 HP, "
        f"or by {numbers.CRITICAL_AT} or more in a single hit."
    )


@rule_of.register
def _(e: Triggered | pauses.LocationRerolled) -> str:
    return "A perk does what its rules say, which the ledger holds with the sheet. It sets off no other."


@rule_of.register
def _(e: damage.RadiationChanged) -> str:
    return "Radiation lowers maximum HP, and HP only as far as that. Lifting it heals no HP."


@rule_of.register
def _(e: hits.AmmoChanged) -> str | None:
    if e.ammo_spent is None:
        return None
    return (
        "A shot uses its ammo, hit or miss. Extra shots, up to the fire rate, are spent only on a hit and "
        f"add a die each. A Gatling uses {numbers.GATLING_AMMO} at a time, and each extra burst adds "
        f"{numbers.GATLING_DICE} dice."
    )


@rule_of.register
def _(e: hits.CoverBroken | hits.ArmorBroken) -> str:
    return "After the hit, Breaking takes a die of cover for each Effect or, if none counted, a point of DR."


@rule_of.register
def _(e: persistent.PersistentBegan) -> str:
    return _PERSISTENT


@rule_of.register
def _(e: injuries.Injured) -> str:
    what = "Any injury kills a Little creature." if e.fatal else _PENALTIES[part_of(e.injury.location)]
    return _joined(_INJURY_CAUSES[e.injury_cause], what)


@rule_of.register
def _(e: injuries.InjuryTreated) -> str:
    return "A treated injury has no penalty, but still counts against First Aid and against the dying."


@rule_of.register
def _(e: injuries.InjuryStrained) -> str:
    return "Damage to a treated injury rolls one combat die, and an Effect reopens it."


@rule_of.register
def _(e: injuries.Stunned) -> str:
    why = "A Stun weapon's Effect" if e.stun_cause is StunCause.WEAPON else "A head injury"
    return f"{why} leaves the next turn only the actions that AP buy, at their usual cost."


@rule_of.register
def _(e: items.ItemUsed) -> str:
    heals, lifts = items.STIMPAK_HP, items.RADIATION_LIFTED
    return (
        f"An item is used up on oneself or someone in the zone. A stimpak heals {heals[ItemKind.STIMPAK]} HP "
        f"(diluted {heals[ItemKind.DILUTED_STIMPAK]}, super {heals[ItemKind.SUPER_STIMPAK]}) or treats an "
        f"injury, and stabilises and wakes. RadAway lifts {lifts[ItemKind.RAD_AWAY]} radiation "
        f"(diluted {lifts[ItemKind.DILUTED_RAD_AWAY]})."
    )


@rule_of.register
def _(e: points.ApSpent) -> str:
    return _AP_USES[e.ap_use]


@rule_of.register
def _(e: points.ApGained) -> str:
    return _AP_SOURCES[e.ap_source]


@rule_of.register
def _(e: points.LuckSpent) -> str:
    return f"A Luck point {_LUCK_USES[e.luck_use]}."


@rule_of.register
def _(e: actions.ActionTaken) -> str:
    if e.triggered_by:
        return "A readied action is taken once, in another's turn, and lapses at its owner's next."
    return "A turn is one minor and one major action, with one movement. AP can buy one more of each."


@rule_of.register
def _(e: rounds.InitiativeCounted) -> str:
    return (
        "Initiative is PER + AGI, or Body + Mind, and is not rolled. "
        "Ties go to player characters, then to the listed order."
    )
