"""A game as Redis holds it: JSON without defaults, and compressed, because twenty are kept for undo."""

import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from rollkeeper.base.model import Model
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.state.game import Combatant, Game

# As JSON. A larger game is packed and unpacked off the event loop, and cached apart from the rest.
LARGE = 256 << 10


class PackedCombatant(NamedTuple):
    combatant: Combatant
    json: bytes
    # The part of that which is its sheet's perks, if it was written here.
    perks: bytes = b""


class Packed(NamedTuple):
    data: bytes
    # Its length as JSON, by which a cache weighs it.
    size: int
    # By id. A command changes few of them, so the next game reuses the rest.
    combatants: Mapping[int, PackedCombatant]


NOTHING_PACKED = Packed(b"", 0, {})


def pack_game(game: Game[Any], earlier: Packed = NOTHING_PACKED) -> Packed:
    combatants = {each.id: _pack_combatant(each, earlier.combatants.get(each.id)) for each in game.combatants}
    # The options have no default, so the rest of the game is never an empty object.
    rest = _json(game.but(combatants=()))
    # A line to a combatant, so that a large game can be read a combatant at a time.
    plain = b'{"combatants":[\n%b\n],%b' % (
        b",\n".join([each.json for each in combatants.values()]),
        rest[1:],
    )
    return Packed(zlib.compress(plain, 1), len(plain), combatants)


def _pack_combatant(combatant: Combatant, earlier: PackedCombatant | None) -> PackedCombatant:
    if earlier and earlier.combatant is combatant:
        return earlier
    if not (perks := combatant.sheet.perks):
        return PackedCombatant(combatant, _json(combatant))
    # Perks are most of a sheet, and seldom change with the rest of it.
    kept = earlier.perks if earlier and earlier.combatant.sheet.perks is perks else b""
    written = kept or b'"perks":[%b]' % b",".join(map(_json, perks))
    # A quote inside a string is escaped, so this is found only as the key.
    before, key, after = _json(combatant.but(sheet=combatant.sheet.but(perks=()))).partition(b'"sheet":{')
    comma = b"" if after.startswith(b"}") else b","
    return PackedCombatant(combatant, before + key + written + comma + after, written)


def unpack_game(ruleset: Ruleset, data: bytes, earlier: Packed = NOTHING_PACKED) -> tuple[Game[Any], Packed]:
    """Of a large game, only the combatants that differ from `earlier`'s are parsed."""
    plain, read = zlib.decompress(data), ruleset.game.model_validate_json
    # The first release wrote one line.
    if len(plain) <= LARGE or b"\n" not in plain:
        return read(plain), Packed(data, len(plain), {})
    opening, *lines, rest = plain.split(b"\n")
    known = {each.json: each.combatant for each in earlier.combatants.values()}
    combatants = {}
    for json in (line.removesuffix(b",") for line in lines if line):
        combatant = known.get(json) or read(opening + json + rest).combatants[0]
        combatants[combatant.id] = PackedCombatant(combatant, json)
    game = read(opening + rest).but(combatants=tuple(each.combatant for each in combatants.values()))
    return game, Packed(data, len(plain), combatants)


def is_large(data: bytes) -> bool:
    return len(zlib.decompressobj().decompress(data, LARGE + 1)) > LARGE


def _json(model: Model) -> bytes:
    return model.__pydantic_serializer__.to_json(model, exclude_defaults=True)
