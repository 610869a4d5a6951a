import json

import pytest
import yaml

from tests.sheets.support import BAT, JOE, PISTOL, SAMPLES, SHEET, imported, refused

HEADER = "Name,Side,STR,PER,AGL,LCK,Level,Max HP"
ROWS = "Joe,players,5,7,5,4,14,150\nZoë,players,5,7,5,4,14,150\n"
CSV = f"{HEADER}\n{ROWS}"
PARTY = (JOE, JOE | {"name": "Zoë"})
FLAT = [{"Name": c["name"], "Side": "players", **SHEET} for c in PARTY]
TURNED = "\n".join(map(",".join, zip(*(line.split(",") for line in CSV.splitlines()), strict=True)))


@pytest.mark.parametrize(
    "data",
    [
        *(CSV.replace(",", delimiter) for delimiter in (",", ";", "\t", ", ", " | ")),
        *(CSV.replace("\n", "\r\n").encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        "sep=;\n" + CSV.replace(",", ";"),
        f"\n,,,\n{HEADER.upper().replace('MAX ', 'max_')}\n\n{ROWS},,,,\n",
        CSV.replace("\n", ",,\n").replace("150", "150.0"),
        CSV.replace("STR,PER,AGL,LCK", "sheet.str,sheet.per,sheet.agl,sheet.lck"),
        CSV.replace("Zoë", f"{HEADER}\nZoë"),
        TURNED,
        TURNED.replace("Name", "Stat"),
        TURNED.replace(",", "\t"),
        json.dumps(PARTY),
        json.dumps(FLAT),
        json.dumps({"title": "A fight", "ruleset": "nukaloha", "combatants": PARTY}),
        json.dumps({c["name"]: {"side": "players", "stats": SHEET} for c in PARTY}),
        yaml.safe_dump(FLAT),
        yaml.safe_dump({"combatants": list(PARTY)}),
        yaml.safe_dump({"Party": {c["name"]: {"side": "players", **SHEET} for c in PARTY}}),
        "```json\n" + json.dumps(FLAT) + "\n```",
    ],
)
def test_a_party_reads_the_same_in_any_format(data):
    result = imported(data)
    assert (result.combatants, result.warnings) == (PARTY, ())


def test_a_title_row_and_a_strange_column_are_listed():
    result = imported(f"Friday's party,,\n{HEADER},Player\n{ROWS}")
    assert result.combatants == PARTY
    assert set(result.warnings) == {
        'Line 1: "Friday\'s party" was not understood.',
        "Line 2: The column 'Player' was not understood.",
    }


def test_a_weapon_may_have_columns_of_its_own():
    zoe, smith = imported((SAMPLES / "nukaloha.csv").read_bytes()).combatants
    assert (zoe["sheet"]["weapons"], smith["name"], smith["npc"]) == ([PISTOL], "Smith, the Ghoul", True)


def test_yaml_may_use_peoples_words():
    (zoe,) = imported((SAMPLES / "nukaloha.yaml").read_bytes()).combatants
    assert zoe["sheet"] == SHEET | {"hp": 80, "weapons": [PISTOL, BAT]}


def test_what_an_encounter_file_holds_besides_combatants_is_listed():
    file = {"combatants": [JOE | {"colour": "red"}], "steps": [{"start": {}}]}
    assert imported(json.dumps(file)).warnings == (
        "At combatants[0]: 'colour' was not understood.",
        "'steps' was left out: only combatants are imported.",
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CSV.replace("Zoë,players,5,7", "Zoë,players,5,"), "'Zoë' (line 3) has no PER (perception)."),
        (CSV.replace("Zoë,players,5", "Zoë,players,high"), "Line 3, column 'STR': STR (strength) is 'high'"),
        (CSV.replace("Zoë", "Zoë, the Bold"), "Line 3: There are 9 cells under 8 headings."),
        (f"{HEADER},Strength\nJoe,players,5,7,5,4,14,150,6", "STR (strength) is 6 here, but 5"),
        (json.dumps([FLAT[0] | {"str": True}]), "At [0].str: STR (strength) is 'true'"),
        (json.dumps([FLAT[0] | {"str": [5, 6]}]), "At [0].str: This should be one value"),
        (json.dumps([JOE, 7]), "At [1]: A sheet should be an object"),
        (json.dumps({"ruleset": "d100", "combatants": PARTY}), "is for the ruleset 'd100', not nukaloha"),
        (json.dumps(PARTY)[:-9], "not valid JSON"),
        ("combatants:\n  - name: [Joe", "valid YAML"),
    ],
)
def test_a_fault_is_refused_with_its_place(data, cause):
    assert cause in refused(data).message


def test_rows_of_units_and_of_totals_are_no_sheets():
    result = imported(f"{HEADER}\n,,(pts),(pts)\n{ROWS}Total,,10,14,10,8,28,300")
    assert (result.combatants, len(result.warnings)) == (PARTY, 2)


def test_rows_without_names_are_still_separate_sheets():
    assert refused("STR,PER,AGL,LCK,Level,HP\n5,7,5,4,14,150\n6,7,5,4,14,150").message.startswith(
        "The sheet (line 2) has no name."
    )


@pytest.mark.parametrize(
    "data",
    [
        "// My party\n" + json.dumps(PARTY, indent=2),
        "```yaml\r\n" + yaml.safe_dump(FLAT) + "```\n",
        yaml.safe_dump({"combatants": list(PARTY)}).replace(" ", "\u00a0"),
    ],
    ids=["comment", "fence", "no-break spaces"],
)
def test_a_document_copied_from_a_page_reads_like_a_clean_one(data):
    assert imported(data).combatants == PARTY


def test_yaml_that_is_indented_with_tabs_is_told_so():
    assert "Indent with spaces" in refused("combatants:\n\t- name: Joe").message


def test_broken_yaml_gets_the_parsers_message():
    assert "Indent with spaces" in refused("Joe:\n\tstats: {str: 5, lck: 4}").message
