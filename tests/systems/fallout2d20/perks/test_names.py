"""A slip in a perk's name is pointed out, and a real perk with no rules here is left alone."""

import pytest

from rollkeeper.rules.registry import find_ruleset
from rollkeeper.sheets.importing import import_sheets
from tests.support.fallout2d20 import ada
from tests.support.fight import Fight

# Each looks somewhat like a name in the catalogue.
REAL = ["Scrounger", "Gun Nut", "Chem Resistant", "Scrapper", "Pickpocket", "Toughened", "Natural Resistance"]
SLIPS = {"Scoundrl": "Scoundrel", "Snpier": "Sniper", "Medik": "Medic", "Adrenaline Rush": "Adrenalin Rush"}


def post_on_learning(ruleset, name):
    fight = Fight(ruleset, ada)
    fight.correct(name="Ada", learn=[name], reason="a new level")
    return fight.text


@pytest.mark.parametrize("ruleset", ["fallout2d20/2", "fallout2d20/3"])
@pytest.mark.parametrize("name", REAL)
def test_a_real_perk_is_not_taken_for_another(ruleset, name):
    post = post_on_learning(ruleset, name)
    sheet = f"Name: Ada\nLevel: 1\nSTR 5 PER 5 END 5 CHA 5 INT 5 AGI 5 LCK 5\nPerks: {name}"
    imported = str(import_sheets(sheet, find_ruleset(ruleset), side="players"))
    for text in (post, imported):
        assert name in text
        assert "Did you mean" not in text


@pytest.mark.parametrize(("typed", "meant"), SLIPS.items())
def test_a_slip_is_pointed_out(typed, meant):
    assert f"Did you mean '{meant}'?" in post_on_learning("fallout2d20", typed)
