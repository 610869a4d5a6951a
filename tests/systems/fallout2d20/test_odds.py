from random import Random

import pytest

from rollkeeper.systems.fallout2d20.rules.character.sheet import Origin
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType
from rollkeeper.views.odds.simulation import simulate
from rollkeeper.views.odds.vary import variants
from tests.support.enumeration import attack_in, enumerated, odds_of, worked_out
from tests.support.fight import Fight, but, refused
from tests.support.perks import random_perk, random_rule

SPECIAL = dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "lck"), 6)
nora = {
    "name": "Nora",
    "side": "settlers",
    "sheet": SPECIAL
    | {"initiative": 99, "skills": {"smallGuns": 2, "meleeWeapons": 2}, "tags": ["smallGuns"]},
}
pal = {"name": "Pal", "side": "settlers", "sheet": SPECIAL | {"initiative": 100, "skills": {"smallGuns": 2}}}
raider = {"name": "Raider", "side": "raiders", "npc": True, "sheet": SPECIAL | {"maxHp": 30}}


def armed(combatant=nora, /, **weapon):
    return but(combatant, weapons=[{"name": "Arm", "skill": "smallGuns", "damage": 1} | weapon])


def started(*combatants, **options):
    fight = Fight("fallout2d20", *combatants, **options)
    fight.start()
    return fight


def judge(events):
    hit = any(event.type == "attackTested" and event.hit for event in events)
    return hit, any(
        event.type == "struck" and event.target == "Raider" and event.critical for event in events
    )


def spans(*tops):
    return [list(range(low + 1, top + 1)) for low, top in zip((0, *tops), tops, strict=False)]


COMBAT_FACES = spans(1, 2, 4, 6)
LOCATIONS = spans(2, 8, 11, 14, 17, 20)


def agree(fight, alike, **fields):
    command = attack_in(fight, "Nora", "Raider", **fields)
    odds = worked_out(fight, command)
    assert odds == enumerated(fight, command, judge, alike)
    return odds


def test_the_odds_equal_an_enumeration_of_every_face_of_every_die():
    fight = started(armed(effects={"vicious": True}), but(raider, hp=2, cover=1))
    odds = agree(
        fight,
        lambda place, sides: None,
        location="head",
        modifiers=[{"stat": "difficulty", "value": 1, "source": "Fog"}],
    )
    assert 0 < odds["drop"] < odds["hit"] < 1


def by_worth(place, sides):
    """Every d20 is a test's, against 8 with a tag rank of 2 or none."""
    return spans(1, 2, 8, 20) if sides == 20 else COMBAT_FACES


@pytest.mark.parametrize(
    ("weapon", "first", "fields"),
    [
        ({}, "aim", {"buyDice": 1}),
        ({}, "aim", {"missFortune": 2}),
        ({}, None, {"stackedDeck": True, "missFortune": 1}),
        ({}, "assist", {"missFortune": 1}),
        ({}, "pass", {}),
        ({"fireRate": 1, "ammo": 20, "qualities": {"gatling": True}}, None, {"extraAmmo": 1}),
        ({"skill": "meleeWeapons"}, None, {"buyDice": 1, "extraDamage": 2}),
    ],
    ids=["aim", "aim and luck", "stacked deck", "assist", "second action", "gatling", "AP on damage"],
)
def test_the_odds_of_the_test_equal_an_enumeration_of_the_rules(weapon, first, fields):
    fight = started(pal, armed(**weapon), but(raider, hp=2), starting_ap=2)
    if first == "assist":
        fight.assist(actor="Pal", target="Nora")
    fight.end_turn(actor="Pal")
    if first == "aim":
        fight.aim(actor="Nora")
    if first == "pass":
        fight.pass_(actor="Nora")
    assert 0 < agree(fight, by_worth, location="torso", **fields)["hit"] < 1


def test_a_blast_that_misses_still_counts():
    fight = started(armed(damage=2, qualities={"blast": True}, effects={"vicious": True}), but(raider, hp=2))
    odds = agree(fight, lambda place, sides: by_worth(place, sides) if place != 2 else LOCATIONS)
    assert 1 - odds["damage"][0] > odds["hit"]


def sure_hit(chance):
    """An attack of difficulty 0, with a seeded mix of all that bears on damage."""
    effects = {name: chance.random() < 0.5 for name in ("vicious", "spread", "breaking", "radioactive")}
    types = chance.sample(["physical", "energy", "radiation", "poison"], chance.choice([1, 1, 2]))
    damage = chance.choice([1, 2]) if effects["spread"] else chance.choice([3, 4])
    attacker = armed(damage=damage, types=types, effects=effects | {"piercing": chance.choice([0, 0, 1])})
    target = but(
        raider,
        defense=0,
        max_hp=7,
        hp=chance.randint(1, 7),
        cover=int(damage in (1, 3) and chance.random() < 0.5),
        dr=[{"locations": [chance.choice(["head", "torso"])], chance.choice(types): 1}],
        modifiers=[
            {"stat": "dr", "value": chance.choice([-1, 0, 0, 1]), "source": "Perk", "only": types[-1]}
        ],
        size=chance.choice(["little", "normal", "normal", "big"]),
        origin=chance.choice(["human", "human", "ghoul", "robot"]),
        linger=chance.random() < 0.5,
    )
    return started(attacker, target, radiation_criticals=chance.random() < 0.5)


def by_location(place, sides):
    """The test's two d20s cannot miss, and only the head and the torso differ from the rest."""
    return COMBAT_FACES if sides == 6 else spans(20) if place < 2 else spans(2, 8, 20)


@pytest.mark.parametrize("seed", range(30))
def test_the_odds_of_the_damage_equal_an_enumeration_of_the_rules(seed):
    assert agree(sure_hit(Random(seed)), by_location)["hit"] == 1


DAMAGE_STATS = ("vicious", "piercing", "radioactive", "breaking", "criticalAt", "damageRerolls", "meleeBonus")
GUARD_STATS = ("dr", "injuredAt", "regained")


@pytest.mark.parametrize("seed", range(24))
def test_the_odds_with_random_perks_equal_an_enumeration_of_the_rules(seed):
    chance = Random(seed)
    spread, mine = seed % 3 == 0, random_perk(chance, "Mine", stats=DAMAGE_STATS, moments=())
    theirs = {"name": "Theirs", "rules": [random_rule(chance, GUARD_STATS, ()) for _ in range(2)]}
    pieces = [] if spread else [{"location": "torso", "hp": 2, "physical": 1, "radiation": 1}]
    attacker = but(armed(damage=2, ammo=9, effects={"spread": spread}), perks=[mine, "Better Criticals"])
    target = but(raider, defense=0, max_hp=9, hp=chance.randint(1, 4), perks=[theirs, "Nerd Rage"])
    target = but(target, origin=chance.choice(["human", "ghoul"]), size=chance.choice(["little", "normal"]))
    fight = started(attacker, but(target, power_armor={"pieces": pieces}), starting_ap=1)
    agree(fight, by_location, use=["Mine", *["Better Criticals"] * (seed % 2)])


@pytest.mark.parametrize(
    ("perks", "fields"),
    [
        (["Center Mass", "Cautious Nature"], {"buyDice": 1}),
        (["Center Mass", "Concentrated Fire"], {"extraAmmo": 1}),
        (["Finesse", "Sneaky"], {"use": ["Finesse"], "sneak": True}),
    ],
)
def test_the_odds_with_free_re_rolls_equal_an_enumeration_of_the_rules(perks, fields):
    fight = started(but(armed(fireRate=1), perks=perks), but(raider, hp=2, defense=2), starting_ap=1)
    odds = agree(
        fight, lambda _, sides: spans(2, 8, 20) if sides == 20 else COMBAT_FACES, location="torso", **fields
    )
    assert 0 < odds["hit"] < 1


def test_a_trigger_counts_towards_the_drop():
    smite = {"name": "Smite", "rules": [{"at": "hit", "stat": "damage", "add": 50}]}
    odds = odds_of(
        started(but(armed(), perks=[smite]), but(raider, hp=1, dr=[{"physical": 99}])), "Nora", "Raider"
    )
    assert odds.drop.percent == pytest.approx(odds.hit.percent)


def test_a_figure_that_cannot_be_exact_is_not_given():
    rules = [{"at": "complication", "stat": "selfDamage", "add": 1}]
    rules.append({"at": "hit", "stat": "damage", "add": 1, "per": "hp"})
    fight = started(but(armed(), perks=[{"name": "Blood price", "rules": rules}]), raider)
    with refused("LIMIT_EXCEEDED", "for Blood price. The hit chance is"):
        odds_of(fight, "Nora", "Raider")


def by_face(place, sides):
    """The test cannot miss, and every location is alike."""
    return COMBAT_FACES if sides == 6 else spans(20)


@pytest.mark.parametrize("origin", Origin)
@pytest.mark.parametrize("kind", DamageType)
def test_what_an_origin_resists_or_is_healed_by_counts_as_in_the_rules(origin, kind):
    """Healing shows only in who drops, so every HP is tried where there is any."""
    attacker = armed(damage=3, types=[kind], effects={"spread": True, "radioactive": True})
    for hp in range(1, 9) if origin is Origin.GHOUL else [6]:
        agree(started(attacker, but(raider, defense=0, max_hp=8, hp=hp, origin=origin)), by_face)


@pytest.mark.parametrize(("size", "linger"), [("normal", False), ("little", True), ("big", True)])
def test_criticals_are_counted_and_kill_the_little(size, linger):
    target = but(raider, defense=0, hp=8, size=size, linger=linger)
    odds = agree(started(armed(damage=4), target), by_location)
    assert odds["critical"] > 0
    assert (odds["drop"] == odds["critical"]) == (size == "little")


def test_before_their_turn_someone_gets_the_odds_of_its_first_action():
    mine = odds_of(started(armed(), raider), "Nora", "Raider")
    assert odds_of(Fight("fallout2d20", armed(), raider), "Nora", "Raider") == mine
    fight = started(armed(), raider)
    fight.pass_(actor="Nora")
    with refused("NOT_ENOUGH", "second major action"):
        odds_of(fight, "Nora", "Raider")
    fight.end_turn(actor="Nora")
    assert odds_of(fight, "Nora", "Raider") == mine


@pytest.mark.parametrize(
    ("weapon", "crowd", "left_out"),
    [
        ({"effects": {"burst": True, "persistent": True}}, True, ["burst", "persistent"]),
        ({"effects": {"burst": True}}, False, []),
        ({"qualities": {"blast": True}}, True, ["blast"]),
    ],
)
def test_the_answer_says_what_it_leaves_out(weapon, crowd, left_out):
    fight = started(armed(**weapon), raider, *[raider | {"name": "Lookout"}] * crowd)
    assert [omission.code for omission in odds_of(fight, "Nora", "Raider").left_out] == left_out


def test_a_helpers_hidden_sheet_is_not_given_away():
    fight = started(pal | {"npc": True, "hiddenSheet": True}, armed(), raider)
    fight.assist(actor="Pal", target="Nora")
    fight.end_turn(actor="Pal")
    with refused("HIDDEN", "Pal"):
        odds_of(fight, "Nora", "Raider", gm=False)


def test_too_many_dice_are_refused():
    with refused("LIMIT_EXCEEDED", "exact odds"):
        odds_of(started(armed(damage=40, effects={"spread": True}), but(raider, cover=3)), "Nora", "Raider")


def fought(*combatants, fights=20, round_cap=100):
    document = {"ruleset": "fallout2d20", "combatants": combatants}
    return simulate(variants(document, []), fights=fights, seed=1, round_cap=round_cap).variants[0]


def test_the_simulated_rate_of_one_shot_kills_agrees_with_the_exact_odds():
    cast = but(armed(damage=4, effects={"spread": True}), max_hp=999), but(raider, hp=4, cover=1)
    fight = started(*cast)
    fight.aim(actor="Nora")
    wins = fought(*cast, fights=600, round_cap=1).sides[0].wins
    assert wins.low < odds_of(fight, "Nora", "Raider").drop.percent < wins.high


@pytest.mark.parametrize(
    "weapon", [{"skill": "meleeWeapons"}, {"stowed": True}, {"ammo": 0}], ids=["melee", "stowed", "empty"]
)
def test_the_tactic_closes_draws_and_falls_back_on_fists(weapon):
    turret = but(armed(raider, damage=0), hp=3, zone=6, cover=1)
    assert fought(armed(damage=3, **weapon), turret).sides[0].wins.count == 20


def test_the_winners_try_to_save_their_dying():
    hardy = but(pal, hp=0, zone=1, end=10, skills={"survival": 6})
    (_, patient, _) = fought(armed(damage=20), hardy, but(raider, hp=1)).combatants
    assert (patient.dropped.count, patient.died.count < 10) == (20, True)
