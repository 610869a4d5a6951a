"""Where one sheet ends and the next begins, and whose each is."""

import re
from collections.abc import Iterable, Iterator

from rollkeeper.names import fold
from rollkeeper.reading import shown
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.layout import Break, Fact, Layout, Said, Title
from rollkeeper.sheets.markup import Row
from rollkeeper.sheets.remarks import Remarks
from rollkeeper.sheets.vocabulary import Meaning, Role, Vocabulary

_TITLE = re.compile(
    r"(?:(?:character )?sheet ?[-–—:] ?)?(?P<name>.+?)(?:(?:['’]s| ?[-–—])? (?:character )?(?:sheet|stats))?"
    r"(?P<npc> ?[(\[]npc[)\]])?(?: \(?[x×] ?(?P<count>\d{1,3})\)?)?",
    re.IGNORECASE | re.DOTALL,
)


def read_rows(rows: Iterable[Row], words: Vocabulary, remarks: Remarks) -> Iterator[Draft]:
    for sheet in _sheets(Layout(words, remarks).read(rows)):
        facts = [said for said in sheet if isinstance(said, Fact)]
        titles = [said for said in sheet if isinstance(said, Title)]
        if any(fact.pair.value for fact in facts):
            draft = Draft(words, remarks, facts[0].where.partition(",")[0])
            for fact in facts:
                draft.take(fact.pair, fact.where)
            _name(draft, [said for said in sheet[: sheet.index(facts[0])] if isinstance(said, Title)], titles)
            yield draft
        for title in titles:
            remarks.unread(title.where, title.text)


def _sheets(everything: Iterable[Said]) -> Iterator[list[Said]]:
    """A sheet ends where a field comes round again, at the title or break that led up to it."""
    sheet: list[Said] = []
    seen: dict[Meaning, int] = {}
    for said in everything:
        cut = len(sheet) if said is Break.SHEET else None
        meaning = _single_field(said)
        if meaning and meaning in seen:
            cut = _cut(sheet, seen, meaning)
        if cut is not None:
            yield sheet[:cut]
            sheet = sheet[cut:]
            seen = {field: index for index, kept in enumerate(sheet) if (field := _single_field(kept))}
        if meaning:
            seen[meaning] = len(sheet)
        sheet.append(said)
    yield sheet


def _single_field(said: Said) -> Meaning | None:
    if (
        isinstance(said, Fact)
        and not said.pair.meaning.slot.many
        and said.pair.meaning.role is not Role.DETAIL
    ):
        return said.pair.meaning
    return None


def _cut(sheet: list[Said], seen: dict[Meaning, int], again: Meaning) -> int | None:
    first = next(iter(seen))
    since = range(len(sheet) - 1, seen[again], -1)
    if again == first and (again.is_name or any(field.is_name for field in seen)):
        return next((index + 1 for index in since if isinstance(sheet[index], Fact)), seen[again] + 1)
    titled = (index for index in since if isinstance(sheet[index], Title) or sheet[index] is Break.RULE)
    cut = next(titled, len(sheet) if again.is_name else None)
    while cut and not isinstance(sheet[cut - 1], Fact):
        cut -= 1
    return cut


def _name(draft: Draft, above: list[Title], unread: list[Title]) -> None:
    """Without a `Name:`, a sheet is named by the title above it."""
    name = draft.values.get(("name",))
    nearest_first = above[::-1]
    for title in sorted(nearest_first, key=lambda title: not title.heading):
        found = _TITLE.fullmatch(title.text)
        if found and (name is None or fold(name) == fold(found["name"])):
            unread.remove(title)
            if name is None:
                draft.put(("name",), found["name"], title.where)
                if not title.heading:
                    draft.remarks.warn(title.where, f"{shown(found['name'])} was taken for the name.")
            if found["npc"]:
                draft.put(("npc",), True, title.where)
            if found["count"]:
                draft.put(("count",), int(found["count"]), title.where)
            return
