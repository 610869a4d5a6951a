"""The generated files of schema/."""

import json

from rollkeeper.api.contract.openapi import openapi
from rollkeeper.api.contract.shapes import encounter_file_schema, ledger_line_schema
from rollkeeper.api.graphql.schema import schema
from rollkeeper.rules.registry import newest_rulesets

SDL = "schema.graphql"
RELEASED = "released.graphql"


def files() -> dict[str, str]:
    """Each generated file's name, with its text."""
    documents = {
        "openapi.json": openapi(),
        "ledger-line.schema.json": ledger_line_schema(),
        **{
            f"encounter-{ruleset.name}.schema.json": encounter_file_schema(ruleset)
            for ruleset in newest_rulesets()
        },
    }
    texts = {name: json.dumps(document, indent=2, ensure_ascii=False) for name, document in documents.items()}
    return {name: f"{text}\n" for name, text in ({SDL: schema.as_str()} | texts).items()}
