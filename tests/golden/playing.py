"""A seeded game of any ruleset, with an invented cast and invented commands. The same seed plays the same."""

import random
from contextlib import suppress

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.commands.clock import Lapse, due_at
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.party.things import carried
from rollkeeper.rules.perks.perk import Perk
from rollkeeper.rules.perks.rule import Rule
from rollkeeper.rules.state.game import Phase
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS
from tests.golden.inventing import Inventor
from tests.golden.perks import KEYWORDS, PerkInventor
from tests.golden.recording import Recorder

NAMES = ("Ada", "Brute", "Cass", "Dog", "Eve", "Fang", "Gus")
GEAR = ("Axe", "Bolt", "Claw")
DICE = ("1d6", "2d4-3", "1d10+4", "1d4-9", "3d6kh2")
SPECIAL = ("str", "per", "end", "cha", "int", "agi", "lck")
CREATURE = ("body", "mind", "melee", "guns", "other")


class Session:
    def __init__(self, ruleset, seed):
        self.ruleset, self.known = ruleset, catalogue(ruleset)
        self.chance = chance = random.Random(f"{ruleset.name} {seed}")
        self.inventor = Inventor(ruleset, chance)
        perks = PerkInventor(ruleset, self.inventor)
        self.words = {
            **dict.fromkeys(("perks", "houseRules", "learn"), lambda: self._perks(perks)),
            **dict.fromkeys(("keywords", "scene"), KEYWORDS),
            "rule": lambda: self._valid(Perk, perks.perk),
            "rules": lambda: [self._valid(Rule, perks.rule)],
            "ammoKind": ("Shells", "Cells"),
            "path": ("sheet.caps", "sheet.maxHp", "sheet.weapons.Axe.name"),
            "stat": ruleset.stats,
            "only": ruleset.attack_kinds,
            "side": ("crew", "foes", "foes", "Crew", "others"),
            "turnSeconds": (0, 20, 60, 60),
            **dict.fromkeys(("recoverHeals", "firstAidHeals", "notation"), DICE),
        }
        own = {command.key for command in ruleset.commands}
        self.weights = {
            key: chance.choice([0, 1, 3, 12] if key in own else [0, 0, 1, 5])
            for key, command in self.known.for_seats.items()
            if ruleset.has(command.needs)
        } | {"attack": chance.choice([10, 30, 100]), "end": 1, "remove": 0.5}
        cast = [self._combatant(place) for place in range(chance.randint(2, 5))]
        self.host = Recorder(
            *cast, ruleset=ruleset.id, seed=seed, options=self._valid(ruleset.options, self._options)
        )
        self.host.send({"addSeat": {"name": "Mia", "combatants": [NAMES[0]]}})

    def play(self, entries):
        host = self.host
        for _ in range(entries * 2):
            if host.head.seq >= entries or not host.encounter.game.combatants:
                break
            due = due_at(host.encounter.game)
            if due and (due <= host.now or (self.inventor.likes("lapse") and self.chance.random() < 0.15)):
                host.now = max(due, host.now)
                host.send(Lapse())
            else:
                self._attempt(*self._next())
        return host

    def _next(self):
        """Who acts, and the key of their command."""
        game, chance = self.host.encounter.game, self.chance
        actor = chance.choice(game.combatants)
        if game.phase is not Phase.FIGHTING:
            if chance.random() < 0.3:
                return actor, "join" if game.is_decided() else "start"
        elif chance.random() < 0.9:
            actor = game[chance.choice(self.ruleset.awaited(game))]
            if chance.random() < 0.6 and (keys := _sensible(game, actor)):
                return actor, chance.choice(keys)
        return actor, chance.choices(list(self.weights), self.weights.values())[0]

    def _attempt(self, actor, key):
        """Several tries, or commands that are easy to get wrong would seldom be played."""
        for _ in range(6):
            with suppress(Refusal):
                command = self._command(key, actor)
                mine = (actor.name == NAMES[0] and isinstance(command, ActorCommand)) or key == "dispute"
                gm, player, *_ = self.host.encounter.register.seats
                if self.host.attempt(command, (player if mine and self.chance.random() < 0.6 else gm).name):
                    return

    def _command(self, key, actor):
        game, table, chance = self.host.encounter.game, self.host.encounter.register, self.chance
        if key == "join":
            place = len(game.combatants) + sum(bool(secret.join) for secret in table.secrets)
            return self.known.read_command({key: self._combatant(min(place, len(NAMES) - 1))})
        names, other = [c.name for c in game.combatants], chance.choice(game.combatants)
        seqs = [move.seq for move in table.undoable[-3:]] + [secret.seq for secret in table.secrets] or [1]
        hurt = [injury.location for injury in getattr(other.sheet, "injuries", ())]
        places = [*hurt, *hurt, *LOCATIONS.get(getattr(other.sheet, "anatomy", None), ())]
        gear = [weapon.name for weapon in actor.sheet.weapons]
        perks = (
            *actor.sheet.perks,
            *(p for w in actor.sheet.weapons for p in w.perks),
            *game.options.house_rules,
        )
        optional = [perk.name for perk in perks if perk.optional]
        things = [lot.name for lot in carried(other if key in ("grant", "take") else actor)]
        words = self.words | {
            **dict.fromkeys(("initiator", "turn", "turnEndOf", "turnStartOf", "from", "helpers"), names),
            **dict.fromkeys(("combatants", "burstTargets", "inReachOf", "targets"), names),
            **dict.fromkeys(("entry", "backTo", "corrects"), seqs),
            **dict.fromkeys(("location", "locations", "treat", "clearFirst"), places),
            **dict.fromkeys(("armor", "items", "inHand"), GEAR),
            "actor": [actor.name],
            "target": [other.name],
            "name": self._names_for(key, names),
            "weapon": [*gear, *gear, *gear, "Unarmed"],
            "item": [item.name or item.kind.value for item in actor.sheet.items],
            "use": lambda: chance.sample(optional, min(2, len(optional))),
            "perk": optional,
            "dispute": [dispute.seq for dispute in table.disputes],
            "clear": ["modifiers", "position", "items", "injuries"],
        }
        words |= {
            **{each: {"item": things} for each in ("give", "drop", "grant", "take")},
            **{each: {"entry": [p.entry for p in game.proposals]} for each in ("accept", "refuse")},
            "pickUp": {"item": [pile.name for pile in game.ground]},
            "endHouseRule": {"name": [rule.name for rule in game.options.house_rules]},
            "hazard": {} if self.ruleset.vocabulary.triggers_roll else {"dice": DICE},
        }.get(key, {})
        fields = self.inventor.invent(self.known.for_seats[key], words, always=["use"])
        if "order" in fields and key == "reorder":
            fields["order"] = chance.sample(game.order, len(game.order))
        return self.known.read_command({key: fields})

    def _names_for(self, key, names):
        if key.endswith("Seat"):
            return ["Mia", "Deputy"]
        if key.endswith("Effect"):
            return ["Buzz", "buzz", "Haze"]
        return NAMES if key == "reveal" else names

    def _options(self):
        options = self.inventor.invent(self.ruleset.options, self.words, always=["turnSeconds"])
        if self.chance.random() < 0.2:
            del options["turnSeconds"]
        return options

    def _combatant(self, place):
        npc, likes = place % 2 == 1 or self.chance.random() < 0.15, self.inventor.likes
        side = (
            ("crew", "foes")[place % 2]
            if place < 2 or not likes("side")
            else self.chance.choice(self.words["side"])
        )
        secrets = {field: True for field in ("hidden", "hiddenSheet") if npc and likes(field)}
        if place < 2:
            secrets.pop("hidden", None)
        sheet = self._valid(self.ruleset.sheet, self._sheet)
        # Given last, since perks are slow to invent and most sheets are thrown away.
        for holder in (sheet, *sheet["weapons"]):
            if self.ruleset.has("perks") and self.chance.random() < (0.8 if holder is sheet else 0.1):
                holder["perks"] = self.words["perks"]()
        return {"name": NAMES[place], "side": side, "npc": npc, "sheet": sheet} | secrets

    def _sheet(self):
        chance = self.chance
        anatomy = chance.choice(["humanoid"] * 4 + list(LOCATIONS))
        words = self.words | {"name": GEAR, "inHand": GEAR, "location": LOCATIONS[anatomy]}
        words |= {"locations": LOCATIONS[anatomy]}
        words |= {"perks": list}
        always = ["weapons", "items", "armor"]
        if self.ruleset.name == "fallout2d20":
            return self._fallout_sheet(words | {"anatomy": [anatomy]}, always)
        if self.ruleset.name == "nukaloha":
            return self.inventor.invent(self.ruleset.sheet, words | {"maxHp": (40, 99, 200)}, always)
        sheet = self.inventor.invent(self.ruleset.sheet, words | {"damage": DICE}, always)
        for weapon in sheet["weapons"]:
            weapon["stat"] = chance.choice(["str", "dex", "wis"])
        return sheet

    def _fallout_sheet(self, words, always):
        creature = self.chance.random() < 0.25
        guns = ("smallGuns", "bigGuns", "energyWeapons", "explosives", "throwing", "athletics")
        skills = (
            ("melee", "guns", "other") if creature else (*guns, "meleeWeapons", "meleeWeapons", "unarmed")
        )
        words |= {"skill": skills, "tags": (*skills, "survival"), "zone": (0, 0, 0, 1, 2, 4)}
        always = (*always, *SPECIAL, *CREATURE, "anatomy", "skills", "effects", "qualities", "fireRate")
        sheet = self.inventor.invent(self.ruleset.sheet, words, always)
        unwanted = (*SPECIAL, "skills") if creature else CREATURE
        return {field: value for field, value in sheet.items() if field not in unwanted}

    def _perks(self, perks):
        invented = (self._valid(Perk, perks.perk) for _ in range(self.chance.choice([1, 4, 8])))
        return list({perk["name"]: perk for perk in invented}.values())

    def _valid(self, model, invent):
        while True:
            with suppress(Refusal):
                self.known.read(model, invented := invent())
                return invented


def _sensible(game, actor):
    """The commands that the moment calls for."""
    if getattr(game, "split", None):
        return ["splitDamage", "splitDamage", "skip"]
    if getattr(game, "paused", None):
        return ["reroll", "reroll", "resume", "resume", "skip"]
    if not hasattr(actor, "conditions"):
        return []
    if actor.turn.majors:
        return ["endTurn"]
    return (
        ["stopPersistent", "endTurn"] if actor.conditions.persistent else [*["attack"] * 3, "aim", "endTurn"]
    )


def played(ruleset, seed, entries=70):
    """None if the rules refuse the seed's cast."""
    try:
        session = Session(ruleset, seed)
    except Refusal:
        return None
    return session.play(entries)
