"""The base of every declared type, and the kinds of text and number that they hold.

GraphQL, OpenAPI and JSON Schema are derived from these models. A class's docstring and the docstring under
each field become their descriptions.
"""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints
from pydantic.alias_generators import to_camel

from rollkeeper.base import limits

Json = dict[str, Any]


class Model(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed, unchecked."""
        return self.model_copy(update=changes)

    def as_json(self) -> Json:
        """The form that a ledger holds. Nulls are left out, so a new optional field changes no old entry."""
        dumped: Json = self.__pydantic_serializer__.to_python(self, mode="json", exclude_none=True)
        return dumped


def _no_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a whole number, not true or false")
    return value


NOT_BOOL = BeforeValidator(_no_truth_value)

# The bounds keep every sum of these within GraphQL's 32-bit Int.
Count = Annotated[int, Field(ge=0, le=limits.COUNT), NOT_BOOL]
Positive = Annotated[int, Field(ge=1, le=limits.COUNT), NOT_BOOL]
Signed = Annotated[int, Field(ge=-limits.COUNT, le=limits.COUNT), NOT_BOOL]
Points = Annotated[int, Field(ge=0, le=limits.POINTS), NOT_BOOL]
PositivePoints = Annotated[int, Field(ge=1, le=limits.POINTS), NOT_BOOL]
Seq = Annotated[int, Field(ge=1, le=2**31 - 1), NOT_BOOL]

# Marks a number that may pass 32 bits, which GraphQL then sends as a `BigInt`.
WIDE = "wide"
BigInt = Annotated[int, WIDE]

# Milliseconds since 1970 began, in UTC. A ledger holds the number, and GraphQL sends a `DateTime`.
MOMENT = "moment"
Moment = Annotated[int, MOMENT]

# An id that no other object shares, by which a client's cache can know it again.
GLOBAL_ID = "id"
Id = Annotated[str, GLOBAL_ID]

# Marks a list that people write, which is therefore bounded.
SHORT_LIST = Field(max_length=limits.LIST_ITEMS)

# Control characters, line separators and direction overrides could make text pass for another line.
_UNPRINTABLE = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069"
ONE_LINE = rf"^[^\t\r\n{_UNPRINTABLE}]*$"
LINES = rf"^[^{_UNPRINTABLE}]*$"


def _text(longest: int, pattern: str) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, min_length=1, max_length=longest, pattern=pattern)


Name = Annotated[str, _text(limits.NAME, ONE_LINE)]

# Marks a field that never refers to a combatant, however it is spelt. Secrecy assumes that any other may.
NO_COMBATANT = "no combatant"
Text = Annotated[str, NO_COMBATANT]
ThingName = Annotated[Name, NO_COMBATANT]
Label = Annotated[str, _text(limits.LABEL, ONE_LINE), NO_COMBATANT]
Note = Annotated[str, _text(limits.NOTE, LINES), NO_COMBATANT]
