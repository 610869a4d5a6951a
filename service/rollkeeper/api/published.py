"""The examples of schema/, which a server hands out."""

from pathlib import Path

from rollkeeper.base.model import Model

# A wheel holds a copy beside this module. A checkout has only the originals.
_COPY = Path(__file__).with_name("schema")
_FOLDER = _COPY if _COPY.is_dir() else Path(__file__).parents[3] / "schema"


class Example(Model):
    """A GraphQL operation that works as it stands."""

    name: str
    """Its file's name, by which the examples are in order."""
    document: str
    """The operation. Its leading comment says what it shows."""


def examples() -> list[Example]:
    paths = sorted(_FOLDER.glob("examples/*.graphql"))
    return [Example(name=path.stem, document=path.read_text("utf-8")) for path in paths]
