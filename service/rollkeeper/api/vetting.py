"""Trying out other people's systems before the schema is built, since one bad type would break all of it."""

import strawberry
from strawberry.schema.config import StrawberryConfig

from rollkeeper.api.contract.systems import file_schema, sample
from rollkeeper.api.graphql.derive import input_object, input_type, output_type
from rollkeeper.api.graphql.scalars import SCALARS
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.registry import is_built_in, newest_rulesets, set_aside
from rollkeeper.rules.secrecy.stand_ins import blank_sheets


def set_aside_unfit_systems() -> None:
    for ruleset in newest_rulesets():
        if not is_built_in(ruleset.package):
            try:
                _try_out(ruleset)
            except Exception as error:
                set_aside(ruleset.name, error)


def _try_out(ruleset: Ruleset) -> None:
    for load in (ruleset.words, ruleset.display, ruleset.offers, ruleset.odds, ruleset.importer):
        load()
    for derive in (blank_sheets, file_schema, sample):
        derive(ruleset)
    known = catalogue(ruleset)
    commands = {key: (input_type(command), "") for key, command in known.for_seats.items()}
    types = [
        input_object("Trial", "", commands),
        *map(output_type, (ruleset.state_view, *known.events.values())),
    ]
    strawberry.Schema(_Query, types=types, config=StrawberryConfig(scalar_map=SCALARS))


@strawberry.type
class _Query:
    trial: bool
