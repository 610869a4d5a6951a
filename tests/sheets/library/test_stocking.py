"""Files into a library: what goes in, and what is skipped and why."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from rollkeeper.rules.registry import find_ruleset
from rollkeeper.sheets.library import archive, stock
from rollkeeper.sheets.library.stocking import read_files
from tests.sheets.support import SAMPLES
from tests.support.fight import refused
from tests.support.foundry import actor, item, weapon, worn
from tests.support.library import contents, reasons, stock_of

OWN_SAMPLES = Path(__file__).parent / "samples"
GEAR = (OWN_SAMPLES / "gear.csv").read_text(encoding="utf-8")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as made:
        for name, text in files.items():
            made.writestr(name, text)
    return stream.getvalue()


def foundry_table(*results, **fields):
    rows = [{"range": [n, n], "type": "text"} | result for n, result in enumerate(results, 1)]
    return {"name": "Shed", "formula": f"1d{len(rows)}", "results": rows} | fields


@pytest.mark.parametrize(
    "data", [GEAR, f"My gear\r\n\r\n{GEAR}".encode("cp1252"), GEAR.encode("utf-16"), f"```csv\n{GEAR}```\n"]
)
def test_a_spreadsheet_of_gear(data):
    read = stock_of(data)
    assert (read.skipped, read.warnings) == ([], [])
    gun = {"skill": "smallGuns", "damage": 4, "effects": {"vicious": True, "piercing": 1}, "range": "medium"}
    apron = {"layer": "clothing", "locations": ["torso", "leftLeg", "rightLeg"], "physical": 1}
    assert contents(read) == {
        "Rivet Gun": {"name": "Rivet Gun", **gun, "ammoKind": "Rivet", "price": 1200, "weight": "4.5"},
        "Rivet": {"name": "Rivet", "count": 1, "price": 1, "weight": "0.02"},
        "Café Apron": {"name": "Café Apron", **apron, "price": 8, "weight": "1"},
        "Smoked Gull": {"name": "Smoked Gull", "kind": "food", "heal": 5, "price": 12, "weight": "0.5"},
        "Stimpak": {"kind": "stimpak", "price": 50, "weight": "0.1"},
    }


def test_a_doubtful_row_is_skipped_with_its_line_and_the_rest_go_in():
    read = stock_of("Name;Weight;Price;Rarity\nCan;0,5;2;1\nAnvil;1,200;9\nRing;0;2.5\nRope;1;2;3;4\n")
    assert contents(read) == {"Can": {"name": "Can", "kind": "misc", "price": 2, "weight": "0.5"}}
    assert [reason[:22] for reason in reasons(read).values()] == [
        "Line 3: The weight is ",
        "Line 4: price is '2.5'",
        "Line 5: A cell has no ",
    ]
    assert read.warnings == ["file: 'Can': Line 2: These were not understood, and were left out: 'rarity'."]


@pytest.mark.parametrize(
    ("system", "text", "listed_in"),
    [
        ("nukaloha", "Name,Kind,WPN,Price\nHarpoon,ranged,14,30\nSalve,,,5\n", ["weapons", "items"]),
        ("d100", "Name\tAbsorb\tDurability\tWeight\nBuckler\t1\t12\t3\n", ["armor"]),
    ],
)
def test_each_system_checks_gear_by_its_own_models(system, text, listed_in):
    assert [entry.listed_in for entry in stock_of(text, system).added] == listed_in


def test_a_table_with_a_stray_column_is_not_taken_for_gear():
    read = stock_of("d6,Item,Page\n1-6,Rivet,12\n")
    assert (read.added, "'page' is unknown" in read.skipped[0].reason) == ([], True)


def test_a_spreadsheet_of_rows_is_a_table_called_what_its_file_is():
    text = (OWN_SAMPLES / "table.csv").read_text(encoding="utf-8")
    table = contents(stock_of(text, file="loot/Tool Shed.csv"))["Tool Shed"]
    assert (table["dice"], table["rows"][1]) == (
        "d20",
        {"from": 11, "to": 19, "thing": "Rivet", "count": "6+3dc"},
    )
    assert "Line 2: The range is '10-Jan'" in reasons(stock_of(text.replace("1-10", "10-Jan")))["file"]


@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_every_format_of_sheet_goes_in(sample):
    read = stock_of(sample.read_bytes(), sample.stem.partition("-")[0])
    assert ({entry.kind for entry in read.added} - {"group"}, read.skipped) == ({"sheet"}, [])


def test_one_bad_sheet_costs_no_other_and_a_sheet_is_a_foes_unless_it_says_otherwise():
    read = stock_of("Name,STR,PER,AGL,LCK,Level,HP\nCrab,5,5,5,5,1,20\nEel,5,,5,5,1,20\n", "nukaloha")
    assert [(sheet["npc"], sheet["side"]) for sheet in contents(read).values()] == [(True, "enemies")]
    assert "has no PER" in reasons(read)["Eel"]


def test_an_encounter_file_is_also_a_group_of_its_foes():
    read = stock_of((SAMPLES.parents[2] / "docs/examples/wanderers.yaml").read_text())
    assert [entry.content["foes"][0]["name"] for entry in read.added if entry.kind == "group"] == ["Raider"]


def test_foundrys_items_keep_their_numbers():
    pack = [
        weapon("Musket", ammo="Cell", ammoPerShot=2, cost=57, weight=13, range="long"),
        item("Cell", "ammo", cost=3, weight=0.1, shots={"max": 20}),
        worn("armor", 2, "armL", kind="robot_armor", carry=10),
        item(
            "Moonshine",
            "consumable",
            consumableType="beverage",
            hp=1,
            effect="<p>Re-roll a d20&nbsp;once.</p>",
        ),
        item("Toughness", "perk", rank={"value": 1}),
        {"_id": "f", "name": "Big Guns", "type": "Item", "sorting": "a"},
    ]
    read = stock_of(json.dumps(pack))
    musket, cell, armor, drink = contents(read).values()
    assert (musket["ammoKind"], musket["perks"], musket["price"]) == (
        "Cell",
        [{"name": "Ammo-Hungry", "rank": 2}],
        57,
    )
    assert cell == {"name": "Cell", "count": 20, "pack": 20, "price": 3, "weight": "0.1"}
    assert armor == {
        "name": "armor 2",
        "layer": "robotArmor",
        "locations": ["arm1"],
        "physical": 2,
        "carry": 10,
    }
    assert drink == {"name": "Moonshine", "kind": "drink", "heal": 1, "note": "Re-roll a d20 once."}
    assert ["nobody carries" in reasons(read)["Toughness"], "a folder" in reasons(read)["Big Guns"]] == [
        True,
        True,
    ]


def test_a_nedb_pack_is_read_as_its_last_lines_leave_it():
    lines = [
        item("Lamp", "miscellany", cost=1) | {"_id": "a"},
        item("Rope", "miscellany") | {"_id": "b"},
        json.loads(actor()) | {"_id": "c"},
        item("Lamp", "miscellany", cost=9) | {"_id": "a"},
        {"$$deleted": True, "_id": "b"},
    ]
    text = "\n".join(map(json.dumps, lines))
    assert [(entry.name, entry.content.get("price")) for entry in stock_of(text).added] == [
        ("Lamp", 9),
        ("Rex", None),
    ]
    assert "Line 5 of this pack is damaged" in reasons(stock_of(text[:-3]))["file"]


def test_foundrys_roll_tables_name_things_and_tables_in_every_version():
    table = foundry_table(
        {"text": "<p>A <b>rat</b>, and [[/r 1d4]] more</p>"},
        {"type": 2, "text": "Lamp", "collection": "fallout.miscellany", "resultId": "x"},
        {"type": "document", "name": "Cellar", "documentUuid": "Compendium.world.loot.RollTable.y"},
        {"text": "[[/r 4+2dc]] x @UUID[Compendium.fallout.ammunition.Item.z]{Cell}"},
        {"type": "document", "text": "Ghoul", "documentCollection": "Actor", "documentId": "g"},
    )
    rows = contents(stock_of(json.dumps(table)))["Shed"]["rows"]
    assert [{key: row[key] for key in row if key not in ("from", "to")} for row in rows] == [
        {"result": "A rat, and 1d4 more"},
        {"thing": "Lamp"},
        {"table": "Cellar"},
        {"thing": "Cell", "count": "4+2dc"},
        {"result": "Ghoul"},
    ]


def test_a_table_whose_rows_are_files_of_their_own_is_put_together():
    row = {"_id": "r", "_key": "!tables.results!t.r", "range": [1, 6], "text": "Dust"}
    table = json.dumps({"_id": "t", "_key": "!tables!t", "name": "Shed", "formula": "1d6", "results": ["r"]})
    read = stock_of(zipped({"p/row.json": json.dumps(row), "p/shed.json": table, "__MACOSX/._x": "\0"}))
    assert (contents(read)["Shed"]["rows"], read.skipped) == ([{"from": 1, "to": 6, "result": "Dust"}], [])
    assert "whole pack" in reasons(stock_of(table))["Shed"]


def test_different_namesakes_in_one_upload_are_both_kept_whatever_the_order_of_the_files():
    files = [(name, f"Name,Price\nLamp,{price}\n".encode()) for name, price in (("b", 2), ("a", 1), ("c", 1))]
    read = read_files(files, find_ruleset("d100"))
    assert {name: thing["price"] for name, thing in contents(read).items()} == {"Lamp": 1, "Lamp 2": 2}
    assert "so this is 'Lamp 2'" in read.warnings[0]


def test_a_zip_is_bounded_before_it_is_unpacked(monkeypatch):
    bomb, crowd = (
        zipped({f"{n}.csv": "0" * (8 << 20) for n in range(9)}),
        zipped({f"{n}": "" for n in range(21)}),
    )
    monkeypatch.setattr(archive, "MOST_FILES", 20)
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    assert "64 MiB, once unpacked" in reasons(stock_of(bomb))["file"]
    assert "20 files" in reasons(stock_of(crowd))["file"]


def test_a_zip_that_lies_about_a_size_unpacks_no_more_than_it_says():
    honest = zipped({"gear.csv": GEAR + " " * 100_000})
    lying = honest.replace((len(GEAR.encode()) + 100_000).to_bytes(4, "little"), (10).to_bytes(4, "little"))
    assert reasons(stock_of(lying)) == {"file/gear.csv": "It is damaged. Make the zip again."}


@pytest.mark.parametrize(
    ("data", "saying"),
    [
        (zipped({"gear.csv": GEAR})[:-30], "cut short"),
        (zipped({"[Content_Types].xml": ""}), "Save it as CSV"),
        (zipped({"gear.csv": GEAR}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"inner.zip": zipped({"gear.csv": GEAR})}), "an archive"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
        (b"tables:\n  - name: [", "valid YAML"),
        (b"ruleset: d100\nthings: [{name: Lamp}]", "for the ruleset 'd100'"),
    ],
)
def test_a_file_that_cannot_be_read_is_skipped_with_the_cause(data, saying):
    (skipped,) = stock_of(data).skipped
    assert saying in skipped.reason


def test_an_upload_that_is_too_much_work_is_refused_whole(monkeypatch):
    monkeypatch.setattr(stock, "MOST_RECORDS", 4)
    with refused("LIMIT_EXCEEDED", "Split it"):
        stock_of(GEAR)
