"""An authoritative referee for tabletop combat.

The public Python surface is the names in `__all__`, `kit`, `sheets.importing.import_sheets` and
`rules.registry.find_ruleset`. All else is internal.
"""

from typing import TYPE_CHECKING, Any

from rollkeeper.base.refusal import Refusal

if TYPE_CHECKING:
    from rollkeeper.ledger.verifier import verify

__all__ = ["Refusal", "verify"]


def __getattr__(name: str) -> Any:
    # The verifier loads every ruleset, which most subcommands can start without.
    if name == "verify":
        from rollkeeper.ledger.verifier import verify

        return verify
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
