"""What the table, the API and the posts ask of every system."""

from collections import defaultdict
from enum import Enum
from importlib import import_module
from typing import get_args, get_origin

import pytest

from rollkeeper.base.model import MOMENT, WIDE, Model
from rollkeeper.base.reading import models_in
from rollkeeper.rules.engine.catalogue import SHARED_EVENTS, catalogue
from rollkeeper.rules.registry import all_rulesets, find_ruleset
from rollkeeper.rules.state.game import Sheet
from rollkeeper.views.words.sentence import describe

each_ruleset = pytest.mark.parametrize("ruleset", all_rulesets(), ids=lambda ruleset: ruleset.id)


def reachable(*models):
    found, waiting = set(), list(models)
    while waiting:
        if (model := waiting.pop()) not in found:
            found.add(model)
            waiting += [inner for f in model.model_fields.values() for inner in models_in(f.annotation)]
    return found


@each_ruleset
def test_every_event_has_words_of_its_own(ruleset):
    import_module("rollkeeper.views.words.events")
    ruleset.words()
    fallback = describe.dispatch(object)
    assert [kind for kind in catalogue(ruleset).events.values() if describe.dispatch(kind) is fallback] == []


@each_ruleset
def test_no_event_takes_the_name_of_another(ruleset):
    names = [kind.model_fields["type"].default for kind in (*SHARED_EVENTS, *ruleset.events)]
    # Nukaloha's own were released before all systems had these, and its commands record no others.
    own = ["looted", "xpEarned"] if ruleset.name == "nukaloha" else []
    assert sorted({name for name in names if names.count(name) > 1}) == own


@each_ruleset
def test_everything_published_is_described(ruleset):
    known = catalogue(ruleset)
    models = reachable(*known.commands.values(), *known.events.values(), ruleset.state_view)
    assert [model for model in models if not model.__doc__] == []
    fields = [(m, name) for m in models for name, f in m.model_fields.items() if not f.description]
    assert [(model, name) for model, name in fields if name != "type"] == []


def shapes(annotation, path, marks=()):
    """Each field's path with what GraphQL compares when two fragments select it."""
    arguments = get_args(annotation)
    if hasattr(annotation, "__metadata__"):
        yield from shapes(arguments[0], path, annotation.__metadata__)
    elif type(None) in arguments:
        for place, shape in shapes(arguments[0], path, marks):
            yield place, f"{shape} or null" if place == path else shape
    elif get_origin(annotation) is tuple:
        for place, shape in shapes(arguments[0], path):
            yield place, f"list of ({shape})" if place == path else shape
    elif isinstance(annotation, type) and issubclass(annotation, Model):
        yield path, "object"
        for name, field in annotation.model_fields.items():
            if name != "type" and not any(issubclass(inner, Sheet) for inner in models_in(field.annotation)):
                yield from shapes(field.annotation, f"{path}.{field.alias}", field.metadata)
    elif isinstance(annotation, type) and issubclass(annotation, Enum):
        yield path, f"{annotation.__module__}.{annotation.__name__}"
    else:
        yield path, " ".join([annotation.__name__, *(mark for mark in marks if mark in (WIDE, MOMENT))])


# Their clients were promised this. A later system may reuse a name, at the price of an alias.
FIRST_THREE = [find_ruleset(name) for name in ("nukaloha", "fallout2d20", "d100")]


@pytest.mark.parametrize(
    "members",
    [
        [kind for ruleset in FIRST_THREE for kind in catalogue(ruleset).events.values()],
        [ruleset.state_view for ruleset in FIRST_THREE],
    ],
    ids=["events", "states"],
)
def test_a_field_name_has_one_type_so_that_no_selection_needs_an_alias(members):
    seen = defaultdict(dict)
    for member in members:
        for path, shape in shapes(member, ""):
            seen[path][shape] = f"{member.__module__}.{member.__name__}"
    assert {path: found for path, found in seen.items() if len(found) > 1} == {}
