"""What differs between systems when things change hands."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from rollkeeper.base.model import Json
from rollkeeper.rules.commands import turns
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.perk import PerkCatalogue

# Where someone stands, in a system's own numbers. It is empty where there is no map.
Place = tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Handling:
    """What giving, dropping and picking up take in a fight. Outside one they are free, at any distance."""

    pay: Callable[[Play[Any], str], object] = lambda play, name: turns.acting(play.game, name)
    done: Callable[[Play[Any]], None] = lambda _: None
    place_of: Callable[[Any], Place] = lambda _: ()
    # It is given the game, where the actor is, and the place and the name of what they reach for.
    require_reach: Callable[[Any, Place, Place, str], None] = lambda *_: None
    # What a thing becomes when it is taken from the beaten.
    as_loot: Callable[[Play[Any], Any], Any] = lambda _, thing: thing
    # An item that the system's catalogue knows by this name, as a sheet would list it.
    item_called: Callable[[Mapping[str, PerkCatalogue], str], Json | None] = lambda *_: None
    # What players call an item that has a kind and no name, where that is not the kind itself.
    kind_names: Mapping[str, str] = field(default_factory=dict)
    # What an item with no rules needs besides its name.
    plain_item: Json = field(default_factory=dict)
    # The lot that a new thing of one of a sheet's lists makes, where that is not the thing itself.
    as_new: Callable[[Play[Any], Any], Any] = lambda _, lot: lot
