"""Nothing counts twice: where a number holds a perk, power armor or radiation, the sheet gets the rest of it.

`Draft.totals` says how much of each number may be such a bonus. A maximum HP or a melee bonus that it does
not mention is a total, unless the source is in the form that `join` takes.
"""

from collections.abc import Iterable

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.perks.situation import Situation, situation
from rollkeeper.rules.state.modifiers import Term
from rollkeeper.sheets.draft import Draft
from rollkeeper.systems.fallout2d20.importing.terms import dr_rows
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS
from rollkeeper.systems.fallout2d20.rules.character.apparel import dr_in
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.sheet import Sheet
from rollkeeper.systems.fallout2d20.rules.character.skills import MELEE_SKILLS
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType, Weapon
from rollkeeper.systems.fallout2d20.rules.perks.attacks import BANDS, with_numbers, words_of

_EVERYWHERE = ""


def count_as_totals(rows: Iterable[Json], draft: Draft) -> None:
    """These rows of DR hold whatever perks and power armor give."""
    for row in rows:
        for place in row.get("locations") or [_EVERYWHERE]:
            draft.totals.update({("dr", place, kind): row.get(kind, 0) for kind in DamageType})


def take_off_bonuses(sheet: Json, draft: Draft) -> None:
    if not (sheet.get("perks") or sheet.get("powerArmor") or sheet.get("radiation")):
        return
    try:
        rules = catalogue(draft.words.ruleset).read(Sheet, sheet)
    except Refusal:
        # `join` refuses it next, and names the place.
        return
    fighter = Fighter(id=0, name="Someone", side="", npc=False, sheet=rules)
    # Unhurt, since no sheet prints what counts only at low HP.
    bonuses = _Bonuses(sheet, draft, fighter.but(hp=fighter.max_hp))
    bonuses.from_hp()
    bonuses.from_dr()
    bonuses.from_attacks()
    for heading, names in (
        ("The sheet's numbers were taken to include these, which count only once", bonuses.included),
        ("These add to the sheet's HP, DR or damage. If it includes them already, lower it", bonuses.added),
    ):
        draft.remarks.warn_of(draft.where, heading, () if draft.exact else names)


class _Bonuses:
    def __init__(self, sheet: Json, draft: Draft, fighter: Fighter) -> None:
        self._sheet, self._draft, self._fighter = sheet, draft, fighter
        self._perks = situation(None, fighter)
        self.included: list[str] = []
        self.added: list[str] = []

    def _within(self, terms: Iterable[Term], room: int) -> int:
        """How much of these bonuses a number holds, if `room` of it may be theirs."""
        held = 0
        for term in (term for term in terms if term.value > 0):
            part = min(term.value, max(0, room - held))
            self.included += [str(term.source)] * (part > 0)
            self.added += [str(term.source)] * (part < term.value)
            held += part
        return held

    def _room(self, key: str, given: int) -> int:
        return min(given, self._draft.totals.get((key,), 0 if self._draft.exact else given))

    def from_hp(self) -> None:
        terms, given = self._perks.terms("maxHp"), self._fighter.sheet.max_hp
        if given is None:
            # The rules work it out, perks and all. Foundry leaves them out.
            self._within(terms if ("maxHp",) in self._draft.totals else (), 0)
        else:
            given += self._radiation_within(given)
            self._sheet["maxHp"] = given - self._within(terms, self._room("maxHp", given - 1))

    def _radiation_within(self, given: int) -> int:
        """A written maximum may be what radiation has left of it, and the rules will take that off again."""
        sheet, draft = self._fighter.sheet, self._draft
        if not sheet.radiation or draft.exact or ("maxHp",) in draft.totals:
            return 0
        usual = self._fighter.but(sheet=sheet.but(max_hp=None)).full_hp
        if given + sheet.radiation == usual or (given != usual and (sheet.hp or 0) > given - sheet.radiation):
            message = f"The maximum HP, {given}, was taken to be lowered already by the radiation."
            draft.remarks.warn(draft.where, message)
            return sheet.radiation
        if given != usual:
            message = f"Radiation lowers the maximum HP from {given}. If it was lowered already, raise it."
            draft.remarks.warn(draft.where, message)
        return 0

    def from_dr(self) -> None:
        sheet, totals = self._fighter.sheet, self._draft.totals
        # The pieces of a stat block have no DR of their own: they have what it prints.
        pieces = self._sheet["powerArmor"].get("pieces", ()) if sheet.power_armor else ()
        bare = {piece["location"]: piece for piece in pieces if totals["piece", piece["location"]]}
        dr = {place: dict.fromkeys(DamageType, 0) for place in LOCATIONS[sheet.anatomy]}
        changed = False
        for kind in DamageType:
            terms = self._perks.given(kind).terms("dr")
            for place, amounts in dr.items():
                room = totals["dr", place, kind] + totals["dr", _EVERYWHERE, kind]
                held = min(room, getattr(self._fighter.piece_at(place), kind, 0))
                held += 0 if self._fighter.immune_to(kind) else self._within(terms, room - held)
                if place in bare and kind is not DamageType.POISON:
                    bare[place][kind], held = room - held, room
                rows = (row for row in sheet.dr if not row.of_apparel)
                amounts[kind] = dr_in(rows, kind, place) - held
                changed = changed or held > 0
        if changed:
            self._sheet["dr"] = dr_rows(dr)

    def from_attacks(self) -> None:
        sheet, held = self._fighter.sheet, 0
        if sheet.melee_bonus is not None:
            terms = self._perks.terms("meleeBonus", sheet.melee_bonus)
            held = self._within(terms, self._room("meleeBonus", sheet.melee_bonus))
            usual = self._fighter.but(sheet=sheet.but(melee_bonus=None, power_armor=None)).melee_bonus
            left = sheet.melee_bonus - held
            self._sheet["meleeBonus"] = None if held and left == usual else left
        for weapon, fields in zip(sheet.weapons, self._sheet.get("weapons", ()), strict=True):
            perks, whole = self._attacking_with(weapon), self._draft.totals["attack", weapon.name]
            dice = perks.terms("damageDice", weapon.damage)
            if whole and weapon.skill in MELEE_SKILLS and not held:
                dice += perks.terms("meleeBonus", self._fighter.melee_bonus)
            fields["damage"] = weapon.damage - self._within(dice, weapon.damage * whole)
            piercing = weapon.effects.piercing
            if part := self._within(perks.terms("piercing", piercing), piercing * whole):
                fields["effects"]["piercing"] = piercing - part

    def _attacking_with(self, weapon: Weapon) -> Situation:
        band = BANDS.index(weapon.range)
        words = words_of(weapon, weapon.skill in MELEE_SKILLS, False, None, band)
        return with_numbers(self._perks.given(weapon.skill, *words), weapon, band)
