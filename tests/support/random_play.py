"""Seeded commands, legal and illegal, for an encounter of any system."""

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.choices import check
from rollkeeper.rules.party.things import carried
from rollkeeper.rules.state.game import Phase
from rollkeeper.rules.state.register import Seat
from rollkeeper.views.offers.choices import worth_trying
from tests.support.fallout2d20_play import random_apparel


def candidates(encounter, name):
    """What the offers suggest for a combatant, whether the rules allow it or not."""
    actor = encounter.game.find(name, "actor")
    return worth_trying(encounter, Seat(id=0, name="", combatants=(actor.name,)), actor, None)


def one_of(commands, chance):
    """Attacks are many, and should be. Skill tests are many too, and should not crowd out the rest."""
    test = [command for command in commands if command.key == "test"][:1]
    return chance.choice([command for command in commands if command.key != "test"] + test)


def allowed(encounter, name, seat):
    for command in candidates(encounter, name):
        try:
            check(encounter, command, seat)
        except Refusal:
            continue
        yield command


def between_fights(encounter, chance, someone):
    """What version 3 added for a party's things and its time between fights."""
    name, other = someone.name, chance.choice(encounter.game.combatants).name
    anyone, goods = chance.choice([name, "party"]), [chance.choice(list(carried(someone))).name]
    rows = [{"result": "Dust"}, {"thing": "caps", "count": "2d6", "weight": 2}, {"table": "Loot"}]
    commands = [
        {"say": {"text": "The wind rises.", "secret": chance.random() < 0.3}},
        {
            "rollOn": {
                "table": "Loot",
                "tables": [{"name": "Loot", "rows": rows}],
                "secret": chance.random() < 0.3,
            }
        },
        {"grant": {"target": anyone, "item": "caps", "count": "3d6-5"}},
        {"grant": {"target": anyone, "found": "caps"}},
        {"trade": {"target": name, "with": other, "sells": goods, "earns": chance.randint(0, 1)}},
        {"awardXp": {"name": anyone, "amount": 400}},
        {"addEffect": {"target": name, "name": "Flu", "untilCured": True}},
        {"cure": {"target": name, "name": "Flu"}},
        {"start": {chance.choice(["with", "without"]): [name]}},
        {"bringIn": {"name": name}},
        {"newNight": {}},
    ]
    if encounter.ruleset.name == "fallout2d20":
        commands += [
            {"grant": {"target": name, "apparel": [random_apparel(chance)]}},
            {"askTest": {"skill": "sneak", "difficulty": chance.randint(0, 3)}},
            {"test": {"actor": name, "skill": "repair", "pause": True, "free": True}},
            {"sleep": {"actor": "party"}},
            {"levelUp": {"actor": name, "skill": "repair", "perk": "Toughness"}},
            {"hazard": {"dice": 2, "type": "physical", "targets": [name]}},
            {"refillLuck": {"name": anyone}},
            {"repairArmor": {"target": name}},
            {"nameArmor": {"target": name, "name": "Rags"}},
        ]
        for piece in someone.sheet.apparel[:3]:
            commands += [{"unequip" if piece.worn else "equip": {"actor": name, "item": piece.name}}] * 2
    return chance.choice(commands)


def random_command(encounter, chance, sheets):
    """`chance` is a `random.Random`, and `sheets` are combatants that may join."""
    game, table = encounter.game, encounter.register
    if game.phase is Phase.FIGHTING and chance.random() < 0.6:
        actor = chance.choice(encounter.ruleset.awaited(game))
        if legal := list(allowed(encounter, actor, None)):
            return one_of(legal, chance)
    someone = chance.choice(game.combatants)
    if chance.random() < 0.3 and (attempts := list(candidates(encounter, someone.name))):
        return one_of(attempts, chance)
    name, reason = someone.name, "Because."
    newcomer = chance.choice(sheets) | {"name": f"Stray {table.seq}", "npc": True}
    until = {chance.choice(["turnEndOf", "turnStartOf"]): chance.choice(game.combatants).name}
    modifier = {
        "stat": chance.choice(encounter.ruleset.stats),
        "value": chance.randint(-2, 2),
        "source": "Chem",
    }
    entry = chance.randint(1, table.seq + 1)
    dispute = table.disputes[0].seq if table.disputes else entry
    if encounter.ruleset.has("between_fights") and chance.random() < 0.2:
        return catalogue(encounter.ruleset).read_command(between_fights(encounter, chance, someone))
    sent = chance.choice(
        [
            *[{"start": {}}, {"undo": {}}, {"endTurn": {"actor": name}}] * 3,
            {"start": {"initiator": name}},
            {"end": {"reason": reason}} if chance.random() < 0.2 else {"skip": {}},
            {"remove": {"name": name}} if chance.random() < 0.3 else {"skip": {}},
            {"join": newcomer | {"hidden": chance.random() < 0.4, "hiddenSheet": chance.random() < 0.4}},
            {"roll": {"notation": "2d6!+1", "secret": chance.random() < 0.3}},
            {"reveal": chance.choice([{"all": True}, {"name": name}, {"entry": entry}])},
            {"reveal": {"entry": table.secrets[0].seq if table.secrets else entry}},
            {"addEffect": {"target": name, "name": "Buzz", "modifiers": [modifier], "until": until}},
            {"endEffect": {"target": name, "name": "Buzz", "reason": reason}},
            {"damage": {"target": name, "amount": chance.randint(1, 30), "reason": reason}},
            {"heal": {"target": name, "amount": chance.randint(1, 30), "reason": reason}},
            {"correct": {"name": name, "hp": chance.randint(0, 12), "reason": reason, "corrects": entry}},
            {
                "correct": {
                    "name": name,
                    "status": chance.choice(encounter.ruleset.statuses),
                    "reason": reason,
                }
            },
            {"reorder": {"order": chance.sample(game.order, len(game.order)), "reason": reason}},
            {"reorder": {"turn": name, "reason": reason}},
            {"markAway": {"name": name, "away": chance.random() < 0.4}},
            {"changeOptions": {"options": {"turnSeconds": chance.choice([0, 60])}, "reason": reason}},
            chance.choice([{"pauseClock": {}}, {"resumeClock": {}}, {"extendTurn": {"seconds": 5}}]),
            {"dispute": {"entry": entry, "note": reason}},
            {"uphold": {"dispute": dispute, "note": reason, "undo": chance.random() < 0.5}},
        ]
    )
    return catalogue(encounter.ruleset).read_command(sent)
