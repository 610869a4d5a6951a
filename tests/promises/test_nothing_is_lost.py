"""Nothing that a character has is lost, unless a command that was sent in sight of it says so.

Random campaigns are played beside a set of books. The books are kept from what each command says, and never
from a sheet, so a sheet that differs from them has lost something or gained it from nowhere.
"""

import json
import random
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count

import pytest

from rollkeeper import verify
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.files.saved_party import saved_party
from rollkeeper.rules.secrecy.sight import Sight
from tests.support.host import Host

PARTY = ("Ada", "Bo", "Cy")
STEPS = 110
RAIDER_XP = 60


@dataclass(frozen=True)
class System:
    sheet: dict
    weapon: dict
    # The field of a weapon that an upgrade raises.
    power: str
    # What stacks, by name: its list, and its other fields.
    stacks: dict


_ITEMS = {"Cram": ("items", {"heal": 1}), "Tonic": ("items", {"heal": 2})}
SYSTEMS = {
    "nukaloha": System(
        {"str": 5, "per": 5, "agl": 5, "lck": 5, "level": 1, "maxHp": 50}, {"kind": "melee"}, "wpn", _ITEMS
    ),
    "d100": System(
        {"str": 5, "dex": 5, "wis": 5, "maxHp": 50},
        {"kind": "melee", "stat": "str", "damage": "1d6"},
        "accuracy",
        _ITEMS,
    ),
    "fallout2d20": System(
        dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "lck"), 5),
        {"skill": "meleeWeapons"},
        "damage",
        {"Cram": ("items", {"kind": "food"}), "10mm": ("ammo", {})},
    ),
}


@dataclass
class Books:
    """What undo restores. A holding is `caps`, `xpEarned`, a stack's name, or a weapon's name and power."""

    holdings: dict[str, Counter]
    # By character: the entry, what it adds and takes, and all that they held when it was made.
    proposals: dict[str, tuple[int, Counter, Counter]] = field(default_factory=dict)
    ground: Counter = field(default_factory=Counter)
    ap: int = 0


def is_weapon(holding):
    return isinstance(holding, tuple)


def name_of(holding):
    return holding[0] if is_weapon(holding) else holding


def plus(held, change):
    """Unlike `+`, it keeps a debt."""
    total = held.copy()
    total.update(change)
    return total


class Campaign:
    def __init__(self, ruleset, seed):
        self.ruleset, self.system = ruleset, SYSTEMS[ruleset.partition("/")[0]]
        self.rng, self.serial, self.seen = random.Random(seed), count(1), Counter()
        self.books = Books({name: self.kit() for name in PARTY})
        self.open({"combatants": [self.joining(name, "party", self.books.holdings[name]) for name in PARTY]})

    def open(self, file):
        combatants = file.pop("combatants")
        self.host = Host(*combatants, **file | {"ruleset": self.ruleset})
        for name in self.books.holdings:
            self.host.send({"addSeat": {"name": f"{name}'s player", "combatants": [name]}})
        # The books as they stood before each entry.
        self.earlier = {}

    def kit(self):
        held = Counter({"caps": self.rng.randint(50, 200), self.new_weapon(): 1, self.new_weapon(): 1})
        held += Counter({f"Vest {next(self.serial)}": 1} if self.ruleset == "fallout2d20" else {})
        return held + Counter({name: self.rng.randint(0, 4) for name in self.system.stacks})

    def new_weapon(self):
        return f"Blade {next(self.serial)}", self.rng.randint(1, 4)

    def written(self, held):
        """These holdings, as the fields of a sheet."""
        system = self.system
        fields = {"caps": held["caps"], "xpEarned": held["xpEarned"], "weapons": []}
        fields |= {listed_in: [] for listed_in, _ in system.stacks.values()}
        for holding, number in (+held).items():
            if is_weapon(holding):
                fields["weapons"].append(system.weapon | {"name": holding[0], system.power: holding[1]})
            elif holding.startswith("Vest"):
                fields.setdefault("apparel", []).append({"name": holding, "layer": "armor", "physical": 2})
            elif holding in system.stacks:
                listed_in, rest = system.stacks[holding]
                fields[listed_in].append(rest | {"name": holding, "count": number})
        return fields

    def joining(self, name, side, held, **more):
        return {"name": name, "side": side, "sheet": self.system.sheet | self.written(held) | more}

    def on_the_sheet(self, name):
        sheet = self.host.encounter.game[name].sheet.as_json()
        held = Counter({key: sheet.get(key, 0) for key in ("caps", "xpEarned")})
        held.update((weapon["name"], weapon[self.system.power]) for weapon in sheet["weapons"])
        held.update(piece["name"] for piece in sheet.get("apparel", ()))
        for stack in (*sheet["items"], *sheet.get("ammo", ())):
            held[stack["name"]] += stack["count"]
        return +held

    def send(self, key, seat="GM", **fields):
        entry = self.host.head.seq + 1
        self.host.send({key: fields}, seat)
        self.earlier[entry] = deepcopy(self.books)
        self.seen[key] += 1
        return entry

    def some_of(self, held):
        holding = self.rng.choice([holding for holding in +held if holding != "xpEarned"] or ["caps"])
        return holding, self.rng.randint(1, max(1, held[holding]))

    def an_edit(self, name):
        """What it adds and takes, and the fields that say so to someone who has the sheet before them."""
        held, rng = self.books.holdings[name], self.rng
        change = Counter()
        for holding in rng.sample(["caps", "xpEarned", *self.system.stacks], rng.randint(1, 2)):
            change[holding] = rng.choice([-rng.randint(1, held[holding]) if held[holding] else 1, 3])
        if rng.random() < 0.3:
            change[self.new_weapon()] = 1
        upgrade = None
        if (weapons := list(filter(is_weapon, +held))) and rng.random() < 0.5:
            old = rng.choice(weapons)
            change[old] = -1
            # No two upgrades are alike, so one never passes for another.
            if rng.random() < 0.7 and (power := 5 + next(self.serial) % 40) != old[1]:
                upgrade = old[0], power
                change[upgrade] = 1
        before, after = self.written(held), self.written(plus(held, change))
        # The books do not say what is worn.
        after.pop("apparel", None)
        if rng.random() < 0.25:
            return change, {"sheet": after}
        sheet = {key: value for key, value in after.items() if value != before[key]}
        if upgrade and len(list(filter(is_weapon, change))) == 2 and rng.random() < 0.5:
            listed = [weapon.name for weapon in self.host.encounter.game[name].sheet.weapons]
            step = rng.choice([upgrade[0], listed.index(upgrade[0])])
            setting = {"path": f"sheet.weapons[{step}].{self.system.power}", "value": str(upgrade[1])}
            return change, {"sheet": {key: sheet[key] for key in sheet if key != "weapons"}, "set": [setting]}
        return change, {"sheet": sheet}

    def propose(self, name):
        change, fields = self.an_edit(name)
        entry = self.send("propose", f"{name}'s player", actor=name, **fields)
        self.books.proposals[name] = entry, change, self.books.holdings[name].copy()

    def accept(self, name):
        if name not in self.books.proposals:
            return
        (entry, change, then), held = self.books.proposals[name], self.books.holdings[name]
        spent = next((holding for holding in -change if holding != "xpEarned"), None)
        if held[spent] and self.rng.random() < 0.2:
            self.send("take", target=name, item=name_of(spent), count=held[spent])
            held[spent] = 0
        moved_on, affordable = +held != +then, min(plus(held, change).values()) >= 0
        try:
            self.send("accept", entry=entry)
        except Refusal as refusal:
            justified = moved_on if self.ruleset.endswith("/2") else not affordable
            if not (justified and refusal.code is Code.AGAINST_THE_RULES and "propose" in refusal.message):
                raise
            self.seen["a refused accept"] += 1
            return
        self.seen["a late accept"] += moved_on
        del self.books.proposals[name]
        held.update(change)

    def correct(self, name):
        change, fields = self.an_edit(name)
        self.send("correct", name=name, reason="An edit", **fields)
        self.books.holdings[name].update(change)

    def grant(self, name):
        gift = Counter({self.rng.choice([self.new_weapon(), *self.system.stacks]): 1})
        lists = {key: value for key, value in self.written(gift).items() if value}
        self.send("grant", target=name, item="caps", count=7, **lists)
        self.books.holdings[name].update(gift + Counter(caps=7))

    def award_xp(self, name):
        self.send("awardXp", name=name, amount=25)
        self.books.holdings[name]["xpEarned"] += 25

    def part_with_something(self, name):
        holdings = self.books.holdings
        holding, number = self.some_of(holdings[name])
        if not holdings[name][holding]:
            return
        what, others = {"item": name_of(holding), "count": number}, sorted(holdings.keys() - {name})
        if (luck := self.rng.random()) < 0.7 and others:
            self.send(
                "give", f"{name}'s player", actor=name, target=(other := self.rng.choice(others)), **what
            )
            holdings[other][holding] += number
        elif luck < 0.85:
            self.send("drop", f"{name}'s player", actor=name, **what)
            self.books.ground[holding] += number
        else:
            self.send("take", target=name, **what)
        holdings[name][holding] -= number

    def trade(self, name):
        holdings = self.books.holdings
        if self.ruleset.endswith("/2") or not (others := sorted(holdings.keys() - {name})):
            return
        other, fields, moved = self.rng.choice(others), {}, Counter()
        for key, owner, sign in (("sells", name, -1), ("buys", other, 1)):
            holding, number = self.some_of(holdings[owner])
            if holding != "caps":
                fields[key] = [f"{name_of(holding)} x{number}"]
                moved[holding] += sign * number
        if fields:
            moved["caps"] = -self.rng.randint(0, holdings[name]["caps"])
            self.send("trade", target=name, pays=-moved["caps"], **fields, **{"with": other})
            holdings[name].update(moved)
            holdings[other].subtract(moved)

    def change_clothes(self, name):
        if vests := [
            holding for holding in +self.books.holdings[name] if name_of(holding).startswith("Vest")
        ]:
            vest, sheet = self.rng.choice(vests), self.host.encounter.game[name].sheet
            worn = any(piece.worn and piece.name == vest for piece in sheet.apparel)
            self.send("unequip" if worn else "equip", f"{name}'s player", actor=name, item=vest)

    def share_out(self, _):
        if not self.ruleset.endswith("/2"):
            self.send("grant", target="party", item="caps", count="3d6")
            drawn = [draw["face"] for draw in self.host.entries[-1]["deal"]["draws"]]
            party = [combatant.name for combatant in self.host.encounter.game.combatants if not combatant.npc]
            for place, name in enumerate(party):
                self.books.holdings[name]["caps"] += sum(drawn[3 * place : 3 * place + 3])

    def win_and_loot(self, name):
        spoils, raider, holdings = self.kit(), f"Raider {next(self.serial)}", self.books.holdings
        self.send("join", **self.joining(raider, "raiders", spoils, xp=RAIDER_XP), npc=True)
        joined = self.host.head.seq
        self.send("start", initiator=name)
        self.send("damage", target=raider, amount=999, reason="A fall")
        for held in holdings.values():
            held["xpEarned"] += RAIDER_XP // len(holdings)
        # The books know nothing of a fight under way, so undo goes back to before it or after it.
        self.earlier = {entry: books for entry, books in self.earlier.items() if entry <= joined}
        self.send("loot", f"{name}'s player", actor=name, **{"from": raider})
        holdings[name].update(spoils)

    def save_ap(self, _):
        if self.ruleset.startswith("fallout2d20"):
            self.send("setAp", party=(ap := self.rng.randint(0, 6)), reason="Saved up")
            self.books.ap = ap

    def dismiss(self, name):
        if len(self.books.holdings) > 1:
            entry = self.send("dismiss", name=name)
            del self.books.holdings[name]
            self.books.proposals.pop(name, None)
            for _ in range(self.rng.randint(0, 2)):
                self.rng.choice([self.grant, self.win_and_loot])(self.rng.choice(sorted(self.books.holdings)))
            if self.rng.random() < 0.9:
                self.undo_back_to(entry)

    def undo(self, _):
        within_reach = [
            move.seq for move in self.host.encounter.register.undoable if move.seq in self.earlier
        ]
        if within_reach:
            self.undo_back_to(self.rng.choice(within_reach[-3:]))

    def undo_back_to(self, entry):
        if self.rng.random() < 0.3:
            self.host.send({"dispute": {"entry": entry, "note": "A mistake"}})
            self.host.send({"uphold": {"dispute": self.host.head.seq, "note": "It was", "undo": True}})
        else:
            self.host.send({"undo": {"backTo": entry}})
        self.seen["an undone dismissal"] += self.earlier[entry].holdings.keys() != self.books.holdings.keys()
        self.books = self.earlier[entry]

    def carry_over(self, _):
        assert verify(self.host.export()).ok
        file = json.loads(json.dumps(saved_party(Sight(self.host.encounter, gm=True), self.host.receipt())))
        said = " ".join(file.get("leftBehind", ()))
        unsaid = [
            what for what in (*map(name_of, self.books.ground), *self.books.proposals) if what not in said
        ]
        assert unsaid == []
        self.books.ground, self.books.proposals = Counter(), {}
        self.open(file)
        self.seen["a party carried over"] += 1

    def step(self):
        moves = {
            self.propose: 5,
            self.accept: 6,
            self.part_with_something: 4,
            self.grant: 2,
            self.trade: 2,
            self.change_clothes: 2,
            self.share_out: 1,
            self.win_and_loot: 2,
            self.undo: 2,
            self.award_xp: 1,
            self.correct: 1,
            self.save_ap: 1,
            self.dismiss: 1,
            self.carry_over: 0.5,
        }
        (move,) = self.rng.choices(list(moves), list(moves.values()))
        move(self.rng.choice(sorted(self.books.holdings)))

    def audit(self):
        game, register, books = self.host.encounter.game, self.host.encounter.register, self.books
        party = [combatant.name for combatant in game.combatants if not combatant.npc]
        # As plain dicts, in which a debt shows.
        owed = {name: {what: n for what, n in held.items() if n} for name, held in books.holdings.items()}
        assert {name: dict(self.on_the_sheet(name)) for name in party} == owed
        assert {seat.name: seat.combatants for seat in register.seats if seat.combatants} == {
            f"{name}'s player": (name,) for name in party
        }
        if self.ruleset.startswith("fallout2d20"):
            assert game.ap.party == books.ap
            for fighter in game.combatants:
                assert fighter.dr("physical", "torso") == 2 * sum(
                    piece.worn for piece in fighter.sheet.apparel
                )


@pytest.mark.parametrize("version", ["/2", ""], ids=["2", "newest"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_character_has_all_that_the_commands_gave_them_and_did_not_take(system, version):
    seen = Counter()
    for seed in range(4):
        campaign = Campaign(system + version, seed)
        for _ in range(STEPS):
            campaign.step()
            campaign.audit()
        assert verify(campaign.host.export()).ok
        seen += campaign.seen
    hard_cases = {"a late accept", "a refused accept", "an undone dismissal", "a party carried over"}
    hard_cases |= set() if version else {"trade", "equip"} if system == "fallout2d20" else {"trade"}
    assert hard_cases <= seen.keys()
