"""JSON Schema definitions of models, under their published names."""

from typing import Any, get_args

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from rollkeeper.api.naming import input_name_of, name_of
from rollkeeper.base.model import Json

_PLACE = "#/$defs/"
# Pydantic has the last word on a title, so the published name travels beside it.
_NAME = "x-name"


class Definitions:
    """It gathers the definitions that its schemas refer to."""

    def __init__(self, place: str = _PLACE) -> None:
        self._place = place
        self._found: dict[str, Json] = {}

    @property
    def all(self) -> dict[str, Json]:
        return dict(sorted(self._found.items()))

    def define(self, name: str, schema: Json) -> Json:
        """A reference to it."""
        if self._found.setdefault(name, schema) != schema:
            raise TypeError(f"Two schemas would both be published as {name}. Rename one.")
        return {"$ref": self._place + name}

    def input(self, model: type[BaseModel]) -> Json:
        return self.define(input_name_of(model), self.input_shape(model))

    def output(self, model: type[BaseModel]) -> Json:
        return self.define(name_of(model), self.output_shape(model))

    def input_shape(self, model: type[BaseModel]) -> Json:
        return self._gathered(model.model_json_schema(schema_generator=_Published))

    def output_shape(self, model: type[BaseModel]) -> Json:
        return self._gathered(model.model_json_schema(schema_generator=_Published, mode="serialization"))

    def _gathered(self, schema: Json) -> Json:
        inner = schema.pop("$defs", {})
        places = {_PLACE + key: self._place + definition[_NAME] for key, definition in inner.items()}
        for definition in inner.values():
            self.define(definition[_NAME], _redirected(definition, places))
        shape: Json = _redirected(schema, places)
        return shape


def _redirected(value: Any, places: dict[str, str]) -> Any:
    if isinstance(value, dict):
        shape = {k: places[v] if k == "$ref" else _redirected(v, places) for k, v in value.items()}
        if _NAME in shape:
            shape["title"] = shape.pop(_NAME)
        return shape
    return [_redirected(inner, places) for inner in value] if isinstance(value, list) else value


class _Published(GenerateJsonSchema):
    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        model, shape = schema["cls"], super().model_schema(schema)
        if self.mode == "validation":
            return shape | {_NAME: input_name_of(model)}
        # A reply may gain fields, and may leave out only what is null, or else empty and added since.
        shape.pop("additionalProperties", None)
        fields = model.model_fields.items()
        always = [
            f.alias or name
            for name, f in fields
            if not f.exclude_if and type(None) not in get_args(f.annotation)
        ]
        return shape | {_NAME: name_of(model), "required": always}

    def enum_schema(self, schema: core_schema.EnumSchema) -> JsonSchemaValue:
        return super().enum_schema(schema) | {_NAME: name_of(schema["cls"])}

    def literal_schema(self, schema: core_schema.LiteralSchema) -> JsonSchemaValue:
        """Generators of clients want an enum's values to be of one type."""
        shape = super().literal_schema(schema)
        if "type" in shape or "enum" not in shape:
            return shape
        each = (core_schema.literal_schema([value]) for value in schema["expected"])
        return {"anyOf": list(map(super().literal_schema, each))}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False
