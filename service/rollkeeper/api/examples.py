"""The example operations of schema/examples, which the explorer offers."""

from pathlib import Path

from rollkeeper.model import Model

# A wheel holds a copy beside this module. A checkout has only the originals.
_IN_A_WHEEL = Path(__file__).with_name("operations")


class Example(Model):
    """A GraphQL operation that works as it stands."""

    name: str
    """Its file's name, by which the examples are in order."""
    document: str
    """The operation. Its leading comment says what it shows."""


def examples() -> list[Example]:
    folder = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else Path(__file__).parents[3] / "schema" / "examples"
    return [
        Example(name=path.stem, document=path.read_text("utf-8")) for path in sorted(folder.glob("*.graphql"))
    ]
