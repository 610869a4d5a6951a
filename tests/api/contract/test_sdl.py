from pathlib import Path

import graphql
import pytest

from rollkeeper.api.contract.__main__ import main
from rollkeeper.api.contract.compatibility import breaking_changes
from rollkeeper.api.contract.files import RELEASED, SDL, files
from rollkeeper.api.graphql.schema import schema
from rollkeeper.api.naming import name_of
from rollkeeper.rules.secrecy.views import SeatView
from tests.support.selections import every_field

FOLDER = Path(__file__).parents[3] / "schema"


@pytest.fixture(scope="module")
def sdl():
    return graphql.build_schema(schema.as_str())


def test_the_committed_contract_has_not_drifted():
    generated = files()
    stale = [name for name, text in generated.items() if (FOLDER / name).read_text("utf-8") != text]
    assert not stale, "run `make schema`"
    assert {path.name for path in FOLDER.glob("*.*")} == {*generated, RELEASED}


def test_nothing_that_was_released_has_been_broken():
    assert breaking_changes((FOLDER / RELEASED).read_text("utf-8"), schema.as_str()) == []


@pytest.mark.parametrize(
    ("before", "after", "breaks"),
    [
        ("type A { x: Int }", "type A { x: Int, y: Int } type B { x: Int }", False),
        ("enum A { x }", "enum A { x y }", False),
        ("type A { x: Int, y: Int }", "type A { x: Int }", True),
        ("type A { x: Int! }", "type A { x: Int }", True),
        ("input A { x: Int }", "input A { x: Int, y: Int! }", True),
        ("input A { x: Int, y: Int }", "input A @oneOf { x: Int, y: Int }", True),
    ],
)
def test_a_change_breaks_clients_unless_it_only_adds(before, after, breaks):
    assert bool(breaking_changes(before, after)) is breaks


def test_a_release_is_refused_if_it_would_break_the_last(tmp_path, capsys):
    released = tmp_path / RELEASED
    released.write_text("type Query { retired: Int }")
    assert main([str(tmp_path), "--release"]) == 1
    assert "Query.retired was removed" in capsys.readouterr().err
    assert released.read_text() == "type Query { retired: Int }"

    released.write_text("type Query { keys: [String!]! }")
    assert main([str(tmp_path), "--release"]) == 0
    assert released.read_bytes() == (tmp_path / SDL).read_bytes()


def test_every_type_field_and_argument_has_a_description(sdl):
    parts = {}
    for name, kind in sdl.type_map.items():
        if not name.startswith("__"):
            parts[name] = kind
            for field_name, field in getattr(kind, "fields", {}).items():
                parts[f"{name}.{field_name}"] = field
                parts |= {f"{name}.{field_name}({a})": arg for a, arg in getattr(field, "args", {}).items()}
    assert {"Query.encounter(id)", "RollInput.notation", "ErrorCode"} <= parts.keys()
    assert [name for name, part in parts.items() if not part.description] == []


def test_every_field_of_every_event_state_and_combatant_can_be_selected_without_an_alias(sdl):
    event, state, combatant = (every_field(sdl, sdl.type_map[n]) for n in ("Event", "State", "Combatant"))
    selection = f"state {state} state {{ combatants {combatant} }} entry(seq: 1) {{ events {event} }}"
    document = f'{{ encounter(id: "") {{ {selection} }} }}'
    assert all(f"... on {name} " in document for name in ("FalloutStruck", "D100State", "NukalohaCombatant"))
    assert graphql.validate(sdl, graphql.parse(document)) == []


def test_two_types_cannot_be_published_under_one_name():
    assert name_of(SeatView) == "Seat"
    with pytest.raises(TypeError, match="both be published as Seat"):
        name_of(type("Seat", (), {}))
