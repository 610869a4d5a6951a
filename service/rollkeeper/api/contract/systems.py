"""What is served of each system, as JSON text: the schemas from which to draw forms, and a sample fight."""

import json
from functools import cache

from rollkeeper.api.contract.definitions import Definitions
from rollkeeper.api.contract.shapes import DIALECT, encounter_file_schema
from rollkeeper.base.documents import parse_document
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.registry import demo_of


@cache
def file_schema(ruleset: Ruleset) -> str:
    return json.dumps(encounter_file_schema(ruleset))


@cache
def sheet_schema(ruleset: Ruleset) -> str:
    known = Definitions()
    return json.dumps({"$schema": DIALECT} | known.input_shape(ruleset.sheet) | {"$defs": known.all})


@cache
def sample(ruleset: Ruleset) -> str | None:
    return (demo := demo_of(ruleset)) and json.dumps(parse_document(demo))
