"""The arguments with which a library is searched, from its campaign or from one of its tables."""

from typing import Annotated, Any

from rollkeeper.api.graphql.context import about
from rollkeeper.api.graphql.derive import enum_type, output_type
from rollkeeper.referee import LibraryItem
from rollkeeper.rules.library.entries import EntryKind

KIND: Any = enum_type(EntryKind)
ITEMS: Any = list[output_type(LibraryItem)] | None  # type: ignore[misc]

Search = Annotated[str, about("The beginning of a name, or of any word in it.")]
Kinds = Annotated[list[EntryKind] | None, about("Only these kinds.", list[KIND] | None)]
First = Annotated[int, about("How many, up to 100.")]
