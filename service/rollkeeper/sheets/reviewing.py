"""An import for someone who can mend it: the good sheets are taken, and the others handed back."""

from dataclasses import dataclass
from typing import NamedTuple

from rollkeeper.base.model import Json
from rollkeeper.base.reading import read
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.patches import patch_of
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.sheets.finishing import Party
from rollkeeper.sheets.importing import Imported, Reader, all_of, read_as, text_of
from rollkeeper.sheets.remarks import Remarks
from rollkeeper.sheets.vocabulary import vocabulary


class ToMend(NamedTuple):
    # Among all the sheets that were read, from 0.
    place: int
    name: str | None
    reason: str
    field: str | None
    lacks: tuple[str, ...]
    fields: Json | None


@dataclass(frozen=True)
class Reviewed(Imported):
    to_mend: tuple[ToMend, ...]


def review_sheets(
    data: bytes | str, ruleset: Ruleset, given: Json, only: int | None = None, supplied: Json | None = None
) -> Reviewed:
    """With `only`, that one sheet is read again, and `supplied` fills in what it lacked.

    A sheet is not finished without those values, since what is read of its totals can depend on them.
    """
    values = dict(supplied or {})
    name = {"name": values.pop("name")} if "name" in values else {}
    values = read(patch_of(ruleset.sheet, ("hp",)), values, "sheet").as_json() | name

    def review(reader: Reader, text: str) -> Reviewed:
        remarks, party, to_mend = Remarks(), Party(ruleset), []
        drafts = list(enumerate(all_of(reader(text, vocabulary(ruleset), remarks))))
        if only is not None and not 0 <= only < len(drafts):
            raise Refusal(Code.INVALID_INPUT, f"There is no sheet {only}. They are counted from 0.", "only")
        for place, draft in drafts if only is None else [drafts[only]]:
            draft.values |= {(key,): value for key, value in given.items()}
            if unfit := party.attempt(draft, values):
                called = draft.values.get(("name",))
                called = called if isinstance(called, str) else None
                to_mend.append(
                    ToMend(place, called, unfit.reason, unfit.refusal.field, unfit.lacks, unfit.fields)
                )
        return Reviewed(tuple(party.combatants), remarks.warnings, tuple(to_mend))

    return read_as(text_of(data), review)
