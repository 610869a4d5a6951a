"""Skirmish: roll a d20 against armor class. Rollkeeper finds `VERSIONS` by this package's entry point."""

from rollkeeper import kit
from skirmish import rules, words  # noqa: F401  (importing `words` registers them)
from skirmish.fighter import Fighter

_AT_AN_ENEMY = {"target": kit.Ask(among=kit.enemies)}

V1 = kit.system(
    name="skirmish",
    title="Skirmish",
    combatant=Fighter,
    stats=("toHit", "armorClass"),
    start=rules.roll_initiative,
    commands={rules.Attack: rules.attack, rules.Trip: rules.trip},
    events=(rules.InitiativeRolled, rules.Attacked, rules.Tripped),
    offers={
        rules.Attack: kit.Offer(group=kit.Group.ATTACK, primary=True, asks=_AT_AN_ENEMY),
        rules.Trip: kit.Offer(group=kit.Group.ATTACK, asks=_AT_AN_ENEMY),
    },
)

VERSIONS = (V1,)
